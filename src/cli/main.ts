#!/usr/bin/env node
import { version } from '../../package.json';
import { UserError } from '../core/message';
import { type Machine, thisMachine } from '../platform/machine';
import { UsageError } from './arguments';
import { print, warn } from './output';

const HELP = `Serein lets AI coding agents use your secrets without seeing them.

  serein protect   [--yes] [--dry-run] [--agent ID]... [--replace-hand-made]
  serein unprotect [--yes] [--dry-run] [--agent ID]...
  serein status    [--agent ID]...      check what is installed, and this folder's env files
  serein verify    [--agent ID]...      prove it with your real agents and a scripted model
  serein keys      [FILE]               list names as set, empty or missing
  serein set       NAME[=VALUE] [--file FILE]
  serein run       [--env-file FILE]... [--no-env] -- COMMAND
  serein scan                           search saved conversations for this project's values
  serein log                            show what was refused and masked

Every command but set and run takes --json.
Exit status: 0 all is well, 1 something is exposed, broken or refused, 2 wrong usage.`;

type Command = (machine: Machine, args: string[]) => Promise<number> | number;

/** Loaded on demand, so that `serein run` starts quickly and no library takes over its signals. */
const COMMANDS = new Map<string, () => Promise<Command>>([
  ['protect', async () => (await import('./protect')).protect],
  ['unprotect', async () => (await import('./protect')).unprotect],
  ['status', async () => (await import('./status')).status],
  ['verify', async () => (await import('./verify')).verify],
  ['keys', async () => (await import('./keys')).keys],
  ['set', async () => (await import('./set')).set],
  ['run', async () => (await import('./run')).run],
  ['scan', async () => (await import('./scan')).scan],
  ['log', async () => (await import('./log')).log],
]);

async function main([name = '', ...args]: string[]): Promise<number> {
  if (name === '--version') print(version);
  else if (/^(help|--help|-h)$/.test(name) || args[0] === '--help') print(...HELP.split('\n'));
  else {
    const load = COMMANDS.get(name);
    if (!load) throw new UsageError(name ? 'There is no such command.' : 'Name a command.');
    return (await load())(thisMachine(), args);
  }
  return 0;
}

function report(error: unknown): number {
  if (error instanceof UsageError) warn(`${error.message} See "serein --help".`);
  else if (error instanceof UserError) warn(error.message);
  // Another error's message could quote a value.
  else warn(`Unexpected error (${(error as NodeJS.ErrnoException).code ?? (error as Error).name}).`);
  return error instanceof UsageError ? 2 : 1;
}

main(process.argv.slice(2))
  .catch(report)
  .then((status) => {
    process.exitCode = status;
  }, report);
