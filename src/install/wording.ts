// The words for states that the CLI and the editor both show.

import { AGENTS } from '../agents/setups';
import { type Message, say } from '../core/message';
import { baseName } from '../platform/paths';
import type { Layer } from '../policy/policy';
import type { KeptCopy } from '../state/kept-copies';
import type { FileHealth, Health, Safeguard } from './health';
import { type AgentHealth, type LayerState, passes } from './inspect';

export const SAFEGUARD_NAMES: Record<Safeguard, Message> = {
  denyRules: say('Deny rules'),
  hook: say('Hook'),
  instructions: say('Instruction'),
  masking: say('Masking'),
  homeCredentials: say('Home credentials'),
};

/** What the user gives up by switching each off. */
export const WITHOUT_SAFEGUARD: Record<Safeguard, Message> = {
  denyRules: say('Deny rules are off: nothing guards your env files if an agent skips its hooks.'),
  hook: say('The hook is off: commands that print, send or destroy secrets are not refused.'),
  instructions: say('The instruction is off: agents are not told how to use secrets without reading them.'),
  masking: say('Masking is off: a secret in the output of a command reaches the model.'),
  homeCredentials: say('Home credentials are off: those in your home folder, such as ~/.aws, may reach the model.'),
};

const LAYER_STATES: Record<LayerState, Message> = {
  on: say('on'),
  off: say('off'),
  lacking: say('by the hook'),
  missing: say('not installed'),
  broken: say('not working'),
};

/** The hook can do the job of any layer that an agent lacks, except masking. */
export const layerState = ({ layers }: AgentHealth, layer: Layer): Message =>
  layer === 'masking' && layers.masking === 'lacking' ? say('not possible') : LAYER_STATES[layers[layer]];

/** In local time, as `2026-03-01 09:30`. `toLocaleString` would first load the system's locale data. */
export function minute(time: string | Date): string {
  const date = new Date(time);
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  // Unlike `toISOString`, this does not throw for a time that is not valid.
  return (local.toJSON() ?? '').slice(0, 16).replace('T', ' ');
}

export const day = (time: string | Date): string => minute(time).slice(0, 10);

export function agentState(health: AgentHealth): Message {
  if (health.leftovers.length > 0) return say('removal not finished');
  if (!health.enabled) return say('switched off');
  if (!health.installed) return say('not protected');
  return passes(health) ? say('configured') : say('needs attention');
}

function proofState(proof: AgentHealth['proof']): Message {
  if (!proof?.passed) return say('not proven');
  return proof.stale
    ? say('proven with {0}, but updated since', proof.agentVersion)
    : say('proven with {0} on {1}', proof.agentVersion, day(proof.time));
}

/** Being configured, being proven and being seen at work are three different things. */
export function evidenceOf({ proof, lastSeen, installed, enabled }: AgentHealth): Message[] {
  if (!installed || !enabled) return [];
  return [proofState(proof), lastSeen ? say('last seen working {0}', minute(lastSeen)) : say('not yet seen working')];
}

export const leftoverNote = (path: string): Message =>
  say("Serein's entries are still in {0}, which could not be changed when you removed the protection.", path);

const namesOf = (agents: readonly AgentHealth[]): string => agents.map(({ agent }) => agent.name).join(', ');

export function fileState({ exposedTo, deniedTo, policy, problem }: FileHealth, { agents }: Health): Message {
  if (exposedTo.length > 0) return say('exposed to {0}', namesOf(exposedTo));
  if (problem) return say('not fully protected');
  if (policy === 'readable' && deniedTo.length > 0)
    return say("an exception, but {0}'s own rules still deny it", namesOf(deniedTo));
  if (policy === 'readable') return say('readable, by your exception');
  return agents.length > 0 ? say('covered') : say('no agent to protect it from');
}

/** What happens to the values of the sources that stay readable. */
export function sourcesState({ agents }: Health): Message {
  const enabled = agents.filter((agent) => agent.enabled);
  const without = enabled.filter(({ layers }) => layers.masking !== 'on');
  if (without.length === enabled.length) return say('values not masked');
  return without.length > 0 ? say('values masked, except for {0}', namesOf(without)) : say('values masked');
}

export const fileCount = (count: number): Message => (count === 1 ? say('1 file') : say('{0} files', count));

export const templateWarning = (variable: string): Message =>
  say('This is a real value of {0}, in a file that is meant to be shared. Take it out.', variable);

export const agentName = (id: string): string => AGENTS.find((agent) => agent.id === id)?.name ?? id;

/** Names the first few, so that a file with fifty variables still makes one sentence. */
export function someOf(names: readonly string[]): Message | string {
  return names.length > 4 ? say('{0} and {1} more', names.slice(0, 3).join(', '), names.length - 3) : names.join(', ');
}

/** The value of a file that is one key goes by the file's name, or by its kind. */
export const whatWasLost = ({ path, names }: KeptCopy): Message | string =>
  names.every((name) => name === 'private-key' || baseName(path).includes(name)) ? say('its secret') : someOf(names);

/** `file` is the copy's path, as short as the reader needs it. */
export function copySummary(copy: KeptCopy, file: string): Message {
  const { reason, names, agent } = copy;
  if (reason === 'replaced')
    return names.length > 0
      ? say('This is {0} as it was before a restore undid changes to {1}.', file, someOf(names))
      : say('This is {0} as it was before a restore.', file);
  if (reason === 'returned') return say('This is a former version of {0}, whose values came back.', file);
  if (reason === 'changed') return say('This is {0} as it was before {1} changed.', file, someOf(names));
  // The guard sees that values went during a call, and not who took them out.
  return say(
    '{0} lost {1} while {2} was working.',
    file,
    whatWasLost(copy),
    agent ? agentName(agent) : say('an agent'),
  );
}

export const GIT_STATES = {
  tracked: say('This file holds a secret and is tracked by git.'),
  'not-ignored': say('This file holds a secret and is not ignored by git.'),
};
