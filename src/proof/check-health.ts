// Works out the Health value, from the agents' set-up and from what the projects hold.
import { memoize } from '../core/text';
import { type EnvFile, findEnvFiles } from '../install/env-files';
import { type FileHealth, type Health, needsMending, type State, safeguardsOff } from '../install/health';
import { type AgentHealth, passes, type SettingsProblem, type Setup, settingsProblem } from '../install/inspect';
import { otherSourcesIn } from '../install/other-sources';
import { isLink } from '../install/targets';
import { realPath } from '../platform/files';
import type { Machine } from '../platform/machine';
import { isInside, resolvePath } from '../platform/paths';
import { SecretFiles } from '../sources/secret-files';
import { type View, viewWithoutExceptions } from '../sources/sources';
import { type KeptCopy, keptCopies } from '../state/kept-copies';
import { checkTemplates } from './check';

function stateOf(setup: Setup, files: readonly FileHealth[]): State {
  if (setup.problem || setup.agents.some(({ leftovers }) => leftovers.length > 0)) return 'attention';
  const enabled = setup.agents.filter((agent) => agent.enabled);
  if (enabled.length === 0) return setup.agents.length > 0 ? 'off' : 'no-agent';
  const isFirstRun = !enabled.some(({ installed }) => installed);
  // Where a file is open only to an agent that needs repair, the repair is what the user should hear of.
  if (files.some(({ exposedTo }) => exposedTo.some((agent) => isFirstRun || passes(agent)))) return 'exposed';
  if (!enabled.every(passes) || files.some(needsMending)) return 'attention';
  return safeguardsOff(setup).length > 0 || files.some(({ problem }) => problem) ? 'partial' : 'protected';
}

/** The guard names a project by its repository, which may hold the open folder or lie inside it. */
function copiesIn(machine: Machine, projects: readonly string[]): KeptCopy[] {
  const folders = projects.flatMap((project) => [project, realPath(project)]);
  return keptCopies(machine).filter(({ path, project }) =>
    folders.some((folder) => isInside(path, folder) || isInside(folder, project)),
  );
}

function repositoryProblem(secretFiles: SecretFiles, folders: readonly string[]): SettingsProblem | undefined {
  const faulty = folders.flatMap((folder) => secretFiles.teamRulesFor(folder)).find(({ problem }) => problem);
  return faulty && settingsProblem(faulty.path, faulty.problem);
}

/** Adds to each file which agents could read it, and which are denied it by their own rules. */
function withExposure(found: readonly EnvFile[], { agents }: Setup): FileHealth[] {
  const enabled = agents.filter((agent) => agent.enabled);
  const readers = (enabled.length > 0 ? enabled : agents).map((health) => ({
    health,
    rulesFor: memoize((project: string) => health.agent.denies?.(health.config, project)),
  }));
  const linkTargets = new Set(found.flatMap(({ path }) => (isLink(path) ? [] : realPath(path))));
  return found.map((file) => {
    const { path, project, policy } = file;
    const deniedTo = readers
      .filter(({ health, rulesFor }) => health.enabled && rulesFor(project)?.(path))
      .map(({ health }) => health);
    const isGuarded = (health: AgentHealth): boolean => policy === 'protected' && health.layers.hook === 'on';
    const isExposedTo = (health: AgentHealth): boolean =>
      policy !== 'readable' && !isGuarded(health) && !deniedTo.includes(health);
    return {
      ...file,
      // An entry is asked for once, in the file that a link leads to.
      emptyEntries: isLink(path) && linkTargets.has(realPath(path)) ? [] : file.emptyEntries,
      problem: policy === 'readable' ? undefined : file.problem,
      exposedTo: readers.map(({ health }) => health).filter(isExposedTo),
      deniedTo,
    };
  });
}

/** Adds what the projects hold to what is known of the agents. */
export async function checkHealth(machine: Machine, setup: Setup, projects: readonly string[]): Promise<Health> {
  const { policy, agents } = setup;
  // The home's credentials are read only once the user has agreed to protection.
  const homeCredentials = policy.homeCredentials && agents.some(({ installed }) => installed);
  const views = new Map<string, View>();
  for (const folder of projects.map((project) => resolvePath(project, '.')))
    views.set(folder, await viewWithoutExceptions(machine, { ...policy, homeCredentials }, folder));

  const secretFiles = new SecretFiles(machine, policy);
  const files = withExposure(await findEnvFiles(machine, policy, views), setup);
  const paths = new Set(files.map(({ path }) => path));
  const problem = setup.problem ?? repositoryProblem(secretFiles, [...views.keys()]);
  return {
    ...setup,
    problem,
    files,
    sources: await otherSourcesIn(
      machine,
      [...views.values()],
      (path) => paths.has(path) || secretFiles.isException(path),
    ),
    filledTemplates: [...views.values()].flatMap((view) => checkTemplates(view)),
    copies: copiesIn(machine, projects),
    state: stateOf({ ...setup, problem }, files),
  };
}
