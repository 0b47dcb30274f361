// Follows the catalogue's globs down from the home, one folder at a time.
import { delimiter } from 'node:path';
import { expandBraces } from '../core/braces';
import { anyGlobToRegExp, escapeGlob, isGlob, unescapeGlob } from '../core/glob';
import { memoize, unique } from '../core/text';
import { isFolder } from '../platform/files';
import { type Machine, variableOf } from '../platform/machine';
import { childOf, isInside, resolvePath } from '../platform/paths';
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
import type { Candidate, Scout, Subfolder } from './folder-tree';
import type { SecretFiles } from './secret-files';

/** The names still to match on the way to a file. */
interface Route {
  readonly steps: readonly string[];
  readonly role: Role;
}

/** With more entries than this, a tool's folder holds its data rather than its settings. */
const MOST_ENTRIES = 80;

const stepPattern = memoize((step: string) => anyGlobToRegExp([step]));

/** The folders or files that the start of a glob stands for. */
function placesOf(start: string, { home, env, platform }: Machine): string[] {
  const inVariable = (name: string): string[] =>
    (variableOf(env, name) ?? '').split(delimiter).filter((path) => /^([\\/]|[a-z]:)/i.test(path));
  if (start.startsWith('$')) return inVariable(start.slice(1));
  if (!start.startsWith('%')) return [start === '~' ? home : '/'];
  const native = [
    ...(platform === 'darwin' ? ['Library/Application Support', 'Library/Preferences'] : []),
    ...(platform === 'win32' ? [...inVariable('APPDATA'), ...inVariable('LOCALAPPDATA')] : []),
  ];
  return start === '%config'
    ? ['.config', ...inVariable('XDG_CONFIG_HOME'), ...native]
    : ['.local/share', '.local/state', ...inVariable('XDG_DATA_HOME'), ...native];
}

/** The routes from the home, and from each folder outside it that a variable or a glob points to. */
function routesByRoot(machine: Machine): Map<string, Route[]> {
  const home = resolvePath(machine.home, '.');
  const startsOf = memoize((start: string) => unique(placesOf(start, machine).map((path) => resolvePath(home, path))));
  const routes = new Map<string, Route[]>([[home, []]]);
  for (const { glob, role } of globsWithRoles(HOME_SOURCES)) {
    const [start = '', ...rest] = glob.split('/');
    for (const place of startsOf(start)) {
      for (const tail of expandBraces(rest.join('/'))) {
        const steps = [...escapeGlob(place).split('/'), ...tail.split('/')].filter((step, at) => step || at === 0);
        const firstGlob = steps.findIndex(isGlob);
        const depth =
          isInside(place, home) && home !== '/' ? home.split('/').length : firstGlob < 0 ? steps.length - 1 : firstGlob;
        const root = resolvePath(`${unescapeGlob(steps.slice(0, depth).join('/'))}/`, '.');
        if (!routes.has(root)) routes.set(root, []);
        if (depth < steps.length) routes.get(root)?.push({ steps: steps.slice(depth), role });
      }
    }
  }
  return routes;
}

const isGuess = ({ role }: Route): boolean => role.contents === 'unknown';

/** macOS asks the user before a program may list the folders of its own apps, whose names have capitals. */
function isWorthGuessing(folder: string, name: string): boolean {
  const lowerCase = name.toLowerCase();
  if (/\/(Library|AppData)\/[^/]+$/.test(folder) && /^([A-Z]|com\.apple\.)/.test(name)) return false;
  return ![BULKY_HOME_FOLDERS, GENERATED_FOLDERS, UNWALKED_FOLDERS].some((names) => names.has(lowerCase));
}

function scoutOf(routes: readonly Route[], files: SecretFiles, isCrowdExpected: boolean): Scout {
  return (folder, entries) => {
    const isCrowded = !isCrowdExpected && entries.length > MOST_ENTRIES;
    const wildcards = routes.filter((route) => isGlob(route.steps[0] ?? '') && !(isCrowded && isGuess(route)));
    const byName = new Map<string, Route[]>();
    for (const route of routes.filter(({ steps }) => !isGlob(steps[0] ?? ''))) {
      const name = unescapeGlob(route.steps[0] ?? '').toLowerCase();
      byName.set(name, [...(byName.get(name) ?? []), route]);
    }
    const candidates: Candidate[] = [];
    const folders: Subfolder[] = [];
    for (const entry of entries) {
      const [path, isLink] = [childOf(folder, entry.name), entry.isSymbolicLink()];
      const name = entry.isDirectory() ? entry.name : originalName(entry.name);
      const named = byName.get(name.toLowerCase()) ?? [];
      const matched = wildcards.filter(({ steps: [step = ''] }) => step === '*' || stepPattern(step).test(name));
      if (named.length + matched.length === 0) continue;
      if (entry.isDirectory() || (isLink && isFolder(path))) {
        const allowed = isWorthGuessing(folder, name) ? matched : matched.filter((route) => !isGuess(route));
        const onward = [...named, ...allowed].flatMap(({ steps, role }) =>
          steps.length > 1 ? { steps: steps.slice(1), role } : [],
        );
        const scout = scoutOf(onward, files, named.some(isGuess));
        if (onward.length > 0)
          folders.push({ path, isLink, scout, isOptional: named.length === 0 && onward.every(isGuess) });
        continue;
      }
      const route = [...named, ...matched].find(({ steps }) => steps.length === 1);
      if (!route) continue;
      const source = files.sourceOf(path, []);
      const isUnlikely = !mayHoldSettings(name) || isTemplateName(name) || isCodeName(name);
      if (source)
        candidates.push({
          path,
          isLink,
          role: { source: { ...source, scope: 'home' }, contents: 'variables', isShared: true },
        });
      else if (!(isGuess(route) && isUnlikely))
        candidates.push({ path, isLink, role: route.role, isOptional: isGuess(route) });
    }
    return { files: candidates, folders };
  };
}

export const homeScouts = (machine: Machine, files: SecretFiles): { root: string; scout: Scout }[] =>
  Array.from(routesByRoot(machine), ([root, routes]) => ({ root, scout: scoutOf(routes, files, true) }));
