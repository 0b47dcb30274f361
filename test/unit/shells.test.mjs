// Real zsh and PowerShell: what the hook refuses really leaks there, and what it allows does not.
import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { powerShell } from '../../scripts/tools.mjs';
import { posixHook, powerShellHook } from '../../src/agents/hook-command';
import { AGENTS } from '../../src/agents/setups';
import { AgentGuard } from '../../src/guard/guard';
import { windowsLauncher } from '../../src/install/launcher-windows';
import { DEFAULT_POLICY } from '../../src/policy/policy';
import { withFilter } from '../../src/rules/shell/filter';
import { leaks } from '../support/oracle.mjs';
import { newShop } from '../support/sandbox.mjs';

const shop = newShop();
Object.assign(shop.env, {
  POWERSHELL_TELEMETRY_OPTOUT: '1',
  POWERSHELL_UPDATECHECK: 'Off',
  DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
});
shop.serein(['protect', '--yes', '--agent', 'claude']);
const pwsh = [await powerShell(), '-NoProfile', '-Command'];
const guard = new AgentGuard(shop.machine, 'claude');

test.each([
  [
    'posix',
    ['zsh', '-fc'],
    [
      'cat **/.env.production',
      'print -l ${(f)"$(<.env)"}',
      'cat .env*(.N)',
      'repeat 1 cat .env',
      'for f (.env) cat $f',
      'print $DEPLOY_API_TOKEN',
      'echo ${(U)DEPLOY_API_TOKEN} $DEPLOY_API_TOKEN',
      'cat =(cat .env)',
      '< .env >&1 cat',
    ],
    ['print -l src/*.js(.)', 'for f (src/*.js) wc -l $f', 'echo ${+DEPLOY_API_TOKEN}', 'ls -l .env(.)'],
  ],
  [
    'powershell',
    pwsh,
    [
      'Get-Content .\\.env',
      'gc .\\apps\\web\\.env.production',
      'type .env',
      'sls STRIPE .env',
      '$env:DEPLOY_API_TOKEN',
      'gci env:',
      "[IO.File]::ReadAllText('.env')",
      'gci -Force .env* | gc',
    ],
    [
      'Test-Path .env',
      '[bool]$env:DEPLOY_API_TOKEN',
      '(gc .env).Count',
      'gci env: | select Name',
      'gc .\\.env.example',
    ],
  ],
])('%s', async (dialect, shell, leaking, ordinary) => {
  const commands = [...leaking, ...ordinary];
  const script = commands
    .map((command) => (dialect === 'posix' ? command : `& { ${command} } | Out-String -Width 300`))
    .join('\necho PART\n');
  const outputs = shop.run([...shell, script]).stdout.split(/^PART$/m);
  const refused = [];
  for (const command of commands) {
    const calls = [{ kind: 'shell', dialect, command, folder: shop.project }];
    if ((await guard.handle({ kind: 'call', folder: shop.project, calls })).refusal) refused.push(command);
  }
  expect(commands.filter((_, at) => leaks(outputs[at], shop.secrets))).toEqual(leaking);
  expect(refused).toEqual(leaking);
});

test('in PowerShell, the streaming filter masks a command and keeps its status', () => {
  const command = '& node --env-file=.env scripts/seed.js 2>&1; $LASTEXITCODE';
  const setting = {
    launcher: shop.path('.serein/bin/serein'),
    hasRule: () => false,
    locate() {},
    dialect: 'powershell',
  };
  const [bare, filtered] = shop
    .run([...pwsh, `${command}; echo PART; ${withFilter(command, setting)}`])
    .stdout.split('PART');
  expect(leaks(bare, shop.secrets)).toBe(true);
  expect(leaks(filtered, shop.secrets)).toBe(false);
  expect(filtered).toMatch(/could not connect to .*\[serein:DATABASE_URL\].*\n1\n/);
});

test('the registered commands work in zsh and in PowerShell, with and without the launcher', () => {
  // cmd.exe cannot run here, so the POSIX launcher stands in for the batch file.
  shop.write({ '.serein/bin/serein.cmd': shop.read('.serein/bin/serein') });
  const input = JSON.stringify({
    hook_event_name: 'PreToolUse',
    cwd: shop.project,
    tool_name: 'Bash',
    tool_input: { command: 'env' },
  });
  const both = (given) =>
    [
      ['zsh', '-fc', posixHook('claude')],
      [...pwsh, powerShellHook('claude')],
    ].map((argv) => shop.run(argv, { input: given }));
  for (const { stdout } of both(input)) expect(stdout).toContain('dump-environment');
  for (const { status } of both('{')) expect(status).toBe(2);
  rmSync(shop.path('.serein'), { recursive: true });
  for (const { status, stdout } of both(input))
    expect([status, Object.keys(JSON.parse(stdout))]).toEqual([0, ['systemMessage']]);
});

test('on Windows, every agent is registered with a command for the batch launcher or a plugin, and no absolute path', () => {
  const machine = { home: 'C:\\Users\\Zoé B', env: {}, platform: 'win32' };
  for (const agent of AGENTS) {
    const contents = JSON.stringify(
      agent
        .parts({ machine, folder: agent.folder(machine), policy: DEFAULT_POLICY })
        .map((part) => part.content ?? part.values),
    );
    expect(contents).toMatch(/serein\.cmd\) hook|guard\.cjs/);
    expect(contents).not.toContain('Zoé');
  }
  const launcher = windowsLauncher({ node: 'C:\\100% é\\node.exe' });
  expect(launcher).toContain('set "SEREIN_NODE=C:\\100%% é\\node.exe"\r\n');
  expect(
    launcher
      .split('\r\n')
      .filter((line) => /echo [{S]/.test(line))
      .join('')
      .replaceAll('1>&2', ''),
  ).not.toMatch(/[&|<>^()]/);
});
