// Picks the action that mends each thing that is wrong.
import type { Finding } from '../agents/agent';
import { exposedFiles, type FileHealth, type Health, needsMending, safeguardsOff } from '../install/health';
import type { AgentHealth } from '../install/inspect';
import { leftoverNote } from '../install/wording';
import { type Action, actions } from './actions';
import { translate } from './text';

/** More would crowd the shield's menu. The next ones show as these are done. */
const MOST_FILE_REPAIRS = 5;

export function repairOfFinding({ agent }: AgentHealth, { fix, path, line, message }: Finding): Action {
  const detail = translate(message);
  switch (fix) {
    case 'review':
      // The finding's own message gives the steps for a terminal, which this action takes for the user.
      return actions.review(agent);
    case 'protect':
      return { ...actions.repair(agent), detail };
    case 'edit':
      return { ...(path ? actions.open(path, line) : actions.showView()), detail };
    case 'verify':
      return { ...actions.verify(), detail };
    case 'settings':
      return { ...actions.switchSafeguardOn('hook'), detail };
    case 'drop-rules':
      return { ...actions.switchDenyRulesOff(), detail };
  }
}

export const repairsOfFindings = (agent: AgentHealth): Action[] =>
  agent.findings.map((finding) => repairOfFinding(agent, finding));

export const repairsOfLeftovers = ({ leftovers }: AgentHealth): Action[] =>
  leftovers.map((path) => actions.mend({ path, message: leftoverNote(path) }));

export const repairsOfUnreadableFiles = ({ files }: Health): Action[] =>
  files.filter(needsMending).flatMap(({ path, problem }) => (problem ? actions.mend({ path, message: problem }) : []));

export function repairOfExposure({ path, policy, exposedTo }: FileHealth): Action {
  if (exposedTo.some(({ enabled }) => !enabled)) return actions.switchAllOn();
  if (policy === 'unknown') return actions.protectFile(path);
  if (exposedTo.some(({ installed }) => !installed)) return actions.protect();
  return exposedTo.flatMap(repairsOfFindings)[0] ?? actions.switchSafeguardOn('hook');
}

/** What stands between this state and Protected. The most useful comes first. */
export function allRepairs(health: Health): Action[] {
  const enabled = health.agents.filter((agent) => agent.enabled);
  const ofFindings = enabled.flatMap(repairsOfFindings);
  const repairs = [
    ...(health.problem ? [actions.mend(health.problem)] : []),
    ...(health.state === 'off' ? [actions.switchAllOn()] : []),
    // A file that needs mending stands in the way of protecting, and of removing.
    ...ofFindings.filter(({ command }) => command === 'serein.open'),
    ...health.agents.flatMap(repairsOfLeftovers),
    ...(enabled.some(({ installed }) => !installed) ? [actions.protect()] : []),
    ...ofFindings,
    ...exposedFiles(health).slice(0, MOST_FILE_REPAIRS).map(repairOfExposure),
    ...repairsOfUnreadableFiles(health),
    ...safeguardsOff(health).map(actions.switchSafeguardOn),
  ];
  return repairs.filter(({ title }, at) => repairs.findIndex((other) => other.title === title) === at);
}
