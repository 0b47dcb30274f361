// Reads each file again only when it, or the way to judge it, has changed.
import { sameJson } from '../core/json';
import type { Hints } from '../detect/hints';
import type { Role } from './catalogue/source';
import type { SecretFiles } from './secret-files';
import { readSourceFile, type SourceFile } from './source-file';

interface Cached {
  readonly stamp: string;
  readonly role: Role;
  readonly hints: Hints;
  readonly file: SourceFile | undefined;
}

const isSameRole = (a: Role, b: Role): boolean =>
  a.source.id === b.source.id && a.contents === b.contents && a.isShared === b.isShared;

/** The project's words and templates can only take secrets away, so they change nothing in a file that has none. */
const judgesAlike = ({ hints: former, file }: Cached, hints: Hints): boolean =>
  former === hints || (!file && former.secretNames === hints.secretNames);

const isSameFile = (a: SourceFile, b: SourceFile): boolean =>
  a.bytes.equals(b.bytes) &&
  (['source', 'isException', 'isShared', 'mode', 'secrets', 'problem'] as const).every((key) =>
    sameJson(a[key], b[key]),
  );

export class FileCache {
  readonly #cached = new Map<string, Cached>();

  constructor(private readonly files: SecretFiles) {}

  has(path: string): boolean {
    return this.#cached.has(path);
  }

  /** A file whose content is unchanged gives the same object. */
  read(path: string, stamp: string, role: Role, hints: Hints): SourceFile | undefined {
    const former = this.#cached.get(path);
    if (former?.stamp === stamp && isSameRole(former.role, role) && judgesAlike(former, hints)) return former.file;
    const fresh = readSourceFile(path, role, hints, (one) => this.#isException(one));
    const file = fresh && former?.file && isSameFile(fresh, former.file) ? former.file : fresh;
    this.#cached.set(path, { stamp, role, hints, file });
    return file;
  }

  #isException({ path, treatment }: Pick<SourceFile, 'path' | 'treatment'>): boolean {
    return treatment === 'refused' ? !this.files.isProtected(path) : this.files.isException(path);
  }

  forgetAllBut(paths: { has(path: string): boolean }): void {
    for (const path of this.#cached.keys()) if (!paths.has(path)) this.#cached.delete(path);
  }
}

/** Keeps what `compute` makes of a file for as long as the file's stamp stays. */
export function perStamp<T>(compute: (path: string) => T): (file: { path: string; stamp: string }) => T {
  const results = new WeakMap<object, { stamp: string; result: T }>();
  return (file) => {
    let known = results.get(file);
    if (known?.stamp !== file.stamp) {
      known = { stamp: file.stamp, result: compute(file.path) };
      results.set(file, known);
    }
    return known.result;
  };
}
