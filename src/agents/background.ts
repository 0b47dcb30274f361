// Tells a command that goes on after its call has ended, and the later calls that read its output.
import { dig } from '../core/json';
import { textsIn } from '../mask/mask-deep';
import { commandsAmong } from './tools';

/** The arguments by which an agent asks for the background. */
const BACKGROUND_ARGUMENTS: Record<string, unknown> = {
  // Claude Code
  run_in_background: true,
  // Gemini CLI and Qwen Code
  is_background: true,
  // GitHub Copilot, in its CLI and in VS Code
  mode: 'async',
  isBackground: true,
  // Kilo Code's background_process
  action: 'start',
};

/** The `&` of `npm run setup &`, but not that of `a && b`, `2>&1`, `&> log` or `?a=1&b=2`. */
const BACKGROUND_OPERATOR = /(?<![&|<>])&(?=[\s);]|$)/;

/** An agent stops waiting for a slow command by itself. Copilot then says so in the last line of the result. */
const STILL_RUNNING = /shellId: \S+ is still running[^\n]*$/;
const LAST_LINE_LENGTH = 500;

const wasLeftRunning = (result: unknown): boolean =>
  Boolean(dig(result, 'backgroundTaskId')) ||
  textsIn(result).some((text) => STILL_RUNNING.test(text.slice(-LAST_LINE_LENGTH)));

/** It errs towards yes, which costs little: a kept copy of a file that the user changed meanwhile. */
export function goesOnInBackground(input: unknown, result: unknown): boolean {
  const commands = commandsAmong(input);
  if (commands.length === 0) return false;
  return (
    Object.entries(BACKGROUND_ARGUMENTS).some(([name, value]) => dig(input, name) === value) ||
    commands.some((command) => BACKGROUND_OPERATOR.test(command)) ||
    wasLeftRunning(result)
  );
}

/** `PID: 9052`, `"shellId":"0"` and `with ID=a1b2`. */
const NAMED_ID = /id\W{1,4}([\w-]+)/gi;
/** A shorter id could stand in any command by chance. */
const SHORTEST_UNIQUE_ID = 8;

/** In the result of a call that goes on, these are the ids under which the agent can ask for more of its output. */
export const idsIn = (value: unknown): string[] =>
  Array.from(JSON.stringify(value ?? '').matchAll(NAMED_ID), ([, id = '']) => id);

/** True where a call has one of the ids as an argument, or in a path, as that of Claude Code's output files. */
export const refersTo = (input: unknown, ids: readonly string[]): boolean =>
  idsIn(input).some((id) => ids.includes(id)) ||
  textsIn(input).some((text) => ids.some((id) => id.length >= SHORTEST_UNIQUE_ID && text.includes(id)));
