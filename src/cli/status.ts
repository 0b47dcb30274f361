import type { Finding } from '../agents/agent';
import { inEnglish } from '../core/message';
import { checkHealth, exposedFiles, type Health, layersOff, type State } from '../install/health';
import { type AgentHealth, inspectSetup } from '../install/inspect';
import {
  agentState,
  copySummary,
  evidenceOf,
  fileState,
  GIT_STATES,
  LAYER_NAMES,
  LAYER_STATES,
  leftoverNote,
  minute,
  WITHOUT_LAYER,
} from '../install/wording';
import type { Machine } from '../platform/machine';
import { relativeTo } from '../platform/paths';
import { LAYERS } from '../policy/policy';
import { AGENT_OPTION, namedAgents } from './agent-option';
import { JSON_OPTION, parse } from './arguments';
import { print, printJson, table } from './output';

export const findingJson = ({ message, ...rest }: Finding): object => ({ ...rest, message: inEnglish(message) });

export const findingLine = ({ message, fix }: Finding): string =>
  `  ! ${inEnglish(message)}${{ protect: ' Run "serein protect".', verify: ' Run "serein verify".' }[fix as string] ?? ''}`;

function agentLines(health: AgentHealth): string[] {
  const { agent, layers, findings, enabled, installed, leftovers } = health;
  const rows = LAYERS.map((layer) => [
    inEnglish(LAYER_NAMES[layer]),
    inEnglish(agent.lacks[layer] ?? LAYER_STATES[layers[layer]]),
  ]);
  return [
    '',
    `${agent.name}: ${[agentState(health), ...evidenceOf(health)].map(inEnglish).join(', ')}`,
    ...(enabled ? table(rows) : []),
    ...findings.map(findingLine),
    ...leftovers.map((path) => `  ! ${inEnglish(leftoverNote(path))} Mend it, then run "serein unprotect".`),
    ...(enabled && !installed && leftovers.length === 0 ? ['  ! Run "serein protect".'] : []),
    ...(enabled ? agent.gaps.map((gap) => `  Limit: ${inEnglish(gap)}`) : []),
  ];
}

const section = (title: string, body: string[]): string[] => (body.length > 0 ? ['', title, ...body] : []);

function lines(health: Health): string[] {
  const { state, problem, agents, files, uncovered, copies } = health;
  const headline: Record<State, string> = {
    protected: 'Protected',
    partial: 'Partly protected',
    off: 'Switched off for every agent. To switch one on, run "serein protect --agent ID".',
    exposed: `Exposed: ${exposedFiles(health).length} env file(s)`,
    attention: 'Needs attention',
    'no-agent': 'No agent found',
  };
  const rows = files.map((file) => [
    relativeTo(file.project, file.path),
    inEnglish(fileState(file, health)),
    [
      file.policy === 'unknown' ? 'Add it to protectedFiles in ~/.serein/policy.json.' : '',
      file.git ? inEnglish(GIT_STATES[file.git]) : '',
    ]
      .join(' ')
      .trim(),
  ]);
  return [
    headline[state],
    ...(problem ? [`  ! ${inEnglish(problem.message)}`] : []),
    ...layersOff(health).map((layer) => `  ! ${inEnglish(WITHOUT_LAYER[layer])}`),
    ...agents.flatMap(agentLines),
    ...(uncovered.length > 0 ? ['', `Found, but not covered by Serein: ${uncovered.join(', ')}`] : []),
    ...section('Env files:', table(rows)),
    ...section(
      'Kept copies ("serein restore" brings a file back):',
      table(
        copies.map((copy) => [minute(copy.time), inEnglish(copySummary(copy, relativeTo(copy.project, copy.path)))]),
      ),
    ),
  ];
}

const json = ({ state, problem, agents, files, uncovered, copies }: Health): object => ({
  state,
  problem: problem && inEnglish(problem.message),
  agents: agents.map(({ agent, site, findings, ...rest }) => ({
    id: agent.id,
    name: agent.name,
    folder: site.folder,
    ...rest,
    findings: findings.map(findingJson),
    channels: agent.channels,
    gaps: agent.gaps.map(inEnglish),
  })),
  uncoveredAgents: uncovered,
  keptCopies: copies,
  files: files.map(({ path, policy, filled, git, exposedTo }) => ({
    path,
    policy,
    filled,
    git,
    exposedTo: exposedTo.map(({ agent }) => agent.id),
  })),
});

export async function status(machine: Machine, args: string[]): Promise<number> {
  const { values } = parse(args, { ...AGENT_OPTION, ...JSON_OPTION });
  const projects = [process.cwd()];
  const setup = await inspectSetup(machine, projects, namedAgents(values.agent));
  const health = await checkHealth(machine, setup, projects);
  if (values.json) printJson(json(health));
  else print(...lines(health));
  return ['protected', 'partial', 'no-agent'].includes(health.state) ? 0 : 1;
}
