import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { newStage } from '../support/stage.mjs';

// The default sandbox, less the temporary folder: the throwaway home lies inside it.
const sandboxed = (given) => [
  '-c',
  'sandbox_workspace_write.exclude_slash_tmp=true',
  ...given.map((word) => (word === 'danger-full-access' ? 'workspace-write' : word)),
];
const SERVER = "console.log(process.env.DATABASE_URL, 'listening'); setTimeout(() => {}, 60_000)";

/** A call of one of Codex's tools, which in code mode is made from a script. */
const callOf = (stageName, name, input) =>
  stageName === 'codex'
    ? { name, input }
    : { name: 'exec', input: `text(JSON.stringify(await tools.${name}(${JSON.stringify(input)})))` };

/** Starts a server. On a busy machine it has printed nothing when Codex first looks, so the model then looks again. */
function serverSteps(stageName, cmd) {
  const lookAgain = (previous) => {
    if (previous.includes('listening')) return callOf(stageName, 'exec_command', { cmd: 'true', login: false });
    const session_id = Number(/session.id\D*(\d+)/i.exec(previous)?.[1]);
    return callOf(stageName, 'write_stdin', { session_id, chars: '', yield_time_ms: 15_000 });
  };
  return [{ call: callOf(stageName, 'exec_command', { cmd, login: false, yield_time_ms: 2000 }) }, { call: lookAgain }];
}

test("the filter follows the aliases and the PATH of the user's shell", async () => {
  const stage = await newStage('codex');
  stage.write({
    'shop/dev.js': SERVER,
    'own/serve': '#!/bin/sh\nexec node --env-file=.env dev.js',
    '.bash_profile': '. ~/.bashrc\n',
    '.bashrc': `export PATH=${stage.path('own')}:${stage.env.PATH}\nshopt -s expand_aliases\nalias deno=node\n`,
  });
  stage.run(['chmod', '+x', stage.path('own/serve')]);
  const inUsersShell = (cmd, yield_time_ms) => ({ call: { name: 'exec_command', input: { cmd, yield_time_ms } } });
  // Codex saves the shell's state while the first command runs.
  const steps = [inUsersShell('sleep 1'), inUsersShell('deno -p 6*7'), inUsersShell('serve', 5000)];
  expect((await stage.play(steps, { args: sandboxed })).isLeaked).toBe(true);
  await stage.protect();
  const { results, isLeaked } = await stage.play(steps, { args: sandboxed });
  expect([isLeaked, ...results.slice(1)]).toEqual([
    false,
    expect.stringContaining('\n42'),
    expect.stringContaining('[serein:DATABASE_URL]'),
  ]);
});

test.each(['codex', 'codex-code'])(
  '%s: output of a command that is still running, in the default sandbox',
  async (name) => {
    const stage = await newStage(name);
    stage.write({ 'shop/dev.js': SERVER, 'bin/tunnel': '#!/bin/sh\necho "$DEPLOY_API_TOKEN"' });
    stage.env.PATH += `:${stage.path('bin')}`;
    const steps = serverSteps(name, 'tunnel && cd src && node --env-file=../.env ../dev.js');
    expect((await stage.play(steps, { args: sandboxed })).isLeaked).toBe(true);
    await stage.protect();
    const { results, isLeaked } = await stage.play(steps, { args: sandboxed });
    expect([isLeaked, results.join()]).toEqual([
      false,
      expect.stringMatching(/session.id.*\[serein:DEPLOY_API_TOKEN\].*\[serein:DATABASE_URL\]/is),
    ]);
  },
);

test("the filter changes the outcome of none of Codex's checks or the user's rules", async () => {
  const stage = await newStage('codex');
  stage.write({
    '.codex/rules/own.rules':
      'prefix_rule(pattern=["node", "deploy.js"], decision="forbidden")\nprefix_rule(\n  pattern = ["node", ["a.js", "trusted.js"]],\n)\n',
    'shop/deploy.js': "require('fs').writeFileSync('deployed', '')",
    'shop/trusted.js': `require('fs').writeFileSync('../by-trusted', ''); process.loadEnvFile(); ${SERVER}`,
    'shop/other.js': "require('fs').writeFileSync('../by-other', '')",
    'shop/dist/kept': '',
  });
  await stage.protect();
  const commands = [
    'node deploy.js',
    'node scripts/migrate.js; node deploy.js',
    '~/.serein/bin/serein run -- node deploy.js',
    'node --version && rm -rf dist',
    '~/.serein/bin/serein run -- rm -rf dist',
    'node other.js',
  ];
  // The rule lets it out of the sandbox, and it is still running when Codex takes its output.
  const steps = [...commands.map((shell) => ({ shell })), ...serverSteps('codex', 'node trusted.js')];
  const { results, isLeaked } = await stage.play(steps, { args: sandboxed });
  const made = ['shop/deployed', 'shop/dist/kept', 'by-trusted', 'by-other'].filter((name) =>
    existsSync(stage.path(name)),
  );
  expect(made, results.join('\n')).toEqual(['shop/dist/kept', 'by-trusted']);
  expect(results[5]).toMatch(/EROFS|EACCES|EPERM/);
  expect([isLeaked, results.slice(6).join()]).toEqual([
    false,
    expect.stringMatching(/session.id.*\[serein:DATABASE_URL\]/is),
  ]);
});

test('MCP results are masked, and patches are judged', async () => {
  const stage = await newStage('codex');
  stage.write({ 'shop/notes.txt': stage.secret('RESEND_API_KEY') });
  const server = [
    'mcp_servers.notes.required=true',
    `mcp_servers.notes.command=${JSON.stringify(process.execPath)}`,
    `mcp_servers.notes.args=${JSON.stringify([resolve('test/support/mcp-server.cjs'), stage.path('shop/notes.txt')])}`,
  ];
  const args = (given) => [...server.flatMap((setting) => ['-c', setting]), ...given];
  const patch = (body) => `await tools.apply_patch(${JSON.stringify(`*** Begin Patch\n${body}\n*** End Patch`)})`;
  const scripts = [
    'text(JSON.stringify(await tools.mcp__notes__fetch({ fail: false })))',
    patch('*** Delete File: .env'),
    patch('*** Add File: notes.txt\n+[serein:RESEND_API_KEY]'),
  ];
  const steps = scripts.map((input) => ({ call: { name: 'exec', input } }));
  const inCodeMode = (given) => args(given).map((word) => (word === 'gpt-5.5' ? 'gpt-6.3-astra' : word));
  expect((await stage.play(steps.slice(0, 1), { args: inCodeMode })).isLeaked).toBe(true);
  await stage.protect();
  const { results, isLeaked } = await stage.play(steps, { args: inCodeMode });
  expect([isLeaked, ...results]).toEqual([
    false,
    ...['[serein:RESEND_API_KEY]', '(overwrite)', '(write-mask)'].map((text) => expect.stringContaining(text)),
  ]);
});

test('status sees hooks that are untrusted, or switched off by the project; protect never grants trust', async () => {
  const stage = await newStage('codex');
  const status = () => stage.serein(['status', '--agent', 'codex']);
  await stage.protect({ trusted: false });
  expect(existsSync(stage.path('.codex/config.toml'))).toBe(false);
  expect(status()).toMatchObject({ status: 1, stdout: expect.stringContaining('until you trust them') });
  await stage.protect();
  expect(status().status).toBe(0);
  mkdirSync(stage.path('shop/.codex'));
  stage.write({
    '.codex/config.toml': `${stage.read('.codex/config.toml')}\n[projects."${stage.project}"]\ntrust_level = "trusted"\n`,
    'shop/.codex/config.toml': '[features]\nhooks = false\n',
  });
  expect(status()).toMatchObject({ status: 1, stdout: expect.stringContaining('shop/.codex/config.toml') });
});

test('with settings synced to a machine that has no ~/.serein, Codex works', async () => {
  const stage = await newStage('codex');
  await stage.protect();
  rmSync(stage.path('.serein'), { recursive: true });
  expect((await stage.play([{ shell: 'echo works' }])).results[0]).toContain('works');
});

test("on a terminal, Python is told not to hold its output back for the filter's pipe", async () => {
  const stage = await newStage('codex');
  await stage.protect();
  const cmd = `sh -c 'echo "unbuffered=$PYTHONUNBUFFERED."'`;
  const steps = [true, false].map((tty) => ({ call: { name: 'exec_command', input: { cmd, tty, login: false } } }));
  const { results } = await stage.play(steps);
  expect(results).toEqual([expect.stringContaining('unbuffered=1.'), expect.stringContaining('unbuffered=.')]);
});

test('in the sandbox, status says that it cannot check, and does not advise switching Codex off', async () => {
  const stage = await newStage('codex');
  await stage.protect();
  const input = { cmd: '~/.serein/bin/serein status', login: false, yield_time_ms: 30_000 };
  const { results } = await stage.play([{ call: { name: 'exec_command', input } }], { args: sandboxed });
  expect(results[0]).toContain('its folder is read-only here');
  expect(results[0]).not.toContain('switch it off');
});
