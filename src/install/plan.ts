// Works out what to write. Protection, removal, repair and a change of policy are all one plan.
import type { Agent, HandMade, Site } from '../agents/agent';
import { AGENTS } from '../agents/setups';
import { jsonFile, sameJson } from '../core/json';
import { type Message, say, UserError } from '../core/message';
import { attempt, statOf } from '../platform/files';
import { launcherPath, type Machine } from '../platform/machine';
import { DEFAULT_POLICY, type Policy, withAgent } from '../policy/policy';
import { policyPath, readPolicy } from '../policy/policy-file';
import { type Install, type InstallRecord, readRecord } from '../state/record';
import { type Change, stateChange } from './change';
import { planFile, untouchedFile } from './file-plan';
import { planRecord } from './record-plan';
import { runtimeChanges } from './runtime';
import { type Placed, realFile, type Target, targetsOf } from './targets';

/** With nothing in it, a request only refreshes the runtime. */
export interface Request {
  readonly add?: readonly string[];
  readonly remove?: readonly string[];
  /** A new policy, to apply to the agents that are already installed. */
  readonly policy?: Policy;
  readonly replaceHandMade?: boolean;
}

/** A file that was left alone, and why. */
export interface Problem {
  readonly path: string;
  readonly reason: Message;
  readonly line?: number;
}

export interface Plan {
  /** In an order that is safe to stop at any point. */
  readonly changes: readonly Change[];
  readonly problems: readonly Problem[];
  /** Nothing stays installed, so Serein's state goes too. */
  readonly removesState: boolean;
}

export const siteOf = (agent: Agent, machine: Machine, policy: Policy): Site => ({
  machine,
  policy,
  folder: agent.folder(machine),
});

export const handMadeIn = (machine: Machine, ids: readonly string[]): HandMade[] =>
  AGENTS.flatMap((agent) => (ids.includes(agent.id) && agent.handMade?.(siteOf(agent, machine, DEFAULT_POLICY))) || []);

export function problemWith(path: string, error: unknown): Problem {
  if (error instanceof UserError) return { path, reason: error.reason, line: error.line };
  const { code } = error as NodeJS.ErrnoException;
  if (!code) throw error;
  return { path, reason: say('the system answered {0}', code) };
}

export const describeProblem = ({ path, reason }: Problem): Message =>
  say('{0} needs mending first: {1}.', path, reason);

function policyFor(machine: Machine, { add = [], remove, policy }: Request): Policy {
  // A damaged policy must not stand in the way of removal.
  const current = policy ?? (remove ? (attempt(() => readPolicy(machine)) ?? DEFAULT_POLICY) : readPolicy(machine));
  return add.reduce((next, id) => withAgent(next, id, true), current);
}

function installsAfter(machine: Machine, record: InstallRecord, { add = [], remove = [] }: Request): Install[] {
  const kept = record.installs.filter(({ agent }) => !remove.includes(agent));
  const added = AGENTS.filter(({ id }) => add.includes(id))
    .map((agent) => ({ agent: agent.id, folder: agent.folder(machine), since: new Date().toISOString() }))
    .filter(({ agent, folder }) => !kept.some((install) => install.agent === agent && install.folder === folder));
  return [...kept, ...added];
}

export async function makePlan(machine: Machine, bundle: string, request: Request): Promise<Plan> {
  const record = readRecord(machine);
  const policy = policyFor(machine, request);
  const installs = installsAfter(machine, record, request);
  const scope = [
    ...(request.add ?? []),
    ...(request.remove ?? []),
    ...(request.policy ? installs.map(({ agent }) => agent) : []),
  ];

  const placed = AGENTS.flatMap((agent): Placed[] => [
    ...installs
      .filter((install) => install.agent === agent.id)
      .map(({ folder }) => ({ agent, site: { machine, policy, folder }, installed: true })),
    ...(request.remove?.includes(agent.id) ? [{ agent, site: siteOf(agent, machine, policy), installed: false }] : []),
  ]);
  const handMade = request.replaceHandMade ? handMadeIn(machine, request.add ?? []) : [];
  const replacing = ({ real }: Target): HandMade | undefined => handMade.find(({ path }) => realFile(path) === real);

  const problems: Problem[] = [];
  const files = targetsOf(placed, record).map((target) => {
    try {
      return scope.some((id) => target.agents.has(id))
        ? planFile(machine, target, replacing(target))
        : untouchedFile(target);
    } catch (error) {
      problems.push(problemWith(target.path, error));
      return untouchedFile(target);
    }
  });

  const edits = files.flatMap(({ change }) => change ?? []);
  const { claim, settle, isNeeded } = planRecord(machine, record, installs, files);
  const removesState = request.remove !== undefined && !isNeeded && problems.length === 0;
  const writesPolicy =
    request.policy || (request.add && !(statOf(policyPath(machine)) && sameJson(policy, readPolicy(machine))));
  const changes = [
    ...(isNeeded && !request.remove ? await runtimeChanges(machine, bundle) : []),
    ...(writesPolicy ? stateChange(policyPath(machine), jsonFile(policy)) : []),
    ...claim,
    ...files.flatMap(({ backups }) => backups),
    ...edits.filter(({ after }) => after !== null),
    // In reverse, so that a manifest goes before the code that it names.
    ...edits.filter(({ after }) => after === null).reverse(),
    ...files.flatMap(({ cleanup }) => cleanup),
    ...(scope.length > 0 ? settle : []),
    ...(removesState ? stateChange(launcherPath(machine), null) : []),
  ];
  return { changes, problems, removesState };
}
