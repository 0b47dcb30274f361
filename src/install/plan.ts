// Works out what to write. Protection, removal, repair and a change of policy are all one plan.
import type { Agent, AgentConfig, HandMade } from '../agents/agent';
import { AGENTS } from '../agents/setups';
import { jsonFile, sameJson } from '../core/json';
import { type Message, say, UserError } from '../core/message';
import { unique } from '../core/text';
import { attempt, statOf } from '../platform/files';
import { launcherPath, type Machine } from '../platform/machine';
import { DEFAULT_POLICY, type Policy, withAgent } from '../policy/policy';
import { policyPath, readPolicy } from '../policy/policy-file';
import { keptCopies } from '../state/kept-copies';
import { type Install, type InstallRecord, readRecord } from '../state/record';
import { type Change, ownFileChange } from './change';
import { type HandMadeStep, planFile, untouchedFile } from './file-plan';
import { planRecord } from './record-plan';
import { runtimeChanges } from './runtime';
import { type ConfiguredAgent, realFile, type Target, targetsOf } from './targets';
import { agentsToUpgrade } from './upgrade';

/** With nothing in it, a request only brings what is installed up to this version. */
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
  /** How many former versions of secret files outlive that. */
  readonly keptCopies: number;
}

export const configOf = (agent: Agent, machine: Machine, policy: Policy): AgentConfig => ({
  machine,
  policy,
  folder: agent.folder(machine),
});

/** The rules, hooks and instructions that the user wrote in these agents for the same purpose as Serein's. */
export function handMadeIn(machine: Machine, ids: readonly string[]): HandMade[] {
  const agents = AGENTS.filter(({ id }) => ids.includes(id));
  return agents.flatMap((agent) => agent.findHandMade?.(configOf(agent, machine, DEFAULT_POLICY)) ?? []);
}

/** Throws the error again unless it is the user's to mend, or the system's. */
export function problemWith(path: string, error: unknown): Problem {
  if (error instanceof UserError) return { path, reason: error.reason, line: error.line };
  const { code } = error as NodeJS.ErrnoException;
  if (!code) throw error;
  return { path, reason: say('the system answered {0}', code) };
}

export const describeProblem = ({ path, reason }: Problem): Message =>
  say('{0} needs mending first: {1}.', path, reason);

export const describeKeptCopies = (count: number): Message =>
  say(
    'Former versions of your secret files stay in ~/.serein/undo ({0} in all), as they may be the only ones. Bring them back from the Serein view, or copy the file "content" of each folder to the path in its about.json. Then delete the folder.',
    count,
  );

/** The agents whose removal left a broken file behind. Removing them again finishes the job. */
export const unfinishedRemovals = ({ installs, files }: InstallRecord): string[] =>
  unique(Object.values(files).flatMap(({ agents }) => agents)).filter(
    (id) => !installs.some(({ agent }) => agent === id),
  );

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

/** Each agent with each folder in which its parts should be, or may be left after a removal. */
function configuredAgents(
  machine: Machine,
  policy: Policy,
  record: InstallRecord,
  request: Request,
): ConfiguredAgent[] {
  const installs = installsAfter(machine, record, request);
  return AGENTS.flatMap((agent) => {
    const foldersIn = (list: readonly Install[]): string[] =>
      list.filter((install) => install.agent === agent.id).map(({ folder }) => folder);
    const isRemoved = request.remove?.includes(agent.id);
    const left = isRemoved ? unique([agent.folder(machine), ...foldersIn(record.installs)]) : [];
    return [
      ...foldersIn(installs).map((folder) => ({ agent, config: { machine, policy, folder }, installed: true })),
      ...left.map((folder) => ({ agent, config: { machine, policy, folder }, installed: false })),
    ];
  });
}

/** `bundle` is the folder of the running build. */
export async function makePlan(machine: Machine, bundle: string, request: Request): Promise<Plan> {
  const record = readRecord(machine);
  const policy = policyFor(machine, request);
  const installs = installsAfter(machine, record, request);
  const runtime = request.remove ? [] : await runtimeChanges(machine, bundle);
  const agentsInScope = [
    ...agentsToUpgrade(record, runtime),
    ...(request.add ?? []),
    ...(request.remove ?? []),
    ...(request.policy ? installs.map(({ agent }) => agent) : []),
  ];

  const configs = configuredAgents(machine, policy, record, request);
  const handMade = request.replaceHandMade ? handMadeIn(machine, request.add ?? []) : [];
  // A set-up stays replaced while a layer or the agent is merely switched off.
  const givesBack = !configs.some(({ agent, installed }) => installed && agent.findHandMade);
  const handMadeStep = ({ real }: Target): HandMadeStep => ({
    takeOut: handMade.find(({ path }) => realFile(path) === real),
    givesBack,
  });

  const problems: Problem[] = [];
  const files = targetsOf(configs, record).map((target) => {
    try {
      return agentsInScope.some((id) => target.agents.has(id))
        ? planFile(machine, target, handMadeStep(target))
        : untouchedFile(target);
    } catch (error) {
      problems.push(problemWith(target.path, error));
      return untouchedFile(target);
    }
  });

  const edits = files.flatMap(({ change }) => change ?? []);
  const { claim, settle, isNeeded } = planRecord(machine, record, installs, files);
  const removesState = request.remove !== undefined && !isNeeded && problems.length === 0;
  const isPolicySaved = (): boolean => !!statOf(policyPath(machine)) && sameJson(policy, readPolicy(machine));
  const writesPolicy = request.policy || (request.add && !isPolicySaved());
  const changes = [
    ...(isNeeded ? runtime : []),
    ...(writesPolicy ? ownFileChange(policyPath(machine), jsonFile(policy)) : []),
    ...claim,
    ...files.flatMap(({ backups }) => backups),
    ...edits.filter(({ after }) => after !== null),
    // In reverse, so that a manifest goes before the code that it names.
    ...edits.filter(({ after }) => after === null).reverse(),
    ...(agentsInScope.length > 0 ? settle : []),
    ...files.flatMap(({ cleanup }) => cleanup),
    ...(removesState ? ownFileChange(launcherPath(machine), null) : []),
  ];
  return { changes, problems, removesState, keptCopies: removesState ? keptCopies(machine).length : 0 };
}
