// `serein verify`: the static check, then the live one.

import { inEnglish, say, UserError } from '../core/message';
import { inspectSetup, passes } from '../install/inspect';
import type { Machine } from '../platform/machine';
import { checkHealth } from '../proof/check-health';
import { isSatisfying, type Verification, verifyAgent } from '../proof/verify';
import { OUTCOMES, verificationSummary, withoutMarkup } from '../proof/wording';
import { namedAgents } from './agent-option';
import { print, printJson, table } from './output';
import { sereinCommand } from './own-name';
import { type CheckOptions, findingJson, findingLine } from './status';
import { workingFolder } from './working-folder';

/** A shell's exit status after Ctrl-C. */
const INTERRUPTED = 130;

const verificationLines = (verification: Verification, serein: string): string[] => [
  inEnglish(verificationSummary(verification)),
  ...verification.findings.map((finding) => findingLine(finding, serein)),
  ...table(
    verification.trials.map(({ title, outcome, received }) => [
      inEnglish(title),
      inEnglish(OUTCOMES[outcome]),
      withoutMarkup(received),
    ]),
  ),
];

const verificationJson = ({ health, result, agentVersion, findings, trials }: Verification): object => ({
  id: health.agent.id,
  result,
  agentVersion,
  findings: findings.map(findingJson),
  trials: trials.map(({ id, outcome, received }) => ({ id, outcome, received })),
});

export async function verify(machine: Machine, options: CheckOptions): Promise<number> {
  const projects = [workingFolder()];
  const setup = await inspectSetup(machine, projects, namedAgents(options.agent));
  if (setup.problem) throw new UserError(setup.problem.message);
  const agents = setup.agents.filter(({ enabled }) => enabled || options.agent);
  if (agents.length === 0) throw new UserError(say('No agent was found. Name one with --agent.'));

  // Ctrl-C ends the agent, and the throwaway home is still removed.
  const cancel = new AbortController();
  process.once('SIGINT', () => cancel.abort());
  const verifications: Verification[] = [];
  for (const agent of agents) {
    const verification = await verifyAgent(agent, cancel.signal);
    if (cancel.signal.aborted) return INTERRUPTED;
    verifications.push(verification);
    if (!options.json) print(...verificationLines(verification, sereinCommand(machine)));
  }
  const { files } = await checkHealth(machine, setup, projects);
  const exposed = files.filter(({ exposedTo }) => exposedTo.some(passes)).map(({ path }) => path);
  if (options.json) printJson({ agents: verifications.map(verificationJson), exposedFiles: exposed });
  else print(...exposed.map((path) => `Not covered: ${path}`));
  return verifications.every(isSatisfying) && exposed.length === 0 ? 0 : 1;
}
