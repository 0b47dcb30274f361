// The secrets that live outside env files, by count and kind.
import type { Message } from '../core/message';
import type { Machine } from '../platform/machine';
import { isInside } from '../platform/paths';
import { lineOfSecret } from '../sources/source-file';
import { ownFiles, type View } from '../sources/sources';
import { gitStates } from './git-states';

export interface SourceKind {
  readonly label: string | Message;
  readonly scope: 'project' | 'home';
  readonly paths: readonly string[];
}

export interface OtherSources {
  readonly kinds: readonly SourceKind[];
  /** The files among them that git tracks with a real secret inside. No other one is worth a warning. */
  readonly tracked: readonly { readonly path: string; readonly line: number }[];
}

/** `isLeftOut` is true for the files that the report lists elsewhere. */
export async function otherSourcesIn(
  machine: Machine,
  views: readonly View[],
  isLeftOut: (path: string) => boolean,
): Promise<OtherSources> {
  const all = views.flatMap((view) => [
    ...ownFiles(view),
    ...view.files.filter(({ source }) => source.scope === 'home'),
  ]);
  const files = [...new Map(all.map((file) => [file.path, file])).values()].filter(
    ({ path, secrets }) => secrets.length > 0 && !isLeftOut(path),
  );
  const kinds = new Map<string, SourceKind>();
  for (const { path, source } of files) {
    const scope = source.scope === 'home' ? 'home' : 'project';
    const key = `${scope} ${source.id}`;
    kinds.set(key, { label: source.label, scope, paths: [...(kinds.get(key)?.paths ?? []), path] });
  }

  // Committed settings often hold a password for development, which is not worth a warning.
  const withRealSecret = files.flatMap((file) => {
    const secret = file.secrets.find(({ kind }) => kind === 'random');
    const isInProject = file.source.scope === 'project' && views.some(({ root }) => isInside(file.path, root));
    return secret && isInProject ? { path: file.path, line: lineOfSecret(file, secret) ?? 1 } : [];
  });
  const git = await gitStates(
    machine,
    withRealSecret.map(({ path }) => path),
  );
  return { kinds: [...kinds.values()], tracked: withRealSecret.filter(({ path }) => git.get(path) === 'tracked') };
}
