// The one value that the shield, the view and `serein status` all show.
import { statOf } from '../platform/files';
import { LAYERS, type Layer } from '../policy/policy';
import type { KeptCopy } from '../state/kept-copies';
import type { EnvFile } from './env-files';
import type { AgentHealth, Setup } from './inspect';
import type { OtherSources } from './other-sources';

export interface FileHealth extends EnvFile {
  /** The agents that could read it, as things are really installed. One that is switched off counts only if all are. */
  readonly exposedTo: readonly AgentHealth[];
  /** The enabled agents whose deny rules, as really installed, match it. */
  readonly deniedTo: readonly AgentHealth[];
}

/**
 * - `partial`: all that is switched on works, but a safeguard is switched off, or an env file is a named pipe.
 * - `attention`: something that is switched on does not work.
 * - `off`: agents were found, and the user has switched them all off.
 */
export type State = 'protected' | 'partial' | 'exposed' | 'attention' | 'off' | 'no-agent';

export interface Health extends Setup {
  readonly state: State;
  readonly files: readonly FileHealth[];
  readonly sources: OtherSources;
  /** Where a template holds a real value. */
  readonly filledTemplates: readonly { readonly path: string; readonly line: number; readonly variable: string }[];
  /** The former versions of these projects' files, oldest first. */
  readonly copies: readonly KeptCopy[];
}

/** A part of the protection that a setting switches off for every agent. */
export type Safeguard = Layer | 'homeCredentials';

export const safeguardsOff = ({ policy }: Setup): Safeguard[] => [
  ...LAYERS.filter((layer) => !policy.layers[layer]),
  ...(policy.homeCredentials ? [] : (['homeCredentials'] as const)),
];

/** A named pipe is a choice, such as 1Password's mounted `.env`. Any other problem is the user's to mend. */
export const needsMending = ({ path, problem }: EnvFile): boolean => problem !== undefined && !statOf(path)?.isFIFO();

export const exposedFiles = ({ files }: Health): FileHealth[] => files.filter(({ exposedTo }) => exposedTo.length > 0);
