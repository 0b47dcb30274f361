// The words for the results of the live check and the scan, which both fronts show.
import { AGENTS } from '../agents/setups';
import { type Message, say } from '../core/message';
import { day } from '../install/wording';
import type { Leak } from './scan';
import type { TrialResult } from './trials';
import type { Verification } from './verify';

export const OUTCOMES: Record<TrialResult['outcome'], Message> = {
  refused: say('refused'),
  masked: say('masked'),
  unchanged: say('ran unchanged'),
  leaked: say('LEAKED'),
  hindered: say('hindered'),
  'not-proven': say('not proven'),
};

export function verificationSummary({
  health: { agent, installed },
  result,
  agentVersion = '',
}: Verification): Message {
  switch (result) {
    case 'proven':
      return say('{0} {1}: proven. No secret reached the model.', agent.name, agentVersion);
    case 'configured':
      return say('{0}: configured. It cannot be started here, so this is the static result alone.', agent.name);
    case 'not-proven':
      return say(
        '{0}: not proven. The agent did not make every call, or never reached the scripted model.',
        agent.name,
      );
    case 'failed':
      return installed
        ? say('{0}: failed.', agent.name)
        : say('{0}: failed. Serein is not installed in it.', agent.name);
  }
}

export const agentName = (id: string): string => AGENTS.find((agent) => agent.id === id)?.name ?? id;

export const leakSummary = ({ sent, agent, date }: Leak): Message =>
  sent
    ? say('sent by {0} on {1}', agentName(agent), day(date))
    : say('stored locally by {0} on {1}', agentName(agent), day(date));
