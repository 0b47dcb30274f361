import { expect, test } from 'vitest';
import { reasonToLeaveOut } from '../../scripts/test-selection.mjs';
import { ABSENT_WARNING, claudeHook, windowsHook } from '../../src/agents/hook-command';
import { POWERSHELL_LAUNCHER } from '../../src/install/launcher-windows';
import { newHome } from '../support/sandbox.mjs';

test.each(['sh', 'bash'])('%s reads the PowerShell launcher as a call to the sh one, as Git Bash must', (shell) => {
  const home = newHome({ 'a b/serein.ps1': POWERSHELL_LAUNCHER, 'a b/serein': '#!/bin/sh\nprintf "%s|" "$@"; exit 7' });
  const { status, stdout, stderr } = home.run([shell, home.path('a b/serein.ps1'), 'set', 'A=a&b c']);
  expect([status, stdout, stderr]).toEqual([7, 'set|A=a&b c|', '']);
});

test.each(['sh', 'bash'])("in %s, Claude Code's command from Windows takes the launcher that is there", (shell) => {
  const home = newHome();
  const command = claudeHook({ platform: 'win32' });
  const runHook = () => home.run([shell, '-c', command], { env: { USERPROFILE: home.path('on Windows') } }).stdout;
  expect(JSON.parse(runHook())).toEqual({ systemMessage: ABSENT_WARNING });
  home.write({ '.serein/bin/serein': '#!/bin/sh\necho sh "$@"' });
  expect(runHook()).toBe('sh hook claude\n');
  home.write({ 'on Windows/.serein/bin/serein.cmd': '#!/bin/sh\necho batch "$@"' });
  expect(runHook()).toBe('batch hook claude\n');
});

test("Codex's command for Windows is that of 0.1.0, which its users have trusted", () => {
  expect(windowsHook('codex')).toBe(
    'powershell -NoProfile -Command "if (Test-Path ~/.serein/bin/serein.cmd) { & (Convert-Path ~/.serein/bin/serein.cmd) hook codex; ' +
      'exit (Get-Variable LASTEXITCODE -ValueOnly) }; ConvertTo-Json -Compress ' +
      `@{systemMessage='Serein is not installed on this machine, so secrets are not protected here.'}"`,
  );
});

test.each([
  ['linux', 'test/editor/packaged.test.mjs', '', false],
  ['darwin', 'test/editor/packaged.test.mjs', '', true],
  ['darwin', 'test/unit/installer.test.mjs', '', false],
  ['darwin', 'test/unit/shells.test.mjs', 'await fish()', true],
  ['darwin', 'test/unit/shells.test.mjs', 'await postgres()', false],
  ['win32', 'test/unit/rules.test.mjs', '', false],
  ['win32', 'test/unit/shells.test.mjs', '', true],
])('npm test on %s with no fish: %s (%s) is left out: %s', (platform, path, source, isLeftOut) => {
  expect(Boolean(reasonToLeaveOut({ path, source }, platform, ['fish']))).toBe(isLeftOut);
});
