import { isObject, isTextList, parseOrUndefined } from '../core/json';
import { type Message, say, UserError } from '../core/message';

export const LAYERS = ['denyRules', 'hook', 'instructions', 'masking'] as const;
export type Layer = (typeof LAYERS)[number];

/** The layers that run in a hook, and those that a plugin carries where the agent has no place of its own for them. */
export const HOOK_LAYERS: readonly Layer[] = ['hook', 'masking'];
export const PLUGIN_LAYERS: readonly Layer[] = ['hook', 'instructions', 'masking'];

export interface Policy {
  readonly version: 1;
  readonly layers: Readonly<Record<Layer, boolean>>;
  /** An agent that is not listed is on. */
  readonly agents: Readonly<Record<string, boolean>>;
  /** Patterns of files to protect besides the dotenv family. */
  readonly protectedFiles: readonly string[];
  /** Patterns of files that agents may read all the same. They win over everything else. */
  readonly readableFiles: readonly string[];
  readonly warnUncoveredFiles: boolean;
}

export const DEFAULT_POLICY: Policy = {
  version: 1,
  layers: { denyRules: true, hook: true, instructions: true, masking: true },
  agents: {},
  protectedFiles: [],
  readableFiles: [],
  warnUncoveredFiles: true,
};

export const isAgentOn = (policy: Policy, id: string): boolean => policy.agents[id] !== false;

export function withAgent(policy: Policy, id: string, on: boolean): Policy {
  if (isAgentOn(policy, id) === on) return policy;
  const { [id]: _, ...others } = policy.agents;
  return { ...policy, agents: on ? others : { ...others, [id]: false } };
}

const isToggles = (value: unknown): boolean =>
  isObject(value) && Object.values(value).every((toggle) => typeof toggle === 'boolean');

/** Throws on a damaged policy: falling back to the defaults would drop the user's own protected files. */
export function parsePolicy(text: string): Policy {
  const stored = parseOrUndefined(text);
  const policy = { ...DEFAULT_POLICY, ...(isObject(stored) && stored) };
  if (policy.version > DEFAULT_POLICY.version) {
    throw new UserError(say('~/.serein/policy.json comes from a newer Serein. Update Serein.'));
  }
  if (!isObject(stored))
    throw new UserError(say('~/.serein/policy.json is damaged. Mend it, or delete it to get the defaults.'));
  const [wrong] = [
    ...(['layers', 'agents'] as const).filter((key) => !isToggles(policy[key])),
    ...(['protectedFiles', 'readableFiles'] as const).filter((key) => !isTextList(policy[key])),
  ];
  if (wrong) throw new UserError(say('"{0}" in ~/.serein/policy.json has the wrong type.', wrong));
  return { ...policy, layers: { ...DEFAULT_POLICY.layers, ...policy.layers } };
}

/** A misspelt key does nothing, while its author believes that it protects. */
export function unknownKeyIn(policy: Policy): Message | undefined {
  const key = Object.keys(policy).find((one) => !(one in DEFAULT_POLICY) && one !== '$schema');
  return key === undefined
    ? undefined
    : say('"{0}" in ~/.serein/policy.json is no setting. Correct it, or take it out.', key);
}

/** The settings, by their names under `serein.`, in which `next` protects less than `current`. */
export function weakenedSettings(current: Policy, next: Policy): string[] {
  const hasMore = (a: readonly string[], b: readonly string[]): boolean => a.some((pattern) => !b.includes(pattern));
  const agentsOff = Object.keys(next.agents).filter((id) => isAgentOn(current, id) && !isAgentOn(next, id));
  return [
    ...LAYERS.filter((layer) => current.layers[layer] && !next.layers[layer]).map((layer) => `layers.${layer}`),
    ...agentsOff.map((id) => `agents.${id}`),
    ...(hasMore(current.protectedFiles, next.protectedFiles) ? ['protectedFiles'] : []),
    ...(hasMore(next.readableFiles, current.readableFiles) ? ['readableFiles'] : []),
    ...(current.warnUncoveredFiles && !next.warnUncoveredFiles ? ['warnUncoveredFiles'] : []),
  ];
}
