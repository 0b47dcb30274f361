// Finds programs by PATH alone. Left to itself, Windows would try the project's folder first.
import { delimiter, isAbsolute, join, resolve } from 'node:path';
import { statOf } from './files';
import { type Machine, variableOf } from './machine';
import { isMacOS } from './system';

type Surroundings = Pick<Machine, 'env'>;

/** What Windows can start. PATHEXT also lists scripts such as `.js`, which it would hand to another program. */
const WINDOWS_ENDINGS = '.com;.exe;.bat;.cmd';

/** Until Apple's developer tools are installed, /usr/bin/git is a stub that opens an install dialog. */
const APPLE_GIT_STUB = '/usr/bin/git';
const APPLE_DEVELOPER_FOLDERS = [
  '/var/db/xcode_select_link',
  '/Library/Developer/CommandLineTools',
  '/Applications/Xcode.app/Contents/Developer',
];

const isAppleStub = (path: string): boolean =>
  isMacOS(process) &&
  path === APPLE_GIT_STUB &&
  !APPLE_DEVELOPER_FOLDERS.some((folder) => statOf(folder + APPLE_GIT_STUB));

/** The first of the paths that can be started, with its ending on Windows. */
function firstExecutable(paths: readonly string[]): string | undefined {
  // Loaded here, since most runs start no program. Given a bare name, it would try the current folder on Windows.
  const which = require('which') as typeof import('which');
  for (const path of paths) {
    const found = which.sync(path, { nothrow: true, pathExt: WINDOWS_ENDINGS });
    if (found) return found;
  }
  return undefined;
}

/** Windows allows double quotes around a folder. */
const foldersOnPath = (env: Machine['env']): string[] =>
  (variableOf(env, 'PATH') ?? '').split(delimiter).map((folder) => folder.replace(/^"(.*)"$/, '$1'));

/** A program for Serein's own use. A relative folder on PATH would let a project supply it, so those are passed over. */
export function findProgram({ env }: Surroundings, name: string): string | undefined {
  if (isAbsolute(name)) return firstExecutable([name]);
  const candidates = foldersOnPath(env)
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, name));
  return firstExecutable(candidates.filter((path) => !isAppleStub(path)));
}

/** The program that a shell in `folder` would start for a word that the user typed, such as `gradle` or `.\mvnw`. */
export function findTypedProgram({ env }: Surroundings, word: string, folder: string): string | undefined {
  const parents = /[\\/]/.test(word) ? ['.'] : foldersOnPath(env).filter(Boolean);
  return firstExecutable(parents.map((parent) => resolve(folder, parent, word)));
}

/** Git for Windows' bash: where an agent's variable says, or beside git. The `bash` on PATH may be that of WSL. */
export function findGitBash({ env }: Surroundings, variable: string): string | undefined {
  const named = variableOf(env, variable);
  const git = findProgram({ env }, 'git');
  const besideGit = git && join(git, '..', '..', 'bin', 'bash.exe');
  return [named, besideGit].find((path) => path && statOf(path)?.isFile());
}
