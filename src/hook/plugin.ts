// What agents load into their own process.
import { PROTOCOLS } from '../agents/protocols';
import { thisMachine } from '../disk/machine';
import { AgentGuard } from './guard';

export function attach(agent: string, host: never): unknown {
  const protocol = PROTOCOLS.find(({ id }) => id === agent);
  if (!protocol?.attach) throw new Error('No such agent.');
  return protocol.attach(host, new AgentGuard(thisMachine(), agent));
}
