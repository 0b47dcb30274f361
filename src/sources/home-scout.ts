// Follows the catalogue's globs down from the home, one folder at a time.
import type { Dirent } from 'node:fs';
import { delimiter } from 'node:path';
import { expandBraces } from '../core/braces';
import { memoize, once, unique } from '../core/text';
import { isFolder } from '../platform/files';
import { type Machine, variableOf } from '../platform/machine';
import { baseName, childOf, isInside, parentOf, relativeTo, resolvePath } from '../platform/paths';
import { bySystem } from '../platform/system';
import { HOME_SOURCES } from './catalogue/home';
import {
  BULKY_HOME_FOLDERS,
  GENERATED_FOLDERS,
  isCodeName,
  mayHoldSettings,
  UNWALKED_FOLDERS,
} from './catalogue/places';
import { globsWithRoles, type Role } from './catalogue/source';
import { isTemplateName, originalName } from './file-names';
import { matchesName } from './name-globs';
import type { PickedFile, PickedFolder, Scout } from './scout';
import type { SecretFiles } from './secret-files';

/** What is left of a glob on the way to its files: plain names first, and then a glob. Both are empty at the file. */
interface Route {
  readonly names: readonly string[];
  readonly glob: string;
  readonly role: Role;
}

/** Where the routes lead from one folder. */
interface Branches {
  /** By the name in lower case. */
  readonly byName: Map<string, Route[]>;
  readonly byPattern: { readonly pattern: string; readonly onward: Route }[];
}

/** With more entries than this, a tool's folder holds its data rather than its settings. */
const MOST_ENTRIES = 80;
/** `~`, `%config`, `$NAME` or the folder of an absolute glob, and then the rest. */
const START_AND_REST = /^(~|[%$]\w+|\/.*(?=\/))\/?(.*)$/;
const ABSOLUTE_PATH = /^([\\/]|[a-z]:)/i;
/** `~/Library/Application Support` and `~/AppData/Roaming`. */
const APPS_FOLDER = /\/(Library|AppData)\/[^/]+$/;
/** Desktop apps name their folders with capitals, unlike command-line tools. */
const DESKTOP_APP = /^([A-Z]|com\.apple\.)/;

/** The folders or files that the start of a glob stands for. Some are relative to the home. */
function placesOf(start: string, machine: Machine): string[] {
  const pathsIn = (variable: string): string[] =>
    (variableOf(machine.env, variable) ?? '').split(delimiter).filter((path) => ABSOLUTE_PATH.test(path));
  if (start === '~') return ['.'];
  if (start.startsWith('/')) return [start];
  if (start.startsWith('$')) return pathsIn(start.slice(1));
  const kind = start === '%config' ? 'config' : 'data';
  const native = bySystem(machine, {
    linux: [],
    macOS: ['Library/Application Support', 'Library/Preferences'],
    // Tools built on xdg-portable, such as Wrangler, use `xdg.config` and `xdg.data`.
    windows: [...pathsIn('APPDATA').flatMap((path) => [path, `${path}/xdg.${kind}`]), ...pathsIn('LOCALAPPDATA')],
  });
  return kind === 'config'
    ? ['.config', ...pathsIn('XDG_CONFIG_HOME'), ...native]
    : ['.local/share', '.local/state', ...pathsIn('XDG_DATA_HOME'), ...native];
}

/** The routes from the home, and from each folder outside it that a variable or a glob points to. */
function routesByRoot(machine: Machine): Map<string, Route[]> {
  const home = resolvePath(machine.home, '.');
  const startingPoints = memoize((start: string, isFile: boolean) =>
    unique(placesOf(start, machine).map((path) => resolvePath(home, path))).map((place) => {
      if (place === home) return { root: home, names: [] };
      if (isInside(place, home)) return { root: home, names: relativeTo(home, place).split('/') };
      return isFile ? { root: parentOf(place), names: [baseName(place)] } : { root: place, names: [] };
    }),
  );
  const routes = new Map<string, Route[]>();
  for (const { glob: whole, role } of globsWithRoles(HOME_SOURCES)) {
    const [, start = '', glob = ''] = START_AND_REST.exec(whole) ?? [];
    for (const { root, names } of startingPoints(start, glob === '')) {
      if (!routes.has(root)) routes.set(root, []);
      routes.get(root)?.push({ names, glob, role });
    }
  }
  return routes;
}

/** Braces are expanded only in the folder that they speak of, since most of the catalogue's folders do not exist. */
function branchesOf(routes: readonly Route[]): Branches {
  const branches: Branches = { byName: new Map(), byPattern: [] };
  const addByName = (name: string, onward: Route): void => {
    const key = name.toLowerCase();
    branches.byName.set(key, [...(branches.byName.get(key) ?? []), onward]);
  };
  for (const { names, glob, role } of routes) {
    if (names[0] !== undefined) {
      addByName(names[0], { names: names.slice(1), glob, role });
      continue;
    }
    for (const one of /^[^/]*\{/.test(glob) ? expandBraces(glob) : [glob]) {
      const [step = ''] = one.split('/', 1);
      const onward = { names, glob: one.slice(step.length + 1), role };
      if (/[*?]/.test(step)) branches.byPattern.push({ pattern: step, onward });
      else addByName(step, onward);
    }
  }
  return branches;
}

const hasArrived = ({ names, glob }: Route): boolean => names.length === 0 && glob === '';

/** True for the routes that stand for no tool in particular. */
const isGuess = ({ role }: Route): boolean => role.contents === 'unknown';

function isWorthGuessing(folder: string, name: string): boolean {
  // macOS asks the user before a program may list the folder of another app.
  if (APPS_FOLDER.test(folder) && DESKTOP_APP.test(name)) return false;
  const lowerCase = name.toLowerCase();
  return ![BULKY_HOME_FOLDERS, GENERATED_FOLDERS, UNWALKED_FOLDERS].some((names) => names.has(lowerCase));
}

function pickFile(path: string, entry: Dirent, route: Route, files: SecretFiles): PickedFile | undefined {
  const isLink = entry.isSymbolicLink();
  const source = files.sourceOf(path, []);
  if (source)
    return { path, isLink, role: { source: { ...source, scope: 'home' }, contents: 'variables', isShared: true } };
  if (!isGuess(route)) return { path, isLink, role: route.role };
  const name = originalName(entry.name);
  const isLikely = mayHoldSettings(name) && !isTemplateName(name) && !isCodeName(name);
  return isLikely ? { path, isLink, role: route.role, isOptional: true } : undefined;
}

/** `mayBeCrowded` is true for a folder such as `~/.config`, which is searched however full it is. */
function scoutAlong(routes: readonly Route[], files: SecretFiles, mayBeCrowded: boolean): Scout {
  const branches = once(() => branchesOf(routes));
  return (folder, entries) => {
    const { byName, byPattern } = branches();
    const holdsData = !mayBeCrowded && entries.length > MOST_ENTRIES;
    const patterns = holdsData ? byPattern.filter(({ onward }) => !isGuess(onward)) : byPattern;
    const picks: { files: PickedFile[]; folders: PickedFolder[] } = { files: [], folders: [] };
    for (const entry of entries) {
      const name = entry.isDirectory() ? entry.name : originalName(entry.name);
      const named = byName.get(name.toLowerCase()) ?? [];
      const matched = patterns.filter(({ pattern }) => matchesName(pattern, name)).map(({ onward }) => onward);
      if (named.length + matched.length === 0) continue;

      const path = childOf(folder, entry.name);
      const isLink = entry.isSymbolicLink();
      if (entry.isDirectory() || (isLink && isFolder(path))) {
        const allowed = isWorthGuessing(folder, name) ? matched : matched.filter((route) => !isGuess(route));
        const onward = [...named, ...allowed].filter((route) => !hasArrived(route));
        if (onward.length === 0) continue;
        const isOptional = named.length === 0 && onward.every(isGuess);
        picks.folders.push({ path, isLink, isOptional, scout: scoutAlong(onward, files, named.some(isGuess)) });
      } else {
        const route = [...named, ...matched].find(hasArrived);
        const file = route && pickFile(path, entry, route, files);
        if (file) picks.files.push(file);
      }
    }
    return picks;
  };
}

export const homeScouts = (machine: Machine, files: SecretFiles): { root: string; scout: Scout }[] =>
  Array.from(routesByRoot(machine), ([root, routes]) => ({ root, scout: scoutAlong(routes, files, true) }));
