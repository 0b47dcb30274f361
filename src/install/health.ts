// The one value from which the shield, the warnings and `serein status` are drawn.
import { remembered } from '../core/text';
import { realPath } from '../platform/files';
import type { Machine } from '../platform/machine';
import { ancestorsOf, isInside, resolvePath, withSlashes } from '../platform/paths';
import { LAYERS, type Layer } from '../policy/policy';
import { readRepositoryPolicy } from '../policy/repository-policy';
import { type KeptCopy, keptCopies } from '../state/kept-copies';
import { type EnvFile, findEnvFiles } from './env-files';
import { type AgentHealth, passes, type SettingsProblem, type Setup, settingsProblem } from './inspect';
import { isLink } from './targets';

export interface FileHealth extends EnvFile {
  /** The agents that could read it, as things are really installed. One that is switched off counts only if all are. */
  readonly exposedTo: readonly AgentHealth[];
}

/**
 * - `partial`: all that is switched on works, but the user has switched a layer off.
 * - `attention`: something that is switched on does not work.
 * - `off`: agents were found, and the user has switched them all off.
 */
export type State = 'protected' | 'partial' | 'exposed' | 'attention' | 'off' | 'no-agent';

export interface Health extends Setup {
  readonly state: State;
  readonly files: readonly FileHealth[];
  /** The former versions of these projects' files, oldest first. */
  readonly copies: readonly KeptCopy[];
}

export const layersOff = ({ policy }: Setup): Layer[] => LAYERS.filter((layer) => !policy.layers[layer]);

export const exposedFiles = ({ files }: Health): FileHealth[] => files.filter(({ exposedTo }) => exposedTo.length > 0);

function coverageBy({ agent, site, layers }: AgentHealth): (file: EnvFile) => boolean {
  const rulesFor = remembered((project: string) => agent.denies?.(site, project));
  return ({ path, project, policy }) =>
    policy === 'readable' || (policy === 'protected' && layers.hook === 'on') || (rulesFor(project)?.(path) ?? false);
}

function stateOf(setup: Setup, files: readonly FileHealth[]): State {
  if (setup.problem || setup.agents.some(({ leftovers }) => leftovers.length > 0)) return 'attention';
  const enabled = setup.agents.filter((agent) => agent.enabled);
  if (enabled.length === 0) return setup.agents.length > 0 ? 'off' : 'no-agent';
  const isFirstRun = !enabled.some(({ installed }) => installed);
  // A file that is open only to an agent in need of repair is told as that repair.
  if (files.some(({ exposedTo }) => exposedTo.some((agent) => isFirstRun || passes(agent)))) return 'exposed';
  if (!enabled.every(passes)) return 'attention';
  return layersOff(setup).length > 0 ? 'partial' : 'protected';
}

/** The guard names a project by its repository, which may hold the open folder or lie inside it. */
function copiesIn(machine: Machine, projects: readonly string[]): KeptCopy[] {
  const folders = projects.flatMap((project) => [project, realPath(project)]).map(withSlashes);
  return keptCopies(machine).filter(({ path, project }) =>
    folders.some((folder) => isInside(withSlashes(path), folder) || isInside(folder, withSlashes(project))),
  );
}

function repositoryProblem(projects: readonly string[]): SettingsProblem | undefined {
  const folders = projects.flatMap((project) => ancestorsOf(resolvePath(project, '.')));
  const faulty = folders.map((folder) => readRepositoryPolicy(folder)).find((policy) => policy?.problem);
  return faulty && settingsProblem(faulty.path, faulty.problem);
}

/** Adds what the projects hold to what is known of the agents. */
export async function checkHealth(machine: Machine, setup: Setup, projects: readonly string[]): Promise<Health> {
  const enabled = setup.agents.filter((agent) => agent.enabled);
  const readers = (enabled.length > 0 ? enabled : setup.agents).map((agent) => ({ agent, covers: coverageBy(agent) }));
  const found = await findEnvFiles(machine, setup.policy, projects);
  const targets = new Set(found.flatMap(({ path }) => (isLink(path) ? [] : realPath(path))));
  const files = found.map((file) => ({
    ...file,
    // An entry is asked for once, in the file that a link leads to.
    emptyEntries: isLink(file.path) && targets.has(realPath(file.path)) ? [] : file.emptyEntries,
    exposedTo: readers.filter(({ covers }) => !covers(file)).map(({ agent }) => agent),
  }));
  const problem = setup.problem ?? repositoryProblem(projects);
  return {
    ...setup,
    problem,
    files,
    copies: copiesIn(machine, projects),
    state: stateOf({ ...setup, problem }, files),
  };
}
