// What a search through folders can reach, for the agents' search tools and for grep and its kin.

import { bracesExpanded } from '../core/braces';
import { globToRegExp } from '../core/glob';
import { relativeTo } from '../platform/paths';
import { templatesFor } from '../sources/file-names';
import type { Search } from './call';
import type { Judge } from './judge';
import { compiled, type LineFilter, mayKeep } from './matching';
import { doubtful, joined, mayShow, OPAQUE, transformed, type Value } from './value';
import type { World } from './world';

export interface Scope {
  readonly include: readonly string[];
  readonly exclude: readonly string[];
  readonly skipsHidden?: boolean;
  readonly skipsIgnored?: boolean;
}

/** True if the glob matches the path, or one of the folders on it, as a search's filters are read. */
export function globHits(glob: string, relative: string): boolean {
  const names = relative.split('/');
  const pieces = names.flatMap((_, from) =>
    names.slice(from).map((__, length) => names.slice(from, from + length + 1).join('/')),
  );
  return bracesExpanded(glob.replace(/^\.?\/|\/$/g, '')).some((one) =>
    pieces.some((piece) => globToRegExp(one).test(piece)),
  );
}

/** A template matters too, since it may be copied over the secret file beside it. */
export const withTemplates = (world: World, secretFiles: readonly string[]): string[] => [
  ...secretFiles,
  ...secretFiles.flatMap(templatesFor).filter((path) => world.kindOf(path)),
];

export function filesInScope(judge: Judge, root: string, scope: Scope): string[] {
  const { include, exclude, skipsHidden, skipsIgnored } = scope;
  const inScope = judge.world.secretFilesUnder(root).filter((path) => {
    const relative = relativeTo(root, path);
    const hits = (glob: string): boolean => globHits(glob, relative);
    return (
      !exclude.some(hits) && (include.length > 0 ? include.some(hits) : !(skipsHidden && /(^|\/)\./.test(relative)))
    );
  });
  if (!skipsIgnored || include.length > 0 || inScope.length === 0) return inScope;
  const ignored = (judge.world.git(root, ['check-ignore', '--', ...inScope]) ?? '').split('\n');
  return inScope.filter((path) => !ignored.includes(path));
}

const picksSecrets = (judge: Judge, { secret }: Value, filter: LineFilter | undefined): boolean =>
  secret !== undefined && (!filter || (judge.secretLines(secret)?.some((line) => mayKeep(filter, line)) ?? true));

/** The lines of named inputs that pass a filter. Without `filter`, neighbouring lines are shown too. */
export const filtered = (judge: Judge, input: Value, filter: LineFilter | undefined): Value =>
  picksSecrets(judge, input, filter) ? transformed(input) : doubtful(input);

/** True if a change to the lines that these patterns match leaves every secret of the input as it is. */
export const sparesSecrets = (judge: Judge, input: Value, patterns: LineFilter['patterns']): boolean =>
  !picksSecrets(judge, input, { patterns });

/** The same, for an input that has secrets to keep. */
export const passesSecretsOn = (judge: Judge, input: Value, patterns: LineFilter['patterns']): boolean =>
  Boolean(input.secret && judge.secretLines(input.secret)?.length) && sparesSecrets(judge, input, patterns);

/** A recursive search is ordinary work, so it is only ever doubtful. */
export const searched = (judge: Judge, root: string, scope: Scope, filter: LineFilter | undefined): Value =>
  mayShow(() => filesInScope(judge, root, scope).filter((path) => picksSecrets(judge, judge.read(path), filter)));

export function searchTool(judge: Judge, { paths, pattern, glob, namesOnly }: Search): Value {
  if (namesOnly) return OPAQUE;
  const filter = { patterns: [compiled(pattern, 'extended', true)] };
  const globs = glob ? [glob] : [];
  const scope = {
    include: globs.filter((one) => one[0] !== '!'),
    exclude: globs.filter((one) => one[0] === '!').map((one) => one.slice(1)),
  };
  const roots = (paths.length > 0 ? paths : ['.']).map((path) => judge.path(judge.folder, path));
  return joined(
    roots.map((root) =>
      judge.world.kindOf(root) === 'folder'
        ? searched(judge, root, scope, filter)
        : filtered(judge, judge.read(root), filter),
    ),
  );
}
