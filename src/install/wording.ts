// The words for states that both fronts show.
import { type Message, say } from '../core/message';
import type { Layer } from '../policy/policy';
import type { Activity } from '../state/activity';
import type { FileHealth } from './health';
import { type AgentHealth, type LayerState, passes } from './inspect';

export const LAYER_NAMES: Record<Layer, Message> = {
  denyRules: say('Deny rules'),
  hook: say('Hook'),
  instructions: say('Instruction'),
  masking: say('Masking'),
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

export function fileState({ exposedTo, policy }: FileHealth): Message {
  if (exposedTo.length > 0) return say('exposed to {0}', exposedTo.map(({ agent }) => agent.name).join(', '));
  return policy === 'readable' ? say('readable, by your exception') : say('covered');
}

export const GIT_STATES = {
  tracked: say('This file holds a secret and is tracked by git.'),
  'not-ignored': say('This file holds a secret and is not ignored by git.'),
};

export const activitySummary = ({ action, rule, program }: Activity): Message =>
  action === 'masked' ? say('masked ({0})', rule) : say('refused ({0})', program ? `${program}, ${rule}` : rule);
