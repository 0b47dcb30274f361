// What differs between Linux, macOS and Windows, for the code that has to know.
import { join } from 'node:path';
import { type Machine, variableOf } from './machine';

type System = Pick<Machine, 'platform'>;

export const isWindows = ({ platform }: System): boolean => platform === 'win32';

/** The value for this system. Other kinds of Unix count as Linux. */
export const bySystem = <T>(system: System, values: Record<'windows' | 'macOS' | 'linux', T>): T =>
  isWindows(system) ? values.windows : system.platform === 'darwin' ? values.macOS : values.linux;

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
