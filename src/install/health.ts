// The one value from which the shield, the warnings and `serein status` are drawn.
import { remembered } from '../core/text';
import type { EnvFile } from './env-files';
import { type AgentHealth, passes, type Setup } from './inspect';

export interface FileHealth extends EnvFile {
  /** The enabled agents that could read it, as things are really installed. */
  readonly exposedTo: readonly AgentHealth[];
}

export interface Health extends Setup {
  readonly state: 'protected' | 'exposed' | 'attention' | 'no-agent';
  readonly files: readonly FileHealth[];
}

function coverage({ agent, site, layers }: AgentHealth): (file: EnvFile) => boolean {
  const rulesFor = remembered((project: string) => agent.denies?.(site, project));
  return ({ path, project, policy }) =>
    policy === 'readable' || (policy === 'protected' && layers.hook === 'on') || (rulesFor(project)?.(path) ?? false);
}

function stateOf(enabled: readonly AgentHealth[], files: readonly FileHealth[]): Health['state'] {
  if (enabled.length === 0) return 'no-agent';
  const isFirstRun = !enabled.some(({ installed }) => installed);
  // A file that is open only to an agent in need of repair is told as that repair.
  if (files.some(({ exposedTo }) => exposedTo.some((agent) => isFirstRun || passes(agent)))) return 'exposed';
  return enabled.every(passes) ? 'protected' : 'attention';
}

export function healthOf(setup: Setup, envFiles: readonly EnvFile[]): Health {
  const enabled = setup.agents.filter((agent) => agent.enabled);
  const coverages = enabled.map((agent) => ({ agent, covers: coverage(agent) }));
  const files = envFiles.map((file) => ({
    ...file,
    exposedTo: coverages.filter(({ covers }) => !covers(file)).map(({ agent }) => agent),
  }));
  return { ...setup, files, state: setup.problem ? 'attention' : stateOf(enabled, files) };
}

export const exposedFiles = ({ files }: Health): FileHealth[] => files.filter(({ exposedTo }) => exposedTo.length > 0);
