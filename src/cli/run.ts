import { shellWord } from '../core/text';
import type { Machine } from '../platform/machine';
import { resolvePath } from '../platform/paths';
import { runMasked } from './masked-process';
import { OutputMasking } from './output-masking';
import { environmentFor, type LoadingOptions } from './run-environment';

interface RunOptions extends LoadingOptions {
  readonly stdoutOnly?: boolean;
  readonly stderrOnly?: boolean;
}

export async function run(machine: Machine, command: readonly string[], options: RunOptions): Promise<number> {
  const folder = resolvePath(process.cwd(), '.');
  const { env, texts } = environmentFor(machine, folder, command, options);
  const line = command.map(shellWord).join(' ');
  const masking = new OutputMasking({ ...machine, env }, { folder, line, texts, secrets: [] });
  const streams = { stdout: !options.stderrOnly, stderr: !options.stdoutOnly };
  const { status, signal } = await runMasked(machine, command, env, masking, streams);
  masking.log();
  // Ending by the same signal tells the caller what ended the command.
  if (signal) process.kill(process.pid, signal);
  return status;
}
