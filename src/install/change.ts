// One step of a plan, and how the files that plans change are read.
import { readFileSync } from 'node:fs';
import { type Message, say, UserError } from '../core/message';
import { encodingOf, statOf } from '../platform/files';

/** One step of a plan. `null` stands for no file. */
export interface Change {
  readonly path: string;
  readonly before: string | null;
  readonly after: string | null;
  /** True for files under ~/.serein, which a preview sums up in one line. */
  readonly internal: boolean;
  /** Folders that Serein made, to remove first where they are empty. */
  readonly prunes?: readonly string[];
}

const SIZE_LIMIT = 4 * 1024 * 1024;

/** A file's text, exactly, so that writing it back gives the same bytes. Throws a UserError where it would not. */
export function exactText(path: string): string | null {
  const stats = statOf(path);
  if (!stats) return null;
  if (!stats.isFile()) throw new UserError(say('it is not a regular file'));
  if (stats.size > SIZE_LIMIT) throw new UserError(say('it is larger than 4 MB'));
  const bytes = readFileSync(path);
  const text = bytes.toString();
  if (encodingOf(bytes) !== 'utf-8')
    throw new UserError(say('it is saved as UTF-16, which agents do not read; save it as UTF-8'));
  if (!bytes.equals(Buffer.from(text))) throw new UserError(say('it is not saved as UTF-8'));
  return text;
}

/** An agent skips a hook script that is not executable. */
export const isScript = (text: string): boolean => text.startsWith('#!');

export const textOrNull = (path: string): string | null => (statOf(path)?.isFile() ? readFileSync(path, 'utf8') : null);

/** The change, if any, that brings one of Serein's own files to `after`. */
export function ownFileChange(path: string, after: string | null, before = textOrNull(path)): Change[] {
  return before === after ? [] : [{ path, before, after, internal: true }];
}

export function verbOf({ before, after }: Change): Message {
  if (before === null) return say('create');
  return after === null ? say('delete') : say('edit');
}
