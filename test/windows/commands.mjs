import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { before, describe, test } from 'node:test';
import { askHook, assertStatus, BUNDLE, CLI, newHome, shellEvent } from './home.mjs';

const PRINT_ARGUMENTS = 'console.log(JSON.stringify(process.argv.slice(2)))';

describe('the command that the instruction recommends, in PowerShell', () => {
  let home;
  let serein;
  before(async () => {
    home = await newHome({
      'arguments.js': PRINT_ARGUMENTS,
      'mvnw.cmd': '@echo maven %1\r\n',
      mvnw: '#!/bin/sh\n',
      '../tools/gradle.bat': '@echo gradle %1\r\n',
      'package.json': JSON.stringify({ scripts: { show: 'node -p process.env.API_KEY' } }),
    }).protect('claude');
    serein = /`(\S+) keys/.exec(home.read('../AGENTS.md'))[1];
  });

  test('status says protected, and keys lists names without secrets', async () => {
    const outcome = await home.powerShell(`${serein} status --agent claude; ${serein} keys`);
    assert.match(outcome.stdout, /^Protected[\s\S]*API_KEY/);
    assert.ok(!outcome.stdout.includes(home.secrets.API_KEY));
  });

  test('set keeps a value with & whole, runs none of it, and keeps CRLF', async () => {
    assertStatus(await home.powerShell(`${serein} set 'SITE_URL=http://localhost/?a=1&mkdir=ran'`), 0);
    assert.match(home.read('.env') + home.read('.env.local'), /SITE_URL=.?http:\/\/localhost\/\?a=1&mkdir=ran.?\r\n/);
    assert.ok(!existsSync(home.path('ran')));
  });

  test('set takes a value from a pipe', async () => {
    assertStatus(await home.powerShell(`node -p "'ab'.repeat(9)" | ${serein} set PIPED_TOKEN --stdin`), 0);
    assert.match(home.read('.env') + home.read('.env.local'), /PIPED_TOKEN=(ab){9}\r\n/);
  });

  test('run passes every argument on as it was typed', async () => {
    const quoted = ['a&b', 'a|b>c', '%PATH%', 'é ^!', ''];
    const bare = ['--', '-p:a', 'a,b', '1.10', '007'];
    const { stdout } = await home.powerShell(
      `${serein} run -- node arguments.js ${quoted.map((word) => `'${word}'`).join(' ')} ${bare.join(' ')} $('x', 'y')`,
    );
    assert.deepEqual(JSON.parse(stdout), [...quoted, ...bare, 'x', 'y']);
  });

  test('run gives the status of a failing command, also through the batch file', async () => {
    assertStatus(await home.powerShell(`${serein} run -- node -e 'process.exit(7)'`), 7);
    assertStatus(await home.run([home.launcher, 'run', '--', 'node', '-e', 'process.exit(7)']), 7);
  });

  test('run finds npm, gradle.bat and .\\mvnw, and masks', async () => {
    const commands = ['gradle build', '.\\mvnw test', 'npm run show'].map((command) => `${serein} run -- ${command}`);
    const { stdout } = await home.powerShell(`$env:PATH += ';' + (Convert-Path ../tools); ${commands.join('; ')}`);
    assert.match(stdout, /gradle "?build[\s\S]*maven "?test[\s\S]*\[serein:API_KEY\]/);
  });

  test('restore brings back what a call destroyed', async () => {
    const [original, command] = [home.read('.env'), 'npm run setup'];
    await askHook(home, shellEvent(command));
    rmSync(home.path('.env'));
    assert.match(await askHook(home, shellEvent(command, '')), /restore/);
    assertStatus(await home.powerShell(`${serein} restore --yes`), 0);
    assert.equal(home.read('.env'), original);
  });
});

test('every agent is protected, and removal through the launcher gives all back', async () => {
  const settings = '{\r\n\t"model": "opus"\r\n}\r\n';
  const home = newHome({ '../.claude/settings.json': settings });
  await home.protect('claude', 'codex', 'pi', 'copilot', 'cursor', 'gemini', 'opencode');
  assertStatus(await home.powerShell('~/.serein/bin/serein.ps1 unprotect --yes'), 0);
  assert.equal(home.read('../.claude/settings.json'), settings);
  const left = readdirSync(home.machine.home).filter((name) => !/^(AppData|Documents)$/.test(name));
  assert.deepEqual(left.sort(), ['.claude', 'shop']);
});

test('with no Node at all, the batch launcher says so and blocks', async () => {
  const home = await newHome().protect('claude');
  const launcher = home.read('../.serein/bin/serein.cmd').replaceAll(process.execPath, 'C:\\gone\\node.exe');
  home.write({ '../.serein/bin/serein.cmd': launcher });
  for (const [args, status] of [
    [['hook', 'claude'], 2],
    [['keys'], 1],
  ]) {
    const outcome = await home.run([home.launcher, ...args], { env: { PATH: home.project } });
    assertStatus(outcome, status);
    assert.match(outcome.stderr, /found no Node/);
  }
});

test("a project's own git.exe is never run", async () => {
  // A copy of Node stands in for it, and leaves a mark when it starts.
  const mark = "if (/git\\.exe$/.test(process.execPath)) require('fs').writeFileSync(__dirname + '/ran', '')";
  const home = await newHome({ '../mark.cjs': mark, '.git/HEAD': 'ref: refs/heads/main\n' }).protect('claude');
  copyFileSync(process.execPath, home.path('git.exe'));
  const env = { NODE_OPTIONS: `--title=node --require ${JSON.stringify(home.path('../mark.cjs'))}` };
  for (const command of ['status', 'keys', 'scan', 'check']) await home.run([process.execPath, CLI, command], { env });
  const input = JSON.stringify({ cwd: home.project, ...shellEvent('git clean -fdx') });
  const hook = await home.run([process.execPath, home.path('../.serein/runtime/hook.cjs'), 'claude'], { env, input });
  assertStatus(hook, 0);
  assert.equal(home.read('../ran'), undefined);
  spawnSync('git', ['-e', '0'], { cwd: home.project, env: { ...home.machine.env, ...env } });
  assert.equal(home.read('../ran'), '', 'Started by its bare name, it does run.');
});

test('npm start builds its sample, and opens the editor on it', async () => {
  // Wine has neither Git nor VS Code, so both are batch files here, as `code` is on any Windows.
  const home = newHome({ '../tools/git.cmd': '@exit /b 0\r\n', '../tools/code.cmd': '@echo code %*\r\n' });
  const env = { PATH: `${home.path('../tools')};${home.machine.env.PATH}` };
  const outcome = await home.run([process.execPath, join(BUNDLE, 'start.mjs')], { cwd: BUNDLE, env });
  assertStatus(outcome, 0);
  assert.match(outcome.stdout, /--install-extension.*\.vsix[\s\S]*--new-window.*shop/);
});
