// Puts a call to an installed hook as its agent would, for the static check.

import { tmpdir } from 'node:os';
import { type JsonObject, parseOrUndefined } from '../core/json';
import { readText } from '../platform/files';
import type { Machine } from '../platform/machine';
import { type Outcome, runProgram } from '../platform/programs';
import { SELF_TEST_VARIABLE } from '../state/activity';
import type { Agent, HookAnswer } from './agent';
import { hookInvocation } from './hook-command';

const selfTestEnv = ({ env, home }: Machine): Machine['env'] => ({
  ...env,
  HOME: home,
  USERPROFILE: home,
  // So that Claude Code's command takes the way that it takes in Claude Code.
  CLAUDE_PID: String(process.pid),
  [SELF_TEST_VARIABLE]: '1',
});

/** No output, `{}` for Cursor, or `{"cancel":false}` for Cline. */
const ALLOWING_OUTPUT = /^(\{\}|\{"cancel":false\})?$/;

/** Only a refusal by a rule counts: a hook that fails closed refuses too, but it refuses everything. */
function answerOf({ status, stdout }: Outcome): HookAnswer {
  if (status !== 0) return 'failed';
  if (ALLOWING_OUTPUT.test(stdout.trim())) return 'allowed';
  return parseOrUndefined(stdout) && /Serein refused this call \((?!failure)/.test(stdout) ? 'refused' : 'failed';
}

export async function askCommand(machine: Machine, id: string, payload: JsonObject): Promise<HookAnswer> {
  const input = JSON.stringify({ cwd: tmpdir(), ...payload });
  return answerOf(
    await runProgram(hookInvocation(machine, id), {
      cwd: tmpdir(),
      env: selfTestEnv(machine),
      input,
    }),
  );
}

/** For agents that send the payload that Claude Code does. */
export const askPreToolUse =
  (id: string): Agent['ask'] =>
  ({ machine }, command) =>
    askCommand(machine, id, { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command } });

/** For agents that load a file. `play` is a function body that does the agent's part on `plugin`, and returns any refusal. */
export async function askPlugin(machine: Machine, path: string, play: string): Promise<HookAnswer> {
  const source = `data:text/javascript,${encodeURIComponent(readText(path) ?? '')}`;
  const script = `const plugin = await import(${JSON.stringify(source)});
    console.log(JSON.stringify((await (async () => { ${play} })()) ?? {}));`;
  const env = { ...selfTestEnv(machine), ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: '' };
  return answerOf(await runProgram([process.execPath, '--input-type=module'], { cwd: tmpdir(), env, input: script }));
}
