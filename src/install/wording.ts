// The words for states that both fronts show.
import { AGENTS } from '../agents/setups';
import { type Message, say } from '../core/message';
import type { Layer } from '../policy/policy';
import type { KeptCopy } from '../state/kept-copies';
import type { FileHealth, Health } from './health';
import { type AgentHealth, type LayerState, passes } from './inspect';

export const LAYER_NAMES: Record<Layer, Message> = {
  denyRules: say('Deny rules'),
  hook: say('Hook'),
  instructions: say('Instruction'),
  masking: say('Masking'),
};

/** What the user gives up by switching a layer off. */
export const WITHOUT_LAYER: Record<Layer, Message> = {
  denyRules: say('Deny rules are off: nothing guards your env files if an agent skips its hooks.'),
  hook: say('The hook is off: commands that print, send or destroy secrets are not refused.'),
  instructions: say('The instruction is off: agents are not told how to use secrets without reading them.'),
  masking: say('Masking is off: a secret in the output of a command reaches the model.'),
};

export const LAYER_STATES: Record<LayerState, Message> = {
  on: say('on'),
  off: say('off'),
  lacking: say('by the hook'),
  missing: say('not installed'),
  broken: say('not working'),
};

export const day = (time: string | Date): string => new Date(time).toLocaleString('sv').slice(0, 10);
export const minute = (time: string | Date): string => new Date(time).toLocaleString('sv').slice(0, 16);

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

export function fileState({ exposedTo, policy }: FileHealth, { agents }: Health): Message {
  if (exposedTo.length > 0) return say('exposed to {0}', exposedTo.map(({ agent }) => agent.name).join(', '));
  if (policy === 'readable') return say('readable, by your exception');
  return agents.length > 0 ? say('covered') : say('no agent to protect it from');
}

export const agentName = (id: string): string => AGENTS.find((agent) => agent.id === id)?.name ?? id;

/** Names the first few, so that a file with fifty variables still makes one sentence. */
export function someOf(names: readonly string[]): Message | string {
  return names.length > 4 ? say('{0} and {1} more', names.slice(0, 3).join(', '), names.length - 3) : names.join(', ');
}

/** `file` is the copy's path, as short as the reader needs it. */
export function copySummary({ reason, names, agent }: KeptCopy, file: string): Message {
  if (reason === 'replaced') return say('This is {0} as it was before a restore.', file);
  if (reason === 'changed') return say('This is {0} as it was before {1} changed.', file, someOf(names));
  // The guard sees that values went during a call, and not who took them out.
  return say('{0} lost {1} while {2} was working.', file, someOf(names), agent ? agentName(agent) : say('an agent'));
}

export const GIT_STATES = {
  tracked: say('This file holds a secret and is tracked by git.'),
  'not-ignored': say('This file holds a secret and is not ignored by git.'),
};
