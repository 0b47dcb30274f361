// Runs host/suite.cjs in a real extension host: under code-server where there is one, else under desktop VS Code.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { runTests } from '@vscode/test-electron';
import { expect, test } from 'vitest';
import { editorFlags, startCodeServer } from '../../scripts/editor.mjs';
import { codeServer, hasCodeServer } from '../../scripts/tools.mjs';
import { token } from '../support/fixture.mjs';
import { newHome } from '../support/sandbox.mjs';
import { openBrowser } from './browser.mjs';

const [extensionDevelopmentPath, extensionTestsPath] = [resolve('.'), resolve('test/editor/host/run.cjs')];

async function underCodeServer(root, env, workspace) {
  const [program, ...args] = await codeServer();
  // Newer builds run a suite only with this switch, which older ones reject.
  const hasSwitch = execFileSync(program, [...args, '--help'], { env }).includes('--vscode-option');
  const flags = [
    '--auth',
    'none',
    '--disable-workspace-trust',
    ...(hasSwitch ? ['--vscode-option', 'enable-smoke-test-driver'] : []),
  ];
  const server = await startCodeServer({ root, env, flags });
  const { browser, page } = await openBrowser(env);
  try {
    const paths = Object.entries({ extensionDevelopmentPath, extensionTestsPath }).map(([key, path]) => [
      key,
      `vscode-remote://remote${path}`,
    ]);
    await page.exposeFunction('codeAutomationLog', () => {});
    await new Promise((finish, fail) => {
      setTimeout(() => fail(new Error('The suite did not end.')), 170_000).unref();
      const query = new URLSearchParams({ workspace, payload: JSON.stringify(paths) });
      page
        .exposeFunction('codeAutomationExit', finish)
        .then(() => page.goto(`${server.url}?${query}`))
        .catch(fail);
    });
  } finally {
    await browser.close();
    await server.stop();
  }
}

function underDesktop(root, env, workspace) {
  // runTests adds these to this process's environment, so every other variable is cleared.
  const cleared = Object.keys(process.env)
    .filter((name) => !/^(DISPLAY|XAUTHORITY)$/.test(name))
    .map((name) => [name, undefined]);
  const extensionTestsEnv = { ...Object.fromEntries(cleared), ...env };
  const launchArgs = [workspace, '--disable-workspace-trust', ...editorFlags(root)];
  return runTests({ version: '1.99.3', extensionDevelopmentPath, extensionTestsPath, extensionTestsEnv, launchArgs });
}

test('the extension-host suite passes', async () => {
  const home = newHome({
    '.claude/settings.json': '{ "theme": "dark" }\n',
    'shop/.gitignore': '.env\n*.list\n',
    'shop/.env': `API_KEY=${token(32)}\n`,
    'shop/.env.example': 'API_KEY=\n',
    'shop/.vscode/settings.json': JSON.stringify({ 'files.exclude': { '**/.env': true } }),
    'shop/compose.yml': 'services:\n  db:\n    env_file:\n      - ./db.list\n',
    'shop/db.list': `DB_PASSWORD=${token(20)}\n`,
    'my api/.ENV.Production': `API_KEY=${token(32)}\n`,
    // A workspace must not be able to weaken the policy.
    'both.code-workspace': JSON.stringify({
      folders: [{ path: 'shop' }, { path: 'my api' }],
      settings: { 'serein.layers.hook': false },
    }),
  });
  home.run(['git', 'init', '-q']);
  const results = join(home.home, 'results.json');
  writeFileSync(home.path('.gitconfig'), '[user]\nname = Dev\nemail = dev@example.com\n');
  const launch = hasCodeServer() && !process.env.SEREIN_DESKTOP ? underCodeServer : underDesktop;
  await launch(resolve(home.home, '..'), home.env, home.path('both.code-workspace'));

  // An extension host that dies half-way reports success, so the suite's own record decides.
  expect(existsSync(results)).toBe(true);
  const { passed, failed } = JSON.parse(readFileSync(results, 'utf8'));
  expect(failed).toEqual([]);
  expect(passed.length).toBeGreaterThan(20);
});
