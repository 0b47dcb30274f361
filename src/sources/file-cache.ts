// Reads each file again only when it, or the way to judge it, has changed.
import { sameJson } from '../core/json';
import type { Hints } from '../detect/hints';
import type { Role } from './catalogue/source';
import type { StampedFile } from './folder-tree';
import type { SecretFiles } from './secret-files';
import { readSourceFile, type SourceFile } from './source-file';
import { hasSameStamp, type Stamp } from './stamps';

interface Cached {
  readonly stamp: Stamp;
  readonly role: Role;
  readonly hints: Hints;
  readonly file: SourceFile | undefined;
}

const isSameRole = (a: Role, b: Role): boolean =>
  a.source.id === b.source.id && a.contents === b.contents && a.isShared === b.isShared;

/** The project's words and templates can only take secrets away, so they change nothing in a file that has none. */
const holdsUnderHints = ({ hints: former, file }: Cached, hints: Hints): boolean =>
  former === hints || (!file && former.secretNames === hints.secretNames);

const COMPARED_FIELDS = ['source', 'isException', 'isShared', 'mode', 'secrets', 'problem'] as const;

const isSameFile = (a: SourceFile, b: SourceFile): boolean =>
  a.bytes.equals(b.bytes) && COMPARED_FIELDS.every((field) => sameJson(a[field], b[field]));

export class FileCache {
  readonly #cached = new Map<string, Cached>();

  constructor(private readonly files: SecretFiles) {}

  /** A file whose content is unchanged gives the same object. */
  read(path: string, stamp: Stamp, role: Role, hints: Hints): SourceFile | undefined {
    const former = this.#cached.get(path);
    if (former && hasSameStamp(former.stamp, stamp) && isSameRole(former.role, role) && holdsUnderHints(former, hints))
      return former.file;
    const fresh = readSourceFile(path, role, hints, (treatment) =>
      treatment === 'refused' ? !this.files.isProtected(path) : this.files.isException(path),
    );
    const file = fresh && former?.file && isSameFile(fresh, former.file) ? former.file : fresh;
    this.#cached.set(path, { stamp, role, hints, file });
    return file;
  }

  forgetAllBut(paths: ReadonlySet<string>): void {
    for (const path of this.#cached.keys()) if (!paths.has(path)) this.#cached.delete(path);
  }
}

/** Keeps what `compute` makes of a file until the file changes. */
export function cacheByStamp<T>(compute: (path: string) => T): (file: StampedFile) => T {
  const results = new WeakMap<Stamp, T>();
  return ({ path, stamp }) => {
    if (!results.has(stamp)) results.set(stamp, compute(path));
    return results.get(stamp) as T;
  };
}
