// Where `serein set` gets a value that is kept off the command line: a generator, a pipe or a hidden prompt.
import { randomBytes } from 'node:crypto';
import { isatty } from 'node:tty';
import { say, UserError } from '../core/message';
import type { Machine } from '../platform/machine';
import { askHidden } from './asking';
import { UsageError } from './usage-error';

export interface ValueOptions {
  readonly generate?: boolean;
  readonly stdin?: boolean;
}

/** Agents set these for their commands. Some give a command a terminal, at which nobody sits. */
const AGENT_VARIABLES = new Set([
  ...['AI_AGENT', 'CLAUDECODE', 'CODEX_THREAD_ID', 'CODEX_SANDBOX', 'CODEX_SANDBOX_NETWORK_DISABLED', 'GEMINI_CLI'],
  ...['QWEN_CODE', 'CURSOR_AGENT', 'COPILOT_CLI', 'COPILOT_AGENT', 'OPENCODE', 'CLINE_ACTIVE'],
]);
const GENERATED_BYTES = 32;
/** An environment variable cannot hold much more. */
const LONGEST_VALUE = 128 * 1024;

export const canAsk = ({ env }: Machine): boolean =>
  isatty(0) && isatty(2) && !Object.keys(env).some((name) => AGENT_VARIABLES.has(name));

async function valueFromPipe(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > LONGEST_VALUE)
      throw new UserError(say('The input is over 128 KB, too long for a variable. Nothing was changed.'));
    chunks.push(chunk);
  }
  const value = new TextDecoder().decode(Buffer.concat(chunks)).replaceAll('\r\n', '\n').trim();
  if (/[\0\uFFFD]/.test(value)) throw new UserError(say('The input is not UTF-8 text. Nothing was changed.'));
  // The command before the pipe has most likely failed.
  if (!value) throw new UserError(say('The input is empty. Nothing was changed.'));
  return value;
}

/** Undefined where there is no value to be had. */
export async function obtainValue(machine: Machine, name: string, options: ValueOptions): Promise<string | undefined> {
  // Hexadecimal needs no quoting, in an env file or in a URL.
  if (options.generate) return randomBytes(GENERATED_BYTES).toString('hex');
  if (options.stdin && !isatty(0)) return valueFromPipe();
  if (!canAsk(machine)) {
    if (options.stdin) throw new UsageError('--stdin needs a pipe.');
    return undefined;
  }
  const value = await askHidden(`Value of ${name} (hidden): `);
  if (value === undefined) throw new UserError(say('Nothing was changed.'));
  return value || undefined;
}
