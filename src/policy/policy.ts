// The user's policy: its type, its defaults and its stored form. Nothing here reads a file.
import * as v from 'valibot';
import { isObject } from '../core/json';
import { parseChecked } from './checked-json';

export const LAYERS = ['denyRules', 'hook', 'instructions', 'masking'] as const;
export type Layer = (typeof LAYERS)[number];

/** The layers that run in a hook. */
export const HOOK_LAYERS: readonly Layer[] = ['hook', 'masking'];
/** Those of a plugin that also brings the instruction, for an agent with no file for one. */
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
  /** Patterns of files that agents may read for as long as they hold no secret. */
  readonly harmlessFiles: readonly string[];
  /** Whether the credentials in the home folder are read, so that their values can be masked. */
  readonly homeCredentials: boolean;
  /** Names whose values are always secret. `*` stands for any characters. */
  readonly secretNames: readonly string[];
  /** Names whose values are not secret. */
  readonly publicNames: readonly string[];
  readonly maskInEditor: boolean;
  readonly warnUncoveredFiles: boolean;
}

export const DEFAULT_POLICY: Policy = {
  version: 1,
  layers: { denyRules: true, hook: true, instructions: true, masking: true },
  agents: {},
  protectedFiles: [],
  readableFiles: [],
  harmlessFiles: [],
  homeCredentials: true,
  secretNames: [],
  publicNames: [],
  maskInEditor: true,
  warnUncoveredFiles: true,
};

export const isAgentOn = (policy: Policy, id: string): boolean => policy.agents[id] !== false;

export function withAgent(policy: Policy, id: string, on: boolean): Policy {
  if (isAgentOn(policy, id) === on) return policy;
  const { [id]: _, ...others } = policy.agents;
  return { ...policy, agents: on ? others : { ...others, [id]: false } };
}

export const POLICY_NAME = '~/.serein/policy.json';

// Valibot's record alone would accept a list.
const toggles = v.optional(v.pipe(v.custom(isObject), v.record(v.string(), v.boolean())));
const texts = v.optional(v.array(v.string()));
const toggle = v.optional(v.boolean());

/** Unknown keys are kept, so that saving the policy loses nothing of the user's. */
const STORED_POLICY = v.looseObject({
  version: v.optional(v.number()),
  layers: toggles,
  agents: toggles,
  protectedFiles: texts,
  readableFiles: texts,
  harmlessFiles: texts,
  homeCredentials: toggle,
  secretNames: texts,
  publicNames: texts,
  maskInEditor: toggle,
  warnUncoveredFiles: toggle,
});

/** Throws on a damaged policy: falling back to the defaults would drop the user's own protected files. */
export function parsePolicy(text: string): Policy {
  const stored = parseChecked(text, STORED_POLICY, POLICY_NAME);
  return { ...DEFAULT_POLICY, ...stored, version: 1, layers: { ...DEFAULT_POLICY.layers, ...stored.layers } };
}

const TIGHTENING_LISTS = ['protectedFiles', 'secretNames'] as const;
const LOOSENING_LISTS = ['readableFiles', 'harmlessFiles', 'publicNames'] as const;
const SAFEGUARDS = ['homeCredentials', 'maskInEditor', 'warnUncoveredFiles'] as const;

/** The settings, by their names under `serein.`, in which `next` protects less than `current`. */
export function weakenedSettings(current: Policy, next: Policy): string[] {
  const hasExtra = (list: readonly string[], other: readonly string[]): boolean =>
    list.some((pattern) => !other.includes(pattern));
  const agentsOff = Object.keys(next.agents).filter((id) => isAgentOn(current, id) && !isAgentOn(next, id));
  return [
    ...LAYERS.filter((layer) => current.layers[layer] && !next.layers[layer]).map((layer) => `layers.${layer}`),
    ...agentsOff.map((id) => `agents.${id}`),
    ...TIGHTENING_LISTS.filter((key) => hasExtra(current[key], next[key])),
    ...LOOSENING_LISTS.filter((key) => hasExtra(next[key], current[key])),
    ...SAFEGUARDS.filter((key) => current[key] && !next[key]),
  ];
}
