import { homedir } from 'node:os';
import { join } from 'node:path';

/** All that Serein takes from its surroundings. Tests pass a temporary one. */
export interface Machine {
  readonly home: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly platform: NodeJS.Platform;
  /** Set inside the editor, which knows its own extensions. */
  readonly editor?: { readonly appName: string; readonly extensions: readonly string[] };
}

export const thisMachine = (): Machine => ({ home: homedir(), env: process.env, platform: process.platform });

export const statePath = (machine: Machine, ...names: string[]): string => join(machine.home, '.serein', ...names);

export const launcherPath = (machine: Machine): string => statePath(machine, 'bin', 'serein');
