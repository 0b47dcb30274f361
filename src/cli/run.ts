// `serein run`: a command with env files loaded, and its output masked.
import { shellWord } from '../core/text';
import { statOf } from '../platform/files';
import type { Machine } from '../platform/machine';
import { NOT_FOUND, runMasked } from './masked-process';
import { warn } from './output';
import { OutputMasking } from './output-masking';
import { environmentFor, type LoadingOptions } from './run-environment';
import { workingFolder } from './working-folder';

interface RunOptions extends LoadingOptions {
  readonly stdoutOnly?: boolean;
  readonly stderrOnly?: boolean;
}

/** A first word that only a shell understands, such as `npm run seed` in quotes, or `PORT=1`. */
const SHELL_SYNTAX = /\s|^\w+=/;

export async function run(machine: Machine, command: readonly string[], options: RunOptions): Promise<number> {
  const folder = workingFolder();
  const { env, texts } = environmentFor(machine, folder, command, options);
  const line = command.map(shellWord).join(' ');
  const masking = new OutputMasking({ ...machine, env }, { folder, line, texts, secrets: [] });
  const streams = { stdout: !options.stderrOnly, stderr: !options.stdoutOnly };
  const { status, signal } = await runMasked(machine, command, env, masking, streams);
  masking.log();
  const [program = ''] = command;
  if (status === NOT_FOUND && SHELL_SYNTAX.test(program) && !statOf(program))
    warn(`"run" starts a program, and reads no shell syntax. For a whole line, use: run -- sh -c 'LINE'`);
  // Ending by the same signal tells the caller what ended the command.
  if (signal) process.kill(process.pid, signal);
  return status;
}
