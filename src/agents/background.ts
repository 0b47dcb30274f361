// Tells a command that goes on after its call has ended. What it destroys later is not the user's own edit.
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

/** It errs towards yes: the only cost is a kept copy of a file that the user changed meanwhile. */
export function goesOnInBackground(input: unknown, result: unknown): boolean {
  const commands = commandsAmong(input);
  if (commands.length === 0) return false;
  return (
    Object.entries(BACKGROUND_ARGUMENTS).some(([name, value]) => dig(input, name) === value) ||
    commands.some((command) => BACKGROUND_OPERATOR.test(command)) ||
    wasLeftRunning(result)
  );
}
