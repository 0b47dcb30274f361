// A throwaway Windows home with a space and an accent in its path, and the ways to run something in it.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { after } from 'node:test';
import { fileURLToPath } from 'node:url';
import { endGuards } from '../../src/guard/transport/run-folder';
import { runProgram } from '../../src/platform/programs';
import { scratchMachine } from '../../src/proof/conversation';
import { token, write } from '../support/fixture.mjs';

export const BUNDLE = dirname(fileURLToPath(import.meta.url));
export const CLI = join(BUNDLE, 'dist', 'cli.cjs');

/** Git Bash, or under Wine the bash that it is built from. */
export const BASH = ['C:\\tools\\msys\\usr\\bin\\bash.exe', 'C:\\Program Files\\Git\\bin\\bash.exe'].find(existsSync);

const parent = realpathSync.native(mkdtempSync(join(tmpdir(), 'Zoé Martin ')));
const machines = [];
after(async () => {
  await Promise.all(machines.map(endGuards));
  rmSync(parent, { recursive: true, force: true, maxRetries: 10, retryDelay: 500 });
});

/** Names in `files` are relative to the project, `shop`, which has a secret in `.env` and one in `.env.local`. */
export function newHome(files = {}) {
  const scratch = scratchMachine(mkdtempSync(join(parent, 'a')), { platform: 'win32', env: process.env });
  machines.push(scratch);
  const env = {
    ...scratch.env,
    // Wine's consoles have no title, and Node 22 aborts on reading an empty one.
    NODE_OPTIONS: '--title=node',
    POWERSHELL_TELEMETRY_OPTOUT: '1',
    POWERSHELL_UPDATECHECK: 'Off',
  };
  const project = join(scratch.home, 'shop');
  const secrets = { API_KEY: token(32), AUTH_SECRET: token(32) };
  mkdirSync(project);
  write(project, {
    '.env': `PORT=3000\r\nAPI_KEY=${secrets.API_KEY}\r\n`,
    '.env.local': `AUTH_SECRET=${secrets.AUTH_SECRET}\r\n`,
    ...files,
  });
  const path = (name) => join(project, name);
  const run = (argv, options) =>
    runProgram(argv, { cwd: project, timeout: 400_000, ...options, env: { ...env, ...options?.env } });
  const serein = (...args) => run([process.execPath, CLI, ...args]);
  return {
    machine: { ...scratch, env },
    project,
    secrets,
    path,
    run,
    serein,
    launcher: path('../.serein/bin/serein.cmd'),
    read: (name) => (existsSync(path(name)) ? readFileSync(path(name), 'utf8') : undefined),
    write: (more) => write(project, more),
    powerShell: (script) =>
      run(['powershell', '-NoProfile', '-ExecutionPolicy', 'Bypass', '-Command', `${script}; exit $LASTEXITCODE`]),
    async protect(...ids) {
      assertStatus(await serein('protect', '--yes', ...ids.flatMap((id) => ['--agent', id])), 0);
      return this;
    },
  };
}

export const assertStatus = ({ status, stdout, stderr }, expected) =>
  assert.equal(status, expected, `It exited with ${status}:\n${stdout}${stderr}`);

/** Puts an event to the batch launcher as Claude Code would, and gives the answer. */
export async function askHook(home, event, agent = 'claude') {
  const input = JSON.stringify({ session_id: 'a', cwd: home.project, ...event });
  const outcome = await home.run([home.launcher, 'hook', agent], { input });
  assertStatus(outcome, 0);
  return outcome.stdout;
}

export const shellEvent = (command, output) => ({
  hook_event_name: output === undefined ? 'PreToolUse' : 'PostToolUse',
  tool_name: 'PowerShell',
  tool_use_id: 'call',
  tool_input: { command },
  tool_response: output === undefined ? undefined : { stdout: output, stderr: '' },
});
