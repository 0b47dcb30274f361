import assert from 'node:assert/strict';
import { before, describe, test } from 'node:test';
import { token } from '../support/fixture.mjs';
import { askHook, newHome, shellEvent } from './home.mjs';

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
    '~/.serein/bin/serein.ps1 run -- Get-Content .env',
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
    const event = { ...shellEvent('Remove-Item .\\.env'), tool_name: 'Bash' };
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
