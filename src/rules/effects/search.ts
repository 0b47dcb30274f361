// What a search through folders can reach, for the agents' search tools and for grep and its kin.
import ignore from 'ignore';
import { expandBraces } from '../../core/braces';
import { anyGlobToRegExp } from '../../core/glob';
import { ancestorsOf, childOf, isInside, parentOf, relativeTo } from '../../platform/paths';
import type { Search } from '../call';
import { compilePattern, filterLines, type LineFilter, picksSecrets } from './line-filter';
import { fullText } from './secrets';
import type { Trace } from './trace';
import { joinValues, mayShow, secretFrom, UNKNOWN_TEXT, type Value } from './value';

export interface Scope {
  /** With none, every file is in. One that starts with `!` leaves files out. */
  readonly globs: readonly string[];
  readonly skipsHidden?: boolean;
  readonly skipsIgnored?: boolean;
}

/** Globs that leave files out. One for all that a folder holds, at any depth, comes down to the folder's name. */
export const asExclusions = (globs: readonly string[]): string[] =>
  globs.map((glob) => `!${glob.replace(/^\*\/|\/\*$/g, '')}`);

export const isHidden = (relative: string): boolean => /(^|\/)\./.test(relative);

const patternOf = (globs: readonly string[]): RegExp =>
  anyGlobToRegExp(globs.flatMap((glob) => expandBraces(glob.replace(/^\.?\/|\/$/g, ''))));

/** A search's glob may match any stretch of a path: the file's name, a folder on the way, or several names in a row. */
function matchesPartOf(relative: string, pattern: RegExp): boolean {
  const names = relative.split('/');
  const startsMatch = (rest: string[]): boolean =>
    rest.some((_, last) => pattern.test(rest.slice(0, last + 1).join('/')));
  return names.some((_, first) => startsMatch(names.slice(first)));
}

/** A file's text, as the call's earlier commands would leave it. */
function textAfterEffects({ world, effects }: Trace, path: string): string {
  let text = world.text(path) ?? '';
  for (const effect of effects) {
    if (effect.kind !== 'write' || effect.path !== path) continue;
    if (effect.mode === 'append') text += fullText(world, effect.content);
    else if (!effect.isConditional) text = fullText(world, effect.content);
  }
  return text;
}

/** By the .gitignore files above a path, of which the nearest that has a rule for it decides. */
export function isIgnored(trace: Trace, path: string): boolean {
  const folders = ancestorsOf(parentOf(path));
  const top = folders.find((folder) => trace.world.kindOf(childOf(folder, '.git'))) ?? '/';
  for (const folder of folders.filter((one) => isInside(one, top))) {
    const rules = ignore({ allowRelativePaths: true }).add(textAfterEffects(trace, childOf(folder, '.gitignore')));
    const { ignored, unignored } = rules.test(relativeTo(folder, path));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** Those of the files that are in the scope. With none given, the secret files under the root are meant. */
export function filesInScope(trace: Trace, root: string, scope: Scope, files?: readonly string[]): string[] {
  const includedGlobs = scope.globs.filter((glob) => !glob.startsWith('!'));
  const included = patternOf(includedGlobs);
  const excluded = patternOf(scope.globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)));
  return (files ?? trace.world.secretFilesUnder(root)).filter((path) => {
    const relative = relativeTo(root, path);
    if (matchesPartOf(relative, excluded)) return false;
    if (includedGlobs.length > 0) return matchesPartOf(relative, included);
    if (scope.skipsHidden && isHidden(relative)) return false;
    return !(scope.skipsIgnored && isIgnored(trace, path));
  });
}

/** Every file under a folder that holds secrets, protected or only masked. */
export const searchableFiles = (trace: Trace, root: string, scope: Scope): string[] =>
  filesInScope(trace, root, scope, [...trace.world.secretFilesUnder(root), ...trace.world.maskedFilesAt(root)]);

/** A recursive search is ordinary work, so it is only ever doubtful. */
export const searchFolder = (trace: Trace, root: string, scope: Scope, filter: LineFilter | undefined): Value =>
  mayShow(() =>
    searchableFiles(trace, root, scope).filter((path) =>
      picksSecrets(trace.world, secretFrom({ files: [path] }), filter),
    ),
  );

export function followSearch(trace: Trace, { paths, pattern, glob, namesOnly, skipsIgnored }: Search): Value {
  if (namesOnly) return UNKNOWN_TEXT;
  const filter = { patterns: [compilePattern(pattern, 'extended', true)] };
  const outputs = (paths.length > 0 ? paths : ['.']).map((typed) => {
    const path = trace.path(typed);
    return trace.world.kindOf(path) === 'folder'
      ? searchFolder(trace, path, { globs: glob ? [glob] : [], skipsIgnored }, filter)
      : filterLines(trace.world, trace.read(path), filter);
  });
  return joinValues(outputs);
}
