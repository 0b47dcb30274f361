// The guard's bundle: what the hook runs, and what agents load into their own process.
import { PROTOCOLS } from '../agents/protocols';
import { thisMachine } from '../platform/machine';
import { AgentGuard } from './guard';
import { serveHeld } from './held';
import { readInput, writeOutput } from './standard-streams';

export function attach(agent: string, host: never): unknown {
  const protocol = PROTOCOLS.find(({ id }) => id === agent);
  if (!protocol?.attach) throw new Error('No such agent.');
  return protocol.attach(host, new AgentGuard(thisMachine(), agent));
}

/** On any throw the process exits 1, and the launcher blocks in the agent's format. */
export function answer(registeredFor: string): void {
  const payload = JSON.parse(readInput());
  const protocol =
    PROTOCOLS.find(({ recognises }) => recognises?.(payload)) ?? PROTOCOLS.find(({ id }) => id === registeredFor);
  if (!protocol?.answer) throw new Error('No such agent.');
  const reply = protocol.answer(payload, new AgentGuard(thisMachine(), protocol.id));
  if (reply) writeOutput(JSON.stringify(reply));
}

export const hold = (agent: string): void => serveHeld(thisMachine(), agent);
