// Paths in core are absolute and use forward slashes on every system: /home/a or C:/Users/a.

const DRIVE = /^[a-z]:(?=[\\/]|$)/i;
const isWindowsPath = (path: string): boolean => DRIVE.test(path) || /^(\\\\|\/\/)[^\\/]/.test(path);

export const withSlashes = (path: string): string => (isWindowsPath(path) ? path.replaceAll('\\', '/') : path);

export function resolvePath(folder: string, path: string): string {
  let typed = path;
  const windows = isWindowsPath(folder);
  // Git Bash writes C:\Users as /c/Users.
  if (windows) typed = path.replaceAll('\\', '/').replace(/^\/([a-z])(?=\/|$)/i, '$1:');
  const absolute = typed.startsWith('/') || (windows && DRIVE.test(typed));
  const whole = absolute ? typed : `${withSlashes(folder)}/${typed}`;
  const root = windows ? (/^([a-z]:|\/(?=\/))/i.exec(whole)?.[0] ?? '') : '';
  const names: string[] = [];
  for (const name of whole.slice(root.length).split('/')) {
    if (name === '..') names.pop();
    else if (name && name !== '.') names.push(name);
  }
  return `${root.toUpperCase()}/${names.join('/')}`;
}

export const expandHome = (path: string, home: string): string => path.replace(/^~(?=[\\/]|$)/, () => home);

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export const parentOf = (path: string): string => resolvePath(path, '..');

export const childOf = (folder: string, name: string): string =>
  folder.endsWith('/') ? folder + name : `${folder}/${name}`;

/** True for the folder itself too. Letter case is ignored, as macOS and Windows ignore it. */
export const isInside = (path: string, folder: string): boolean =>
  childOf(path, '').toLowerCase().startsWith(childOf(folder, '').toLowerCase());

/** The folder, then each of its parents. */
export function ancestorsOf(folder: string): string[] {
  const parent = parentOf(folder);
  return parent === folder ? [folder] : [folder, ...ancestorsOf(parent)];
}

export const relativeTo = (folder: string, path: string): string =>
  isInside(path, folder) ? path.slice(childOf(folder, '').length) || '.' : path;

/** A short name for a path, to use in the name of a file about it. */
export const pathKey = (path: string): string =>
  ([...path].reduce((hash, character) => Math.imul(hash ^ character.charCodeAt(0), 16777619), 0) >>> 0).toString(36);
