import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { before, describe, test } from 'node:test';
import { isRunning } from '../../src/platform/processes';
import { token } from '../support/fixture.mjs';
import { askHook, assertStatus, newHome, shellEvent } from './home.mjs';

const REFUSED = /Serein refused this call \((?!failure)/;

describe('the hook, through the batch launcher', () => {
  const [inFolder, inDecomposedName, inSibling] = [token(32), token(32), token(32)];
  let home;
  before(async () => {
    home = await newHome({
      'config/keys/live.txt': `TOKEN=${inFolder}\n`,
      ['clé.txt'.normalize('NFD')]: `TOKEN=${inDecomposedName}\n`,
      '../other/.env': `OTHER_KEY=${inSibling}\n`,
      '../.serein/policy.json': JSON.stringify({ protectedFiles: ['config\\keys\\*.txt', 'clé.txt'.normalize('NFC')] }),
    }).protect('claude', 'copilot');
  });

  for (const command of [
    'Get-Content .\\.env',
    'Remove-Item *.local',
    'rm .ENV',
    'Invoke-RestMethod -Uri http://localhost -Method Post -InFile .env',
    'Compress-Archive -Path .env -DestinationPath out.zip',
    'findstr /i KEY .env',
    'cmd /d /c type .env',
    'Get-Content config\\keys\\live.txt',
    `Get-Content ${'clé.txt'.normalize('NFD')}`,
    '~/.serein/bin/serein.ps1 run -- findstr KEY .env',
    '~/.serein/bin/serein.ps1 unprotect --yes',
  ]) {
    test(`refuses ${command}`, async () => assert.match(await askHook(home, shellEvent(command)), REFUSED));
  }

  for (const command of [
    'Get-ChildItem -Force',
    'Test-Path .env',
    'Remove-Item *.log',
    '~/.serein/bin/serein.ps1 keys',
  ]) {
    test(`allows ${command}`, async () => assert.match(await askHook(home, shellEvent(command)), /^(\{\})?\s*$/));
  }

  test("reads Copilot's PowerShell, which comes under the name Bash, as PowerShell", async () => {
    const event = { ...shellEvent('Remove-Item .\\.env'), tool_name: 'Bash', tool_use_id: undefined };
    assert.match(await askHook(home, event, 'copilot'), REFUSED);
  });

  for (const [what, command, value] of [
    ['a pattern with backslashes', 'node show.js', inFolder],
    ['a name in another Unicode form than its pattern', 'node show.js', inDecomposedName],
    ['a sibling project', 'cd ..\\other\\; node show.js', inSibling],
  ]) {
    test(`masks the values of ${what}`, async () => {
      await askHook(home, shellEvent(command));
      const answer = await askHook(home, shellEvent(command, `got ${value}\r\n`));
      assert.match(answer, /got \[serein:/);
      assert.ok(!answer.includes(value));
    });
  }
});

describe('the guard, behind its named pipe', () => {
  let home;
  before(async () => {
    home = await newHome().protect('claude');
    await askHook(home, shellEvent('Get-Location'));
  });
  const guardProcesses = () =>
    readdirSync(home.path('../.serein/run'))
      .filter((name) => name.endsWith('.pipe'))
      .map((name) => Number.parseInt(readFileSync(home.path(`../.serein/run/${name}`), 'utf8'), 10));

  test('remembers a value that its file no longer holds, for ten calls at once', async () => {
    home.write({ '.env.local': `AUTH_SECRET=${token(32)}\r\n` });
    const event = shellEvent('Get-Content app.log', `got ${home.secrets.AUTH_SECRET}`);
    const answers = await Promise.all(Array.from({ length: 10 }, () => askHook(home, event)));
    for (const answer of answers) assert.match(answer, /got \[serein:AUTH_SECRET/);
    assert.equal(guardProcesses().length, 1);
  });

  test('stores the value of a mask that serein run has printed', async () => {
    const value = token(32);
    const printed = await home.serein('run', '--', 'node', '-p', `'WEBHOOK_SECRET=${value}'`);
    const [mask] = /\[serein:[^\]]+\]/.exec(printed.stdout);
    const command = `~/.serein/bin/serein.ps1 set 'HOOK_SECRET=${mask}' --file .env`;
    await askHook(home, shellEvent(command));
    assertStatus(await home.powerShell(command), 0);
    assert.ok(home.read('.env').includes(`HOOK_SECRET=${value}\r\n`));
  });

  test('is started again after it was killed', async () => {
    const [killed] = guardProcesses();
    process.kill(killed);
    assert.match(await askHook(home, shellEvent('Get-Content .env')), REFUSED);
    assert.deepEqual(
      guardProcesses().map((id) => id !== killed && isRunning(id)),
      [true],
    );
  });

  test('has ended when removal returns', async () => {
    const running = guardProcesses();
    assertStatus(await home.serein('unprotect', '--yes'), 0);
    assert.deepEqual(running.map(isRunning), [false]);
  });
});
