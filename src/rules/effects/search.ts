// What a search through folders can reach, for the agents' search tools and for grep and its kin.
import ignore from 'ignore';
import { expandBraces } from '../../core/braces';
import { globToRegExp } from '../../core/glob';
import { ancestorsOf, childOf, isInside, parentOf, relativeTo } from '../../platform/paths';
import type { Search } from '../call';
import { compile, filterLines, type LineFilter, picksSecrets } from './line-filter';
import { fullText } from './secrets';
import type { Trace } from './trace';
import { join, mayShow, OPAQUE, secretValue, type Value } from './value';

export interface Scope {
  /** With none, every file is in. One that starts with `!` leaves files out. */
  readonly globs: readonly string[];
  readonly skipsHidden?: boolean;
  readonly skipsIgnored?: boolean;
}

/** A glob for all that a folder holds, at any depth, comes down to the folder's name. */
export const excluding = (globs: readonly string[]): string[] =>
  globs.map((glob) => `!${glob.replace(/^\*\/|\/\*$/g, '')}`);

/** True if the glob matches the path, or one of the folders on it, as a search's filters are read. */
function globHits(glob: string, relative: string): boolean {
  const names = relative.split('/');
  const pieces = names.flatMap((_, from) => names.slice(from).map((__, more) => names.slice(from, from + more + 1)));
  const patterns = expandBraces(glob.replace(/^\.?\/|\/$/g, '')).map((one) => globToRegExp(one));
  return patterns.some((pattern) => pieces.some((piece) => pattern.test(piece.join('/'))));
}

/** Reads the .gitignore files above a path, as the call's earlier commands would leave them. */
export function isIgnored({ world, effects }: Trace, path: string): boolean {
  const folders = ancestorsOf(parentOf(path));
  const top = folders.find((folder) => world.kindOf(childOf(folder, '.git'))) ?? '/';
  // The nearest file that has a rule for the path decides.
  for (const folder of folders.filter((one) => isInside(one, top))) {
    const file = childOf(folder, '.gitignore');
    let rules = world.text(file) ?? '';
    for (const effect of effects) {
      if (effect.kind === 'write' && effect.path === file && (effect.mode === 'append' || !effect.isConditional))
        rules = (effect.mode === 'append' ? rules : '') + fullText(world, effect.content);
    }
    const { ignored, unignored } = ignore({ allowRelativePaths: true }).add(rules).test(relativeTo(folder, path));
    if (ignored || unignored) return ignored;
  }
  return false;
}

export function filesInScope(trace: Trace, root: string, scope: Scope, files?: readonly string[]): string[] {
  const included = scope.globs.filter((glob) => glob[0] !== '!');
  const excluded = scope.globs.filter((glob) => glob[0] === '!').map((glob) => glob.slice(1));
  return (files ?? trace.world.secretFilesUnder(root)).filter((path) => {
    const relative = relativeTo(root, path);
    if (excluded.some((glob) => globHits(glob, relative))) return false;
    if (included.length > 0) return included.some((glob) => globHits(glob, relative));
    return !(scope.skipsHidden && /(^|\/)\./.test(relative)) && !(scope.skipsIgnored && isIgnored(trace, path));
  });
}

/** Every file under a folder that holds secrets, protected or only masked. */
export const searchableFiles = (trace: Trace, root: string, scope: Scope): string[] =>
  filesInScope(trace, root, scope, [...trace.world.secretFilesUnder(root), ...trace.world.maskedFilesAt(root)]);

/** A recursive search is ordinary work, so it is only ever doubtful. */
export const searchFolder = (trace: Trace, root: string, scope: Scope, filter: LineFilter | undefined): Value =>
  mayShow(() =>
    searchableFiles(trace, root, scope).filter((path) =>
      picksSecrets(trace.world, secretValue({ files: [path] }), filter),
    ),
  );

export function followSearch(trace: Trace, { paths, pattern, glob, namesOnly, skipsIgnored }: Search): Value {
  if (namesOnly) return OPAQUE;
  const filter = { patterns: [compile(pattern, 'extended', true)] };
  const outputs = (paths.length > 0 ? paths : ['.']).map((typed) => {
    const path = trace.path(typed);
    return trace.world.kindOf(path) === 'folder'
      ? searchFolder(trace, path, { globs: glob ? [glob] : [], skipsIgnored }, filter)
      : filterLines(trace.world, trace.read(path), filter);
  });
  return join(outputs);
}
