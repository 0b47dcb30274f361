// The values in the copies that undo keeps. They are no longer in their files, and may still be in a log.

import type { Hints } from '../detect/hints';
import type { Secret } from '../detect/secret';
import { attempt } from '../platform/files';
import { childOf, resolvePath } from '../platform/paths';
import { bytesOf, type KeptCopy, keptCopies, undoFolder } from '../state/kept-copies';
import { IGNORED_FILES } from './catalogue/project';
import type { Role } from './catalogue/source';
import type { Context } from './context';
import { projectRoleOf } from './file-names';
import { FolderTree } from './folder-tree';
import type { Pace } from './pace';
import type { Scout } from './scout';
import { readBytes } from './source-file';

const pickEverything: Scout = (folder, entries) => ({
  files: entries.filter((entry) => entry.isFile()).map(({ name }) => ({ path: childOf(folder, name) })),
  folders: entries
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => ({ path: childOf(folder, name), scout: pickEverything })),
});

export class KeptSecrets {
  readonly #tree: FolderTree;
  #version = -1;
  #byCopy = new Map<string, readonly Secret[]>();
  /** The same list for as long as the same copies are kept. */
  secrets: readonly Secret[] = [];

  constructor(
    private readonly context: Context,
    private readonly hints: Hints,
  ) {
    const folder = resolvePath(undoFolder(context.machine), '.');
    this.#tree = new FolderTree(folder, pickEverything, { optionalFolders: 0, optionalFiles: 0 });
  }

  async refresh(pace: Pace): Promise<void> {
    await this.#tree.refresh(pace);
    if (this.#version === this.#tree.version) return;
    this.#version = this.#tree.version;
    const copies = keptCopies(this.context.machine);
    if (copies.length === this.#byCopy.size && copies.every(({ id }) => this.#byCopy.has(id))) return;
    this.#byCopy = new Map(copies.map((copy) => [copy.id, this.#byCopy.get(copy.id) ?? this.#secretsOf(copy)]));
    this.secrets = [...this.#byCopy.values()].flat();
  }

  close(): void {
    this.#tree.close();
  }

  #secretsOf(copy: KeptCopy): readonly Secret[] {
    const { machine, files } = this.context;
    const bytes = attempt(() => bytesOf(machine, copy));
    if (!bytes || files.isException(copy.path)) return [];
    const source = files.sourceOf(copy.path);
    // A copy may be another project's, whose defaults are ordinary words here.
    const role: Role = source
      ? { source, contents: 'variables', isShared: true }
      : (projectRoleOf(copy.path) ?? { source: IGNORED_FILES, contents: 'settings' });
    return readBytes(copy.path, bytes, role, this.hints).secrets;
  }
}
