// The questions that other code asks about the system. Only this folder knows Node's names for the systems.
import { join } from 'node:path';
import { type Machine, variableOf } from './machine';

/** A Machine, or `process` for the system that Serein runs on. */
type System = Pick<Machine, 'platform'>;

export const isWindows = ({ platform }: System): boolean => platform === 'win32';
export const isMacOS = ({ platform }: System): boolean => platform === 'darwin';
export const isLinux = ({ platform }: System): boolean => platform === 'linux';

/** The value for this system. Other kinds of Unix get that of Linux. */
export function bySystem<T>(system: System, values: Record<'windows' | 'macOS' | 'linux', T>): T {
  if (isWindows(system)) return values.windows;
  return isMacOS(system) ? values.macOS : values.linux;
}

/** The language of the system's own shell. */
export const systemDialect = (system: System): 'posix' | 'powershell' => (isWindows(system) ? 'powershell' : 'posix');

/** The words that run a command line in that shell. */
export const inSystemShell = (system: System, command: string): string[] =>
  isWindows(system) ? ['powershell', '-NoProfile', '-Command', command] : ['/bin/sh', '-c', command];

export const executableName = (system: System, name: string): string => (isWindows(system) ? `${name}.exe` : name);

/** Where desktop programs keep their settings. */
export const applicationsFolder = (machine: Machine): string =>
  bySystem(machine, {
    windows: variableOf(machine.env, 'APPDATA') || join(machine.home, 'AppData', 'Roaming'),
    macOS: join(machine.home, 'Library/Application Support'),
    linux: machine.env.XDG_CONFIG_HOME || join(machine.home, '.config'),
  });
