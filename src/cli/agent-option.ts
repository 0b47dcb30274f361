import type { Agent } from '../agents/agent';
import { AGENTS } from '../agents/setups';
import { UsageError } from './usage-error';

/** The agents named by --agent, or undefined for the default. */
export function namedAgents(ids: string[] | undefined): Agent[] | undefined {
  const known = AGENTS.map(({ id }) => id);
  if (ids?.some((id) => !known.includes(id))) throw new UsageError(`--agent takes one of: ${known.join(', ')}.`);
  return ids && AGENTS.filter(({ id }) => ids.includes(id));
}
