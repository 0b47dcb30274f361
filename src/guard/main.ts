// What the launcher runs: `hook.cjs AGENT [--serve PROCESS | --held]`. On any failure it exits 1, and the launcher blocks.
// Outside Windows the launcher is the guard's client, and comes here to start one, or to do without.

import { join } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { thisMachine } from '../platform/machine';
import { isWindows } from '../platform/system';
import { SELF_TEST_VARIABLE } from '../state/activity';
import { loadWithBytecode } from './bytecode';
import type * as Entry from './entry';
import { askGuard, openConnection } from './transport/windows-client';
import { warmUpRunCommand } from './warm-up';

/** Plugins load the same file, so it is not bundled into this one. */
const GUARD_PATH = join(__dirname, 'guard.cjs');

/** With no bytecode, so that a damaged cache can stop a guard from starting, but never a hook from answering. */
const loadGuard = (): typeof Entry => require(GUARD_PATH);

const machine = thisMachine();
const isClient = isWindows(machine) && !machine.env[SELF_TEST_VARIABLE];

async function answerHook(agent: string): Promise<void> {
  // This drops the byte-order mark that PowerShell starts its pipes with.
  const payload = await textOf(process.stdin);
  const fromGuard = isClient ? await askGuard(machine, __filename, agent, payload) : undefined;
  process.stdout.write(fromGuard ?? (await loadGuard().answerOnce(agent, payload)), () => process.exit());
}

async function servePlugin(): Promise<void> {
  const connection = isClient ? await openConnection(machine, __filename) : undefined;
  process.stdout.write('ready\n');
  if (!connection) return loadGuard().servePlugin();
  connection.on('error', () => {}).on('close', () => process.exit());
  process.stdin.pipe(connection).pipe(process.stdout);
}

async function serve(agentProcess: string): Promise<void> {
  warmUpRunCommand(machine, __dirname);
  await (loadWithBytecode(GUARD_PATH) as typeof Entry).serve(agentProcess);
  process.exit();
}

const [agent = '', mode, agentProcess = ''] = process.argv.slice(2);
if (mode === '--serve') void serve(agentProcess);
else if (mode === '--held') void servePlugin();
else void answerHook(agent);
