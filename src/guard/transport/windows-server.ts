// Serves one agent's clients over a Windows named pipe, for as long as that agent runs.
import { statOf } from '../../platform/files';
import type { Machine } from '../../platform/machine';
import { isRunning } from '../../platform/processes';
import { onLines, type Responder } from './lines';
import { makeRunFolder, pipeFile } from './run-folder';
import { whileNeeded } from './watchdog';
import { listenOnPipe } from './windows-pipes';

/** Resolves when the agent has ended, Serein was removed, or another guard serves the agent. */
export async function servePipe(machine: Machine, agentProcess: number, respond: Responder): Promise<void> {
  makeRunFolder(machine);
  const path = pipeFile(machine, agentProcess);
  const close = await listenOnPipe(path, (client) =>
    onLines(client, async (line) => client.write(await respond(line))),
  );
  if (!close) return;
  await whileNeeded(machine, async () => isRunning(agentProcess) && statOf(path) !== undefined);
  close();
}
