// The option --agent.
import type { Agent } from '../agents/agent';
import { AGENTS } from '../agents/setups';
import { UsageError } from './usage-error';

/** The agents that it names, also as `claude,codex`. Undefined where it was not given. */
export function namedAgents(values: readonly string[] | undefined): Agent[] | undefined {
  if (!values) return undefined;
  const ids = values.flatMap((value) => value.split(',')).map((id) => id.trim().toLowerCase());
  const known = AGENTS.map(({ id }) => id);
  if (ids.some((id) => !known.includes(id))) throw new UsageError(`--agent takes one of: ${known.join(', ')}.`);
  return AGENTS.filter(({ id }) => ids.includes(id));
}
