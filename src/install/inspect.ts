// The static check: what is really installed in each agent, and whether it works.
import { setImmediate as yieldThread } from 'node:timers/promises';
import type { Agent, AgentConfig, Finding, Part } from '../agents/agent';
import { asUsedOn, isFound, UNCOVERED_AGENTS } from '../agents/find';
import { AGENTS } from '../agents/setups';
import { asList, asText, canonicalJson, dig } from '../core/json';
import { type Message, say, UserError } from '../core/message';
import { unique } from '../core/text';
import { parseStrict } from '../edits/json';
import { withBlock } from '../edits/markdown';
import { readJson } from '../platform/files';
import { findProgram } from '../platform/find-program';
import { launcherPath, type Machine, statePath } from '../platform/machine';
import { DEFAULT_POLICY, HOOK_LAYERS, isAgentOn, LAYERS, type Layer, type Policy } from '../policy/policy';
import { misspeltKeyIn, policyPath, readPolicy } from '../policy/policy-file';
import { lastSeen } from '../state/activity';
import { unlessPassed } from '../state/passed-checks';
import { type InstallRecord, readRecord } from '../state/record';
import { exactText } from './change';
import { whenUnlocked } from './lock';
import { configOf, describeProblem, problemWith, unfinishedRemovals } from './plan';
import { currentProof, type Proof } from './proofs';
import { isRuntimeWhole, RUNTIME_FILES } from './runtime';
import { isWanted, partsOf } from './targets';

/** `lacking`: the agent has no such layer. `missing`: Serein is not installed in the agent. */
export type LayerState = 'on' | 'off' | 'lacking' | 'missing' | 'broken';

export interface AgentHealth {
  readonly agent: Agent;
  readonly config: AgentConfig;
  readonly enabled: boolean;
  readonly installed: boolean;
  readonly layers: Readonly<Record<Layer, LayerState>>;
  readonly findings: readonly Finding[];
  /** The files that a removal could not take Serein's entries out of. */
  readonly leftovers: readonly string[];
  readonly lastSeen?: Date;
  /** The last live check. It is stale once the agent has been updated. */
  readonly proof?: Proof & { readonly stale: boolean };
}

export interface SettingsProblem {
  readonly message: Message;
  readonly path: string;
  readonly line?: number;
}

export const settingsProblem = (path: string, error: UserError | undefined): SettingsProblem | undefined =>
  error && { message: error.reason, path, line: error.line };

export interface Setup {
  readonly policy: Policy;
  readonly agents: readonly AgentHealth[];
  /** The names of agents found that Serein has no adapter for. */
  readonly uncovered: readonly string[];
  /** Serein's own state cannot be read, or holds a mistake. */
  readonly problem?: SettingsProblem;
}

function isInPlace(part: Part, text: string | null): boolean {
  if (text === null) return false;
  if (part.kind === 'file') return text.replaceAll('\r\n', '\n') === part.content;
  if (part.kind !== 'entries') return withBlock(text, part.content) === text;
  if (!text.trim()) return false;
  const items = new Set(asList(dig(parseStrict(text), ...part.at)).map(canonicalJson));
  return part.values.every((value) => items.has(canonicalJson(value)));
}

/** The faults in the agent's files. A part that is missing is one only where Serein is installed. */
function partFindings(agent: Agent, config: AgentConfig, installed: boolean): Finding[] {
  const wanted = partsOf(agent, config).filter((part) => isWanted(part, config));
  return unique(wanted.map(({ path }) => path)).flatMap((path): Finding[] => {
    const parts = wanted.filter((part) => part.path === path);
    const layersOf = (chosen: Part[]): Layer[] => unique(chosen.flatMap(({ layers }) => layers));
    try {
      const text = exactText(path);
      if (text?.trim()) parts.find((part) => part.kind === 'entries')?.validate(text);
      const lost = parts.filter((part) => !isInPlace(part, text));
      const message = say("Serein's entries in {0} are missing or changed.", path);
      return lost.length > 0 && installed ? [{ layers: layersOf(lost), message, fix: 'protect', path }] : [];
    } catch (error) {
      const problem = problemWith(path, error);
      return [{ layers: layersOf(parts), message: describeProblem(problem), fix: 'edit', path, line: problem.line }];
    }
  });
}

async function selfTest(agent: Agent, config: AgentConfig): Promise<Finding[]> {
  const { hook, masking } = config.policy.layers;
  if (!hook && !masking) return [];
  // One call is enough, since `ask` tells a refusal by a rule from that of a hook which could not run.
  const answer = await agent.ask(config, 'printenv');
  if (isRuntimeWhole(config.machine) && answer === (hook ? 'refused' : 'allowed')) return [];
  const message = say(
    'The installed hook does not work: its runtime in ~/.serein is missing or damaged, or it finds no Node.',
  );
  return [{ layers: HOOK_LAYERS, message, fix: 'protect' }];
}

const runtimePaths = (machine: Machine): string[] => [
  launcherPath(machine),
  `${launcherPath(machine)}.cmd`,
  ...[...RUNTIME_FILES, 'runtime.json'].map((name) => statePath(machine, 'runtime', name)),
];

/** The runtime, the policy, and each Node that the launcher could pick. */
function selfTestInputs(machine: Machine): string[] {
  const manifest = readJson(statePath(machine, 'runtime', 'runtime.json'));
  const nodes = [asText(dig(manifest, 'node')), asText(dig(manifest, 'editor')), findProgram(machine, 'node') ?? ''];
  return [...runtimePaths(machine), policyPath(machine), ...nodes];
}

async function installedAgentFindings(
  agent: Agent,
  config: AgentConfig,
  projects: readonly string[],
): Promise<Finding[]> {
  const parts = partFindings(agent, config, true);
  await yieldThread();
  const isHookInPlace = !parts.some(({ layers }) => layers.includes('hook'));
  const hookCheck = {
    id: `${agent.id}-hook`,
    reads: selfTestInputs(config.machine),
    run: () => selfTest(agent, config),
  };
  const others = await Promise.all([
    isHookInPlace ? unlessPassed(config.machine, hookCheck) : [],
    agent.check(config, projects),
  ]);
  const { layers } = config.policy;
  const stopsReads = layers.hook || (layers.denyRules && !agent.lacks.denyRules);
  const nothingStops: Finding = {
    layers: [],
    fix: 'settings',
    message: say('The settings leave nothing on that stops this agent from reading secrets.'),
  };
  return [
    ...[...parts, ...others.flat()].filter((finding) => finding.layers.some((layer) => layers[layer])),
    ...(stopsReads ? [] : [nothingStops]),
  ];
}

/** The record keeps a file until Serein's entries are out of it. */
function leftoversOf({ id }: Agent, record: InstallRecord): string[] {
  if (!unfinishedRemovals(record).includes(id)) return [];
  return Object.keys(record.files).filter((path) => record.files[path]?.agents.includes(id));
}

async function inspectAgent(
  agent: Agent,
  config: AgentConfig,
  record: InstallRecord,
  projects: readonly string[],
): Promise<AgentHealth> {
  const enabled = isAgentOn(config.policy, agent.id);
  const installed = record.installs.some((install) => install.agent === agent.id && install.folder === config.folder);
  const active = enabled && installed;
  const [found, proof] = active
    ? await Promise.all([installedAgentFindings(agent, config, projects), currentProof(agent, config.machine)])
    : [enabled ? partFindings(agent, config, false) : []];
  const leaked: Finding = { layers: [], fix: 'verify', message: say('The last live check failed.') };
  const findings = [...found, ...(proof && !proof.passed && !proof.stale ? [leaked] : [])];
  const stateOf = (layer: Layer): LayerState => {
    if (agent.lacks[layer]) return 'lacking';
    if (!enabled || !config.policy.layers[layer]) return 'off';
    if (!installed) return 'missing';
    return findings.some(({ layers }) => layers.includes(layer)) ? 'broken' : 'on';
  };
  const layers = Object.fromEntries(LAYERS.map((layer) => [layer, stateOf(layer)])) as Record<Layer, LayerState>;
  const leftovers = leftoversOf(agent, record);
  return {
    agent,
    config,
    enabled,
    installed,
    layers,
    findings,
    leftovers,
    proof,
    lastSeen: lastSeen(config.machine, agent.id),
  };
}

/** The agents found, and those that Serein was installed in by name. */
export function agentsInUse(machine: Machine): Agent[] {
  const { installs } = readRecord(machine);
  return AGENTS.filter((agent) => isFound(agent, machine) || installs.some((install) => install.agent === agent.id));
}

export async function inspectSetup(
  machine: Machine,
  projects: readonly string[],
  only?: readonly Agent[],
): Promise<Setup> {
  await whenUnlocked(machine);
  const uncovered = UNCOVERED_AGENTS.filter((agent) => isFound(agent, machine)).map(({ name }) => name);
  try {
    const policy = readPolicy(machine);
    const record = readRecord(machine);
    const agents: Promise<AgentHealth>[] = [];
    for (const agent of only ?? agentsInUse(machine)) {
      // Starting a process holds the thread, which the editor's extensions share.
      await yieldThread();
      agents.push(inspectAgent(asUsedOn(agent, machine), configOf(agent, machine, policy), record, projects));
    }
    const problem = settingsProblem(policyPath(machine), misspeltKeyIn(machine));
    return { policy, uncovered, agents: await Promise.all(agents), problem };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { policy: DEFAULT_POLICY, uncovered, agents: [], problem: settingsProblem(policyPath(machine), error) };
  }
}

/** Whether Serein is installed in the agent, and the static check found nothing. */
export const passes = ({ installed, findings }: AgentHealth): boolean => installed && findings.length === 0;

/** Every file whose change can change the result. */
export const watchedFiles = (machine: Machine, { agents }: Setup, projects: readonly string[]): string[] =>
  unique([
    policyPath(machine),
    ...['installed.json', 'proofs.json'].map((name) => statePath(machine, name)),
    ...runtimePaths(machine),
    ...agents.flatMap(({ agent, config }) => [
      ...partsOf(agent, config).map(({ path }) => path),
      ...agent.watched(config, projects),
    ]),
  ]);
