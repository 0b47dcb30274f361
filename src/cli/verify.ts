import { inEnglish, say, UserError } from '../core/message';
import { checkHealth } from '../install/health';
import { inspectSetup, passes } from '../install/inspect';
import type { Machine } from '../platform/machine';
import { isSatisfying, type Verification, verifyAgent } from '../proof/verify';
import { OUTCOMES, verificationSummary, withoutMarkup } from '../proof/wording';
import { AGENT_OPTION, namedAgents } from './agent-option';
import { JSON_OPTION, parse } from './arguments';
import { print, printJson, table } from './output';
import { findingJson, findingLine } from './status';

const lines = (verification: Verification): string[] => [
  inEnglish(verificationSummary(verification)),
  ...verification.findings.map(findingLine),
  ...table(
    verification.trials.map(({ title, outcome, received }) => [
      inEnglish(title),
      inEnglish(OUTCOMES[outcome]),
      withoutMarkup(received),
    ]),
  ),
];

const json = ({ health, result, agentVersion, findings, trials }: Verification): object => ({
  id: health.agent.id,
  result,
  agentVersion,
  findings: findings.map(findingJson),
  trials: trials.map(({ id, outcome, received }) => ({ id, outcome, received })),
});

export async function verify(machine: Machine, args: string[]): Promise<number> {
  const { values } = parse(args, { ...AGENT_OPTION, ...JSON_OPTION });
  const projects = [process.cwd()];
  const setup = await inspectSetup(machine, projects, namedAgents(values.agent));
  if (setup.problem) throw new UserError(setup.problem.message);
  const agents = setup.agents.filter(({ enabled }) => enabled || values.agent);
  if (agents.length === 0) throw new UserError(say('No agent was found. Name one with --agent.'));

  // Ctrl-C ends the agent, and the throwaway home is still removed.
  const cancel = new AbortController();
  process.once('SIGINT', () => cancel.abort());
  const verifications: Verification[] = [];
  for (const agent of agents) {
    verifications.push(await verifyAgent(agent, cancel.signal));
    if (cancel.signal.aborted) return 130;
    if (!values.json) print(...lines(verifications.at(-1) as Verification));
  }
  const { files } = await checkHealth(machine, setup, projects);
  const exposed = files.filter(({ exposedTo }) => exposedTo.some(passes)).map(({ path }) => path);
  if (values.json) printJson({ agents: verifications.map(json), exposedFiles: exposed });
  else print(...exposed.map((path) => `Not covered: ${path}`));
  return verifications.every(isSatisfying) && exposed.length === 0 ? 0 : 1;
}
