// The guard's bundle: what the launcher runs, and what agents load into their own process.

import { closeSync } from 'node:fs';
import { attachPlugin } from '../agents/dispatch';
import { memoize } from '../core/text';
import { attempt, isFolder } from '../platform/files';
import { thisMachine } from '../platform/machine';
import { isRunning } from '../platform/processes';
import { isWindows } from '../platform/system';
import { AgentGuard } from './guard';
import { Service } from './service';
import { serveFifos } from './transport/fifo-server';
import { onLines } from './transport/lines';
import { runFolder } from './transport/run-folder';
import { servePipe } from './transport/windows-server';

/** The launcher waits for this descriptor to close. */
const READY_DESCRIPTOR = 3;

/** An agent may load its plugins again, as Pi does for each new conversation. The guard and its memory stay. */
const guardOf = memoize((agent: string) => new AgentGuard(thisMachine(), agent));

export const attach = (agent: string, host: never): unknown => attachPlugin(agent, host, guardOf(agent));

/** Stays for as long as the agent does. Its name, which is that of the guard's folder, starts with its process id. */
export async function serve(agentName: string): Promise<void> {
  // Unheard, this signal would open Node's debugger, and with it a port to the values.
  process.on('SIGUSR1', () => {});
  const machine = thisMachine();
  const service = new Service(machine, true);
  const agent = { name: agentName, processId: Number.parseInt(agentName, 10) };
  async function takeLastLook(): Promise<void> {
    // A copy must not bring ~/.serein back where it has been removed.
    if (isFolder(runFolder(machine))) await service.lookForLosses();
  }
  // As at a logout, which ends the guard together with its agent.
  process.once('SIGTERM', () => takeLastLook().then(() => process.kill(process.pid, 'SIGTERM')));
  if (isWindows(machine)) await servePipe(machine, agent.processId, service.respond);
  else await serveFifos(machine, agent, service, () => attempt(() => closeSync(READY_DESCRIPTOR)));
  if (!isRunning(agent.processId)) await takeLastLook();
}

/** For a plugin that can reach no guard: this process is its guard, on standard input and output. */
export function servePlugin(): void {
  const { respond } = new Service(thisMachine(), true);
  onLines(process.stdin, async (line) => process.stdout.write(await respond(line)));
}

/** For a hook that can reach no guard. */
export const answerOnce = (agent: string, payload: string): Promise<string> =>
  new Service(thisMachine(), false).answerHook(agent, payload);
