import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { token } from '../support/fixture.mjs';
import { newHome } from '../support/sandbox.mjs';

test('the .vsix holds only what runs, with the licences of what it bundles', () => {
  const files = execFileSync('npx', ['vsce', 'ls', '--no-dependencies'], { encoding: 'utf8' }).trim().split('\n');
  expect(
    files.filter(
      (name) => !/^(dist|docs|l10n|media)\/|^package(\.nls.*)?\.json$|^(README\.md|CHANGELOG\.md|LICENSE)$/.test(name),
    ),
  ).toEqual([]);
  expect(files.filter((name) => name.startsWith('dist/')).sort()).toEqual(
    ['THIRD-PARTY-NOTICES.txt', 'cli.cjs', 'extension.cjs', 'guard.cjs', 'hook.cjs', 'launch.cjs'].map(
      (name) => `dist/${name}`,
    ),
  );
  for (const name of ['unbash', 'jsonc-parser', 'atomically', 'ignore'])
    expect(readFileSync('dist/THIRD-PARTY-NOTICES.txt', 'utf8')).toMatch(new RegExp(`^${name} \\d`, 'm'));
});

test('the tarball installs outside the checkout, and protects an agent', () => {
  const home = newHome({ '.claude/settings.json': '{}', 'shop/.env': `API_KEY=${token(24)}` });
  const tarball = home
    .run(['npm', 'pack', '--silent', '--ignore-scripts', '--pack-destination', home.home], { cwd: process.cwd() })
    .stdout.trim();
  expect(
    home.run(['npm', 'install', '--global', '--offline', '--prefix', home.path('tools'), home.path(tarball)]).status,
  ).toBe(0);
  const serein = join(home.path('tools'), 'bin/serein');
  expect([home.run([serein, 'protect', '--yes']).status, home.run([serein, 'status']).stdout]).toEqual([
    0,
    expect.stringMatching(/^Protected/),
  ]);
});
