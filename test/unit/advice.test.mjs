// Every refusal names a way that works: its commands are run as they stand, in the shell of the refused call.
import { expect, test } from 'vitest';
import { powerShell } from '../../scripts/tools.mjs';
import { sereinCommand } from '../../src/core/instruction';
import { AgentGuard } from '../../src/guard/guard';
import { ADVICE, adviceFrom, filesForAdvice } from '../support/advice.mjs';
import { leaks } from '../support/oracle.mjs';
import { newShop } from '../support/sandbox.mjs';

const pwsh = await powerShell();

const WITHOUT_MASKING = [
  { refused: 'cat copy.txt', rule: 'doubtful', pick: /cat copy/, shows: /\[serein:AUTH_SECRET\]/ },
  {
    refused: 'git log -p',
    rule: 'doubtful',
    pick: /COMMAND/,
    fill: { COMMAND: 'git log -p' },
    shows: /STAGING_API_KEY=\[serein:/,
  },
];

test.each([
  ['posix', ['zsh', '-fc']],
  ['powershell', [pwsh, '-NoProfile', '-Command']],
])('in %s', async (dialect, shell) => {
  const shop = newShop();
  shop.serein(['protect', '--yes', '--agent', 'claude']);
  shop.write({ ...filesForAdvice(), 'shop/copy.txt': shop.secrets.find(({ name }) => name === 'AUTH_SECRET').value });
  // Windows has `powershell` on PATH, and a launcher of its own, for which a short script stands in here.
  shop.write({ 'bin/powershell': `#!/bin/sh\nexec '${pwsh}' "$@"\n` });
  // PowerShell keeps `--` from a script, and only on Windows does `serein run` do without it.
  const words = "@($args | % { if ($_ -in 'node', 'powershell') { '--' }; $_ })";
  shop.write({ '.serein/bin/serein.ps1': `& "$PSScriptRoot/serein" ${words}; exit $LASTEXITCODE` });
  const env = {
    PATH: `${shop.path('bin')}:${shop.env.PATH}`,
    POWERSHELL_TELEMETRY_OPTOUT: '1',
    POWERSHELL_UPDATECHECK: 'Off',
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
  };
  const guard = new AgentGuard(shop.machine, 'claude');
  const folder = shop.project;
  const refusalOf = async (command) =>
    (await guard.handle({ kind: 'call', folder, canMask: false, calls: [{ kind: 'shell', dialect, folder, command }] }))
      .refusal;

  for (const step of [...ADVICE, ...WITHOUT_MASKING]) {
    const refusal = await refusalOf(step[dialect] ?? step.refused);
    expect(refusal, step.refused).toContain(`(${step.rule})`);
    const command = adviceFrom(refusal, step);
    if (command.includes('serein')) expect(command).toContain(`${sereinCommand(dialect)} `);
    expect(await refusalOf(command), command).toBeUndefined();
    const { status, stdout, stderr } = shop.run([...shell, command], { env });
    expect(status, `${command}: ${stderr}`).toBe(0);
    expect(leaks(stdout + stderr, shop.secrets), command).toBe(false);
    expect(step.after ? shop.run(['sh', '-c', step.after]).stdout : stdout, command).toMatch(step.shows);
  }
  expect(await refusalOf('git add -A')).toBeUndefined();
  guard.close();
});
