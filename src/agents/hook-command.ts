// The command that agents register. It is relative to the home, and where the launcher is absent it warns and allows,
// because people sync agent settings to machines without Serein.
import { tmpdir } from 'node:os';
import { type JsonObject, parseOrUndefined } from '../core/json';
import { SELF_TEST_VARIABLE } from '../disk/activity';
import { readText } from '../disk/files';
import type { Machine } from '../disk/machine';
import { type Outcome, runProgram } from '../disk/programs';
import { LAUNCHER } from '../disk/record';
import type { HookAnswer } from './agent';

const ABSENT_WARNING = 'Serein is not installed on this machine, so secrets are not protected here.';

/** Valid in sh, bash, zsh and fish. */
export function posixHook(id: string): string {
  const launcher = `"$HOME${LAUNCHER}"`;
  return `test -f ${launcher} && exec /bin/sh ${launcher} hook ${id}; echo '{"systemMessage":"${ABSENT_WARNING}"}'`;
}

/** It holds no `$` and no double quote, so that any shell can pass it on unchanged. */
export function powerShellHook(id: string): string {
  const launcher = `~${LAUNCHER}.cmd`;
  const call = `& (Convert-Path ${launcher}) hook ${id}; exit (Get-Variable LASTEXITCODE -ValueOnly)`;
  return `if (Test-Path ${launcher}) { ${call} }; ConvertTo-Json -Compress @{systemMessage='${ABSENT_WARNING}'}`;
}

/** For agents that do not say which shell runs a hook on Windows. */
export const windowsHook = (id: string): string => `powershell -NoProfile -Command "${powerShellHook(id)}"`;

/** The command for this machine, where the agent runs hooks in PowerShell on Windows. */
export const nativeHook = (machine: Machine, id: string): string =>
  machine.platform === 'win32' ? powerShellHook(id) : posixHook(id);

const selfTestEnv = ({ env, home }: Machine): Machine['env'] => ({
  ...env,
  HOME: home,
  USERPROFILE: home,
  [SELF_TEST_VARIABLE]: '1',
});

/** Only a refusal by a rule counts: a hook that fails closed refuses too, but it refuses everything. */
function answerOf({ status, stdout }: Outcome): HookAnswer {
  if (status !== 0) return 'failed';
  if (/^(\{\})?$/.test(stdout.trim())) return 'allowed';
  return parseOrUndefined(stdout) && /Serein refused this call \((?!failure)/.test(stdout) ? 'refused' : 'failed';
}

export async function askCommand(machine: Machine, id: string, payload: JsonObject): Promise<HookAnswer> {
  const shell = machine.platform === 'win32' ? ['powershell', '-NoProfile', '-Command'] : ['/bin/sh', '-c'];
  const input = JSON.stringify({ cwd: tmpdir(), ...payload });
  return answerOf(
    await runProgram([...shell, nativeHook(machine, id)], { cwd: tmpdir(), env: selfTestEnv(machine), input }),
  );
}

/** For agents that load a file. `play` is a function body that does the agent's part on `plugin`, and returns any refusal. */
export async function askPlugin(machine: Machine, path: string, play: string): Promise<HookAnswer> {
  const source = `data:text/javascript,${encodeURIComponent(readText(path) ?? '')}`;
  const script = `const plugin = await import(${JSON.stringify(source)});
    console.log(JSON.stringify((await (async () => { ${play} })()) ?? {}));`;
  const env = { ...selfTestEnv(machine), ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: '' };
  return answerOf(await runProgram([process.execPath, '--input-type=module'], { cwd: tmpdir(), env, input: script }));
}

/** The start of a plugin file, which only loads the code in ~/.serein. */
export const PLUGIN_LOADER = `// Managed by Serein. To remove it, run: ~${LAUNCHER} unprotect
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { join } from 'node:path';

const state = join(homedir(), '.serein');
const installed = () => existsSync(join(state, 'bin', 'serein'));
const absent = '${ABSENT_WARNING}';
const broken = 'Serein could not start, so it refuses tool calls. Ask the user to run "Serein: Protect secrets", or to delete ~${LAUNCHER} and restart this agent.';
const attach = (id, host) => createRequire(join(state, 'runtime', 'guard.cjs'))('./guard.cjs').attach(id, host);
`;
