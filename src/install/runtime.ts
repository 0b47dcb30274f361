// Copies the code that agents run to a fixed place, since the extension's own folder changes with each update.

import { constants } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { version } from '../../package.json';
import { asText, dig, jsonFile } from '../core/json';
import { looksLikeValue } from '../detect/variable-names';
import { readJson, statOf } from '../platform/files';
import { findProgram } from '../platform/find-program';
import { launcherPath, type Machine, statePath } from '../platform/machine';
import { runProgram } from '../platform/programs';
import { isWindows } from '../platform/system';
import { logPaths, withoutValues } from '../state/activity';
import { type Change, ownFileChange, textOrNull } from './change';
import { posixLauncher, type Runtimes } from './launcher';
import { POWERSHELL_LAUNCHER, windowsLauncher } from './launcher-windows';

export const RUNTIME_FILES = ['hook.cjs', 'guard.cjs', 'cli.cjs', 'launch.cjs', 'THIRD-PARTY-NOTICES.txt'];

export const isRuntimeWhole = (machine: Machine): boolean =>
  RUNTIME_FILES.every((name) => statOf(statePath(machine, 'runtime', name)));

/** A version manager's shim gives another Node in each project, so the real executable is recorded. */
async function findPlainNode(machine: Machine): Promise<string | undefined> {
  if (!machine.editor && !process.versions.electron) return process.execPath;
  const node = findProgram(machine, 'node');
  const script = "Number.parseInt(process.versions.node) >= 20 ? process.execPath : ''";
  const env = { ...machine.env, NODE_OPTIONS: '' };
  const path = node && (await runProgram([node, '-p', script], { cwd: machine.home, env })).stdout.trim();
  return path || undefined;
}

const windowsScriptChanges = (machine: Machine, runtimes: Runtimes): Change[] => [
  ...ownFileChange(`${launcherPath(machine)}.cmd`, windowsLauncher(runtimes)),
  ...ownFileChange(`${launcherPath(machine)}.ps1`, POWERSHELL_LAUNCHER),
];

/** A copy of the home can lose the launcher's mode. Hooks do without it, but the commands that refusals name do not. */
function launcherChange(machine: Machine, after: string): Change[] {
  const path = launcherPath(machine);
  const isRunnable = isWindows(machine) || ((statOf(path)?.mode ?? 0) & constants.S_IXUSR) !== 0;
  return isRunnable ? ownFileChange(path, after) : [{ path, before: textOrNull(path), after, internal: true }];
}

const logCleanings = (machine: Machine): Change[] =>
  logPaths(machine).flatMap((path) => {
    const log = textOrNull(path);
    return log === null ? [] : ownFileChange(path, withoutValues(log, looksLikeValue), log);
  });

/** `bundle` is the folder of the running build. A newer runtime is left as it is. */
export async function runtimeChanges(machine: Machine, bundle: string): Promise<Change[]> {
  const manifestPath = statePath(machine, 'runtime', 'runtime.json');
  const manifest = readJson(manifestPath);
  const isNewer = asText(dig(manifest, 'version')).localeCompare(version, 'en', { numeric: true }) > 0;
  if (isNewer && isRuntimeWhole(machine) && statOf(launcherPath(machine))) return [];
  // A recorded Node that still exists is kept, so that two editors and the CLI do not undo each other.
  const kept = (key: string): string | undefined =>
    statOf(asText(dig(manifest, key))) ? asText(dig(manifest, key)) : undefined;
  const runtimes: Runtimes = {
    node: kept('node') ?? (await findPlainNode(machine)),
    editor: kept('editor') ?? (machine.editor && process.execPath),
  };
  const code = await Promise.all(
    RUNTIME_FILES.map(async (name) =>
      ownFileChange(statePath(machine, 'runtime', name), await readFile(join(bundle, name), 'utf8')),
    ),
  );
  return [
    ...code.flat(),
    ...logCleanings(machine),
    ...ownFileChange(manifestPath, jsonFile({ version, ...runtimes })),
    ...(isWindows(machine) ? windowsScriptChanges(machine, runtimes) : []),
    // Last: its presence tells the registered commands that Serein is installed.
    ...launcherChange(machine, posixLauncher(runtimes)),
  ];
}
