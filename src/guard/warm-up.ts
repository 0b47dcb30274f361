// In Codex's sandbox ~/.serein is read-only, so `serein run` can never save its bytecode there. A guard runs outside
// the sandbox, and does it by running the command once.
import { join } from 'node:path';
import { attempt } from '../platform/files';
import type { Machine } from '../platform/machine';
import { startProgram } from '../platform/programs';
import { hasBytecodeFor } from './bytecode';

/** The agent's own start is over by then. */
const DELAY_MILLISECONDS = 5000;

export function warmUpRunCommand(machine: Machine, runtimeFolder: string): void {
  function runOnce(): void {
    if (hasBytecodeFor(join(runtimeFolder, 'cli.cjs'), 'run')) return;
    const command = [process.execPath, '--', join(runtimeFolder, 'launch.cjs'), 'run', '--no-env', '--', 'echo', '1'];
    startProgram(command, { cwd: runtimeFolder, env: machine.env, stdio: 'ignore' })
      ?.on('error', () => {})
      .unref();
  }
  setTimeout(() => attempt(runOnce), DELAY_MILLISECONDS).unref();
}
