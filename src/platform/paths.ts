// The one path type, and all that is done with it. Nothing here touches the disk or asks which system this is,
// so a Windows path gives the same answers on Linux.

/**
 * An absolute path with forward slashes and a capital drive letter: `/home/a`, `C:/Users/a` or `//server/share`.
 * Its names are spelled as they came, so it can be opened on any system. Two of them can therefore name one file:
 * compare with `isSamePath` or `isInside`. Every function here also takes the system's own spelling.
 */
export type Path = string;

/** `C:` in `C:\Users`, but not in `c:file`. */
const DRIVE = /^[a-z]:(?=[\\/]|$)/i;
/** `\\server\share` or `//server/share`. */
const NETWORK_ROOT = /^(\\\\|\/\/)[^\\/]/;
/** What lifts Windows' limit on length, as in `\\?\C:\Users`. */
const LONG_PATH_PREFIX = /^\/\/\?\/(?=[a-z]:)/i;
/** Git Bash writes `C:\Users` as `/c/Users`. */
const GIT_BASH_DRIVE = /^\/([a-z])(?=\/|$)/i;

const isWindowsPath = (path: string): boolean => DRIVE.test(path) || NETWORK_ROOT.test(path);

/** Makes a Path of what the system, an agent or the editor gives. Outside Windows, a backslash is part of a name. */
export function withSlashes(path: string): Path {
  if (!isWindowsPath(path)) return path;
  return path
    .replaceAll('\\', '/')
    .replace(LONG_PATH_PREFIX, '')
    .replace(DRIVE, (drive) => drive.toUpperCase());
}

/** Makes a Path of what was typed in a folder, with `.` and `..` worked out. It follows no links. */
export function resolvePath(folder: string, path: string): Path {
  const onWindows = isWindowsPath(folder);
  const typed = onWindows ? withSlashes(path.replaceAll('\\', '/').replace(GIT_BASH_DRIVE, '$1:')) : path;
  const isAbsolute = typed.startsWith('/') || (onWindows && DRIVE.test(typed));
  const whole = isAbsolute ? typed : `${withSlashes(folder)}/${typed}`;
  const root = onWindows ? rootOf(whole) : '';
  const names: string[] = [];
  for (const name of whole.slice(root.length).split('/')) {
    if (name === '..') names.pop();
    else if (name && name !== '.') names.push(name);
  }
  return `${root}/${names.join('/')}`;
}

/** What stands before the slash of the first name: the drive, or a network path's extra slash. */
const rootOf = (path: Path): string => DRIVE.exec(path)?.[0] ?? (path.startsWith('//') ? '/' : '');

export const expandHome = (path: string, home: string): string => path.replace(/^~(?=[\\/]|$)/, () => home);

export function baseName(path: string): string {
  const slashed = withSlashes(path);
  return slashed.slice(slashed.lastIndexOf('/') + 1);
}

export const parentOf = (path: string): Path => resolvePath(path, '..');

export function childOf(folder: string, name: string): Path {
  const slashed = withSlashes(folder);
  return slashed.endsWith('/') ? slashed + name : `${slashed}/${name}`;
}

/** The folder, then each of its parents. */
export function ancestorsOf(folder: string): Path[] {
  const [own, parent] = [withSlashes(folder), parentOf(folder)];
  return parent === own ? [own] : [own, ...ancestorsOf(parent)];
}

const BEYOND_ASCII = /[^\0-\x7f]/;

/**
 * The same text for every spelling of a path. macOS and Windows ignore letter case, and macOS also whether an accent
 * is a character of its own. Linux can mount such a disk, so both are ignored everywhere.
 */
function comparable(path: string): string {
  const lowerCase = childOf(path, '').toLowerCase();
  return BEYOND_ASCII.test(lowerCase) ? lowerCase.normalize('NFC') : lowerCase;
}

export const isSamePath = (one: string, other: string): boolean => comparable(one) === comparable(other);

/** True for the folder itself too. */
export const isInside = (path: string, folder: string): boolean => comparable(path).startsWith(comparable(folder));

/** The path from the folder on, or the whole path where it lies outside. */
export function relativeTo(folder: string, path: string): string {
  const [start, whole] = [childOf(folder, ''), withSlashes(path)];
  if (whole.startsWith(start)) return whole.slice(start.length) || '.';
  if (!isInside(whole, start)) return whole;
  // Another spelling of the folder can have another length, so its names are counted.
  const depth = start.split('/').length - 1;
  return whole.split('/').slice(depth).join('/') || '.';
}

const FNV_PRIME = 16777619;

/** A short hash of a path, for the name of a file about it. Stored backups bear these names, so it must not change. */
export function pathKey(path: string): string {
  let hash = 0;
  for (const character of path) hash = Math.imul(hash ^ character.charCodeAt(0), FNV_PRIME);
  return (hash >>> 0).toString(36);
}
