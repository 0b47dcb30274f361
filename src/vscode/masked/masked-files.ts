// Reads and saves env files through their masks. The editor gets each file in its own encoding.
import { readFileSync } from 'node:fs';
import { say, UserError } from '../../core/message';
import { encode, saveEnvFile } from '../../env-files/setting';
import { attempt, encodingOf, statOf } from '../../platform/files';
import type { Machine } from '../../platform/machine';
import { baseName } from '../../platform/paths';
import { decodingProblem } from '../../sources/decoding';
import { keepFormerFile } from '../keep-former-file';
import type { FileVersion, MaskBook } from './mask-book';
import { hintsFor, opensMasked } from './scope';

const LARGEST_FILE = 256 * 1024;

/** A byte that is not valid would be saved as another, so such a file is refused. */
function decode(path: string, bytes: Buffer): string {
  const problem = decodingProblem(baseName(path), bytes);
  if (problem) throw new UserError(problem);
  return new TextDecoder(encodingOf(bytes), { fatal: true, ignoreBOM: true }).decode(bytes);
}

/** A file that does not exist counts as empty. */
function readVersion(machine: Machine, path: string): FileVersion & { bytes: Buffer } {
  const stats = statOf(path);
  if (stats && (!stats.isFile() || stats.size > LARGEST_FILE))
    throw new UserError(say('{0} is not a regular file of up to 256 KB, so it cannot be masked.', path));
  const bytes = stats ? readFileSync(path) : Buffer.alloc(0);
  const stamp = `${stats?.mtimeMs} ${stats?.size}`;
  return { path, bytes, stamp, text: decode(path, bytes), hints: hintsFor(machine, path) };
}

export class MaskedFiles {
  /** These stay usable when masking is switched off under unsaved text. */
  readonly #opened = new Set<string>();

  constructor(
    private readonly machine: Machine,
    readonly book: MaskBook,
  ) {}

  read(path: string): Buffer {
    const file = this.#readAllowed(path);
    return encode(this.book.hide(file), encodingOf(file.bytes));
  }

  /** An editor's text with its typed values masked too, provided that the file holds exactly that text. */
  maskIfSaved(path: string, edited: string): string | undefined {
    const file = this.#readAllowed(path);
    const withoutBom = (text: string): string => text.replace(/^\uFEFF/, '');
    const isSaved = attempt(() => this.book.reveal(edited)) === withoutBom(file.text);
    return isSaved ? withoutBom(this.book.hide(file)) : undefined;
  }

  /** Gives the variables whose values the save removed. The former file is then kept for `serein restore`. */
  async save(path: string, content: Buffer): Promise<string[]> {
    const { machine, book } = this;
    const [present, edited] = [this.#readAllowed(path), decode(path, content)];
    this.loadValuesOf(edited);
    const { text, removed } = book.prepareSave(present, edited);
    if (removed.length > 0) keepFormerFile(machine, path, present.bytes, removed);
    const bytes = encode(text, encodingOf(content));
    if (!statOf(path) || !bytes.equals(present.bytes)) await saveEnvFile(path, bytes);
    book.noteSaved(readVersion(machine, path));
    return removed;
  }

  /** After a restart, unsaved text can hold masks of files that nothing has read yet. */
  loadValuesOf(text: string): void {
    for (const path of this.book.filesBehind(text))
      if (statOf(path)) attempt(() => this.book.hide(readVersion(this.machine, path)));
  }

  /** "Save As" to a template would otherwise put the real values where the user expects masks. */
  #readAllowed(path: string): ReturnType<typeof readVersion> {
    if (!this.#opened.has(path) && !this.book.knows(path) && !opensMasked(this.machine, path))
      throw new UserError(say('{0} is not a protected env file, so it cannot take the values behind the masks.', path));
    this.#opened.add(path);
    return readVersion(this.machine, path);
  }
}
