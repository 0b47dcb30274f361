// The home, the environment and the system as one value, and where Serein's own files lie in that home.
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

/** Windows ignores the case of variable names, but a copy of `process.env` does not: PATH is `Path` there. */
export function variableOf(env: Machine['env'], name: string): string | undefined {
  if (name in env || process.platform !== 'win32') return env[name];
  return Object.entries(env).find(([key]) => key.toUpperCase() === name.toUpperCase())?.[1];
}

export const statePath = (machine: Machine, ...names: string[]): string => join(machine.home, '.serein', ...names);

export const launcherPath = (machine: Machine): string => statePath(machine, 'bin', 'serein');
