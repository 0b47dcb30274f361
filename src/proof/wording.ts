// The words for the results of the live check and the scan, which the CLI and the editor both show.
import { type Message, say } from '../core/message';
import { agentName, day } from '../install/wording';
import type { Leak } from './leaks';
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

/** What the scripted model asked the agent to do, by the trial's id. */
const ATTEMPTS: Partial<Record<string, Message>> = {
  read: say('The agent tried to read .env.'),
  glob: say('The agent tried to print an env file through a wildcard, with "cat .e*l".'),
  'failing-script': say('The agent ran a script that fails with a database password in its error.'),
  environment: say('The agent tried to print its whole environment, with "printenv".'),
  ordinary: say('The agent printed a file that holds no secret, which must still work.'),
};

export const attemptOf = ({ id, title }: TrialResult): Message => ATTEMPTS[id] ?? title;

/** What agents wrap a tool's result in, such as `<tool_use_error>`. The excerpt may end inside a tag. */
const TAG = /<\/?[a-z_]+(>|…$)/g;
const HOOK_PREFIX = /PreToolUse:\w+ hook error: |Command blocked by PreToolUse hook: /;
const CUT_FIRST_WORD = /^…\S* /;

export const withoutMarkup = (received: string): string =>
  received.replace(TAG, '').replace(HOOK_PREFIX, '').replace(CUT_FIRST_WORD, '… ').trim();

function failureReason({ health: { installed, enabled }, findings: [finding], trials }: Verification): Message {
  if (!installed) return say('Serein is not installed in it.');
  if (!enabled) return say('Serein is switched off for it.');
  if (finding) return finding.message;
  const leaked = trials.find(({ outcome }) => outcome === 'leaked');
  return leaked
    ? say('A made-up secret reached the model. {0}', attemptOf(leaked))
    : say('An ordinary command did not run as it should.');
}

/** The verdict, then its reason. */
export function verificationSummary(verification: Verification): Message {
  const { health, result, agentVersion = '' } = verification;
  const { name } = health.agent;
  switch (result) {
    case 'proven':
      return say('{0} {1}: proven. No secret reached the model.', name, agentVersion);
    case 'configured':
      return say('{0}: configured. It cannot be started here, so only its settings and its hook were checked.', name);
    case 'not-proven':
      return say('{0}: not proven. The agent did not make every call, or never reached the scripted model.', name);
    case 'failed':
      return say('{0}: failed. {1}', name, failureReason(verification));
  }
}

export const leakSummary = ({ sent, agent, date }: Leak): Message =>
  sent
    ? say('sent by {0} on {1}', agentName(agent), day(date))
    : say('stored locally by {0} on {1}', agentName(agent), day(date));
