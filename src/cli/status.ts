import type { Finding } from '../agents/agent';
import { inEnglish } from '../core/message';
import { findEnvFiles } from '../install/env-files';
import { exposedFiles, type Health, healthOf } from '../install/health';
import { type AgentHealth, inspectSetup } from '../install/inspect';
import { agentState, evidenceOf, fileState, GIT_STATES, LAYER_NAMES, LAYER_STATES } from '../install/wording';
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
  const { agent, layers, findings, enabled, installed } = health;
  const rows = LAYERS.map((layer) => [
    inEnglish(LAYER_NAMES[layer]),
    inEnglish(agent.lacks[layer] ?? LAYER_STATES[layers[layer]]),
  ]);
  return [
    '',
    `${agent.name}: ${[agentState(health), ...evidenceOf(health)].map(inEnglish).join(', ')}`,
    ...(enabled ? table(rows) : []),
    ...findings.map(findingLine),
    ...(enabled && !installed ? ['  ! Run "serein protect".'] : []),
    ...(enabled ? agent.gaps.map((gap) => `  Limit: ${inEnglish(gap)}`) : []),
  ];
}

function lines(health: Health): string[] {
  const { state, problem, agents, files, uncovered } = health;
  const headline = {
    protected: 'Protected',
    exposed: `Exposed: ${exposedFiles(health).length} env file(s)`,
    attention: 'Needs attention',
    'no-agent': 'No agent found',
  };
  const rows = files.map((file) => [
    relativeTo(file.project, file.path),
    agents.length > 0 ? inEnglish(fileState(file)) : '',
    [
      file.policy === 'unknown' ? 'Add it to protectedFiles in ~/.serein/policy.json.' : '',
      file.git ? inEnglish(GIT_STATES[file.git]) : '',
    ]
      .join(' ')
      .trim(),
  ]);
  return [
    headline[state],
    ...(problem ? [`  ! ${inEnglish(problem)}`] : []),
    ...agents.flatMap(agentLines),
    ...(uncovered.length > 0 ? ['', `Found, but not covered by Serein: ${uncovered.join(', ')}`] : []),
    ...(rows.length > 0 ? ['', 'Env files:', ...table(rows)] : []),
  ];
}

const json = ({ state, problem, agents, files, uncovered }: Health): object => ({
  state,
  problem: problem && inEnglish(problem),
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
  const health = healthOf(setup, await findEnvFiles(machine, setup.policy, projects));
  if (values.json) printJson(json(health));
  else print(...lines(health));
  return health.state === 'protected' || health.state === 'no-agent' ? 0 : 1;
}
