// `serein status`: the Health value, as text or JSON.
import type { Finding } from '../agents/agent';
import { inEnglish, type Message } from '../core/message';
import { exposedFiles, type FileHealth, type Health, type State, safeguardsOff } from '../install/health';
import { type AgentHealth, inspectSetup } from '../install/inspect';
import type { SourceKind } from '../install/other-sources';
import {
  agentState,
  copySummary,
  evidenceOf,
  fileCount,
  fileState,
  GIT_STATES,
  layerState,
  leftoverNote,
  minute,
  SAFEGUARD_NAMES,
  sourcesState,
  templateWarning,
  WITHOUT_SAFEGUARD,
} from '../install/wording';
import type { Machine } from '../platform/machine';
import { relativeTo } from '../platform/paths';
import { LAYERS } from '../policy/policy';
import { checkHealth } from '../proof/check-health';
import { namedAgents } from './agent-option';
import { print, printJson, table } from './output';
import { sereinCommand } from './own-name';
import { workingFolder } from './working-folder';

export interface CheckOptions {
  readonly agent?: string[];
  readonly json?: boolean;
}

const alert = (text: string): string => `  ! ${text}`;
const section = (title: string, body: string[]): string[] => (body.length > 0 ? ['', title, ...body] : []);
const labelOf = ({ label }: SourceKind): string => (typeof label === 'string' ? label : inEnglish(label));

export const findingJson = ({ message, ...rest }: Finding): object => ({ ...rest, message: inEnglish(message) });

/** `serein` is what the reader types to start Serein. */
export const findingLine = ({ message, fix }: Finding, serein: string): string =>
  alert(inEnglish(message) + (fix === 'protect' || fix === 'verify' ? ` Run "${serein} ${fix}".` : ''));

/** `wasNamed`: by --agent. Such an agent may not be on this machine, and `protect` alone would then pass it over. */
function agentLines(health: AgentHealth, serein: string, wasNamed: boolean): string[] {
  const { agent, findings, enabled, installed, leftovers } = health;
  const protectCommand = `${serein} protect${wasNamed ? ` --agent ${agent.id}` : ''}`;
  const rows = LAYERS.map((layer) =>
    [SAFEGUARD_NAMES[layer], agent.lacks[layer] ?? layerState(health, layer)].map(inEnglish),
  );
  return [
    '',
    `${agent.name}: ${[agentState(health), ...evidenceOf(health)].map(inEnglish).join(', ')}`,
    ...(enabled && leftovers.length === 0 ? table(rows) : []),
    ...findings.map((finding) => findingLine(finding, serein)),
    ...leftovers.map((path) => alert(`${inEnglish(leftoverNote(path))} Mend it, then run "${serein} unprotect".`)),
    ...(enabled && !installed && leftovers.length === 0 ? [alert(`Run "${protectCommand}".`)] : []),
    ...(enabled ? agent.gaps.map((gap) => `  Limit: ${inEnglish(gap)}`) : []),
  ];
}

function fileRow(file: FileHealth, health: Health): string[] {
  const notes = [
    file.problem && inEnglish(file.problem),
    file.policy === 'unknown' && 'Add it to protectedFiles in .serein.json or ~/.serein/policy.json.',
    file.git && inEnglish(GIT_STATES[file.git]),
  ];
  return [relativeTo(file.project, file.path), inEnglish(fileState(file, health)), notes.filter(Boolean).join(' ')];
}

function sourceRows({ sources }: Health): string[][] {
  const places = { project: 'This project', home: 'Home folder' };
  return Object.entries(places).flatMap(([scope, place]) => {
    const kinds = sources.kinds.filter((kind) => kind.scope === scope);
    const count = kinds.reduce((sum, { paths }) => sum + paths.length, 0);
    const byKind = kinds.map((kind) => `${labelOf(kind)} (${kind.paths.length})`).join(', ');
    return count > 0 ? [[place, inEnglish(fileCount(count)), byKind]] : [];
  });
}

function statusLines(health: Health, folder: string, serein: string, wereNamed: boolean): string[] {
  const { state, problem, agents, files, uncovered, copies, sources, filledTemplates } = health;
  const headline: Record<State, string> = {
    protected: 'Protected',
    partial: 'Partly protected',
    exposed: `Exposed: ${inEnglish(fileCount(exposedFiles(health).length))}`,
    attention: 'Needs attention',
    off: `Switched off for every agent. To switch one on, run "${serein} protect --agent ID".`,
    'no-agent': `No agent found. To protect one all the same, run "${serein} protect --agent ID".`,
  };
  const atLine = (path: string, line: number, warning: Message): string =>
    alert(`${relativeTo(folder, path)}:${line}: ${inEnglish(warning)}`);
  return [
    headline[state],
    ...(problem ? [alert(inEnglish(problem.message))] : []),
    ...safeguardsOff(health).map((safeguard) => alert(inEnglish(WITHOUT_SAFEGUARD[safeguard]))),
    ...agents.flatMap((agent) => agentLines(agent, serein, wereNamed)),
    ...(uncovered.length > 0 ? ['', `Found, but not covered by Serein: ${uncovered.join(', ')}`] : []),
    ...section('Env files:', [
      ...table(files.map((file) => fileRow(file, health))),
      ...filledTemplates.map(({ path, line, variable }) => atLine(path, line, templateWarning(variable))),
    ]),
    ...section(`Other secrets (${inEnglish(sourcesState(health))}):`, [
      ...table(sourceRows(health)),
      ...sources.tracked.map(({ path, line }) => atLine(path, line, GIT_STATES.tracked)),
    ]),
    ...section(
      `Kept copies ("${serein} restore" brings a file back):`,
      table(copies.map((copy) => [minute(copy.time), inEnglish(copySummary(copy, relativeTo(folder, copy.path)))])),
    ),
  ];
}

const statusJson = ({
  state,
  problem,
  agents,
  files,
  uncovered,
  sources,
  filledTemplates,
  copies,
}: Health): object => ({
  state,
  problem: problem && inEnglish(problem.message),
  agents: agents.map(({ agent, config, findings, ...rest }) => ({
    id: agent.id,
    name: agent.name,
    folder: config.folder,
    ...rest,
    findings: findings.map(findingJson),
    channels: agent.channels,
    gaps: agent.gaps.map(inEnglish),
  })),
  uncoveredAgents: uncovered,
  files: files.map((file) => ({
    path: file.path,
    policy: file.policy,
    filled: file.filled,
    git: file.git,
    problem: file.problem && inEnglish(file.problem),
    exposedTo: file.exposedTo.map(({ agent }) => agent.id),
  })),
  sources: sources.kinds.map((kind) => ({ kind: labelOf(kind), scope: kind.scope, paths: kind.paths })),
  trackedSources: sources.tracked,
  filledTemplates,
  keptCopies: copies,
});

export async function status(machine: Machine, options: CheckOptions): Promise<number> {
  const folder = workingFolder();
  const setup = await inspectSetup(machine, [workingFolder()], namedAgents(options.agent));
  const health = await checkHealth(machine, setup, [folder]);
  if (options.json) printJson(statusJson(health));
  else print(...statusLines(health, folder, sereinCommand(machine), options.agent !== undefined));
  return ['protected', 'partial', 'no-agent'].includes(health.state) ? 0 : 1;
}
