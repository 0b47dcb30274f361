// The projects and helpers that the speed benchmarks share.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { token } from '../support/fixture.mjs';
import { newShop } from '../support/sandbox.mjs';

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function protectedShop() {
  const shop = newShop();
  shop.serein(['protect', '--yes', '--agent', 'claude']);
  return shop;
}

/** The logins of a developer's tools, and the settings of 150 programs. */
function fillHome(shop) {
  const numbered = (count, entry) => Object.fromEntries(Array.from({ length: count }, (_, at) => entry(at)));
  shop.write({
    '.aws/credentials': `[default]\naws_secret_access_key = ${token(40)}\n[prod]\naws_secret_access_key = ${token(40)}\n`,
    '.config/gh/hosts.yml': `github.com:\n  oauth_token: ${token(40)}\n`,
    '.kube/config': `users:\n- name: dev\n  user:\n    token: ${token(64)}\n`,
    '.docker/config.json': JSON.stringify({ auths: { 'ghcr.io': { auth: btoa(`dev:${token(36)}`) } } }),
    '.netrc': `machine api.example.com login dev password ${token(24)}\n`,
    '.pgpass': `localhost:5432:shop:shop:${token(20)}\n`,
    '.git-credentials': `https://dev:${token(40)}@git.example.com\n`,
    '.cargo/credentials.toml': `[registry]\ntoken = "${token(32)}"\n`,
    '.zshrc': `export EDITOR=vi\nexport JIRA_TOKEN=${token(44)}\n`,
    '.bash_history': 'git status\nnpm test\ncd shop\n'.repeat(2000),
    ...numbered(150, (at) => [`.config/program${at}/config.json`, `{ "theme": "dark", "width": ${at} }\n`]),
  });
}

/** 100,000 files in 5,000 folders, 30 env files with more than 300 secrets, and a full home. */
export function makeLarge(shop) {
  for (let count = 0; count < 5000; count++) {
    const folder = join(shop.project, 'packages', `p${count % 50}`, `m${Math.floor(count / 50)}`);
    mkdirSync(folder, { recursive: true });
    for (let file = 0; file < 20; file++) writeFileSync(join(folder, `f${file}.js`), '');
    const entries = () => Array.from({ length: 12 }, (_, at) => `KEY_${count}_${at}=${token(32)}\n`).join('');
    if (count % 209 === 0) writeFileSync(join(folder, '.env'), entries());
  }
  fillHome(shop);
  return shop;
}
