// The guard's bundle: what the hook runs, and what agents load into their own process.
import { answerHook, attachPlugin } from '../agents/dispatch';
import { thisMachine } from '../platform/machine';
import { AgentGuard } from './guard';
import { serveHeld } from './held';
import { readInput, writeOutput } from './standard-streams';

export const attach = (agent: string, host: never): unknown =>
  attachPlugin(agent, host, new AgentGuard(thisMachine(), agent));

/** On any failure the process exits 1, and the launcher blocks in the agent's format. */
export async function answer(registeredFor: string): Promise<void> {
  const reply = await answerHook(registeredFor, JSON.parse(readInput()), (id) => new AgentGuard(thisMachine(), id));
  if (reply) writeOutput(JSON.stringify(reply));
}

export const hold = (agent: string): void => serveHeld(thisMachine(), agent);
