// Every refusal names a way that works: its commands are run as they stand, in the shell of the refused call.
import { expect, test } from 'vitest';
import { powerShell } from '../../scripts/tools.mjs';
import { sereinCommand } from '../../src/core/instruction';
import { AgentGuard } from '../../src/guard/guard';
import { runProgram } from '../../src/platform/programs';
import { ADVICE, adviceFrom, BROKEN_POLICY, filesForAdvice, OWN_RULES } from '../support/advice.mjs';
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
    ...shop.env,
    PATH: `${shop.path('bin')}:${shop.env.PATH}`,
    POWERSHELL_TELEMETRY_OPTOUT: '1',
    POWERSHELL_UPDATECHECK: 'Off',
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
  };
  const guard = new AgentGuard(shop.machine, 'claude');
  const folder = shop.project;
  const isRestricted = (words) => words.includes('deploy.js');
  async function refusalOf(command) {
    const calls = [{ kind: 'shell', dialect, folder, command }];
    return (await guard.handle({ kind: 'call', folder, canMask: false, isRestricted, calls })).refusal;
  }
  /** The guard stays awake meanwhile, since `serein set` may wait for it. */
  async function run(command) {
    const { status, stdout, stderr } = await runProgram([...shell, command], { cwd: folder, env, timeout: 150_000 });
    await guard.handle({ kind: 'result', folder, input: { command }, value: stdout });
    expect(leaks(stdout + stderr, shop.secrets), command).toBe(false);
    return { status, output: stdout + stderr };
  }

  for (const step of [...ADVICE, ...WITHOUT_MASKING, { ...OWN_RULES, shows: /deployed/ }]) {
    const refusal = await refusalOf(step[dialect] ?? step.refused);
    expect(refusal, step.refused).toContain(`(${step.rule})`);
    let last;
    for (const command of adviceFrom(refusal, step)) {
      if (command.includes('/serein') && !step.use) expect(command).toContain(`${sereinCommand(dialect)} `);
      expect(await refusalOf(command), command).toBeUndefined();
      last = await run(command);
      expect(last.status, `${command}: ${last.output}`).toBe(0);
    }
    expect(step.after ? shop.run(['sh', '-c', step.after]).stdout : last.output, step.refused).toMatch(step.shows);
  }
  expect(await refusalOf('git add -A')).toBeUndefined();

  shop.write(BROKEN_POLICY);
  const failure = await refusalOf('echo on');
  expect(failure).toContain('(failure)');
  expect((await run(adviceFrom(failure, { pick: / status/ })[0])).output).toContain('policy.json');
  guard.close();
});
