// What the agent is told of the files that its call has lost: names only, and the command that brings them back.
import { sereinCommandOn } from '../core/instruction';
import { printable, shellWord, unique } from '../core/text';
import type { Machine } from '../platform/machine';
import { relativeTo } from '../platform/paths';
import type { FormerFile } from '../state/kept-copies';

const MOST_NAMES = 8;
const MOST_FILES = 10;

const KEPT = 'Serein kept a copy. If this was not meant, tell the user;';
const NOT_WRITTEN =
  'Serein could not write a copy under ~/.serein, and holds one only while this session runs. Ask the user to make that folder writable, with free space, and make one more call. Then';

const shortList = (items: readonly string[], most: number, separator: string): string =>
  [...items.slice(0, most), ...(items.length > most ? [`${items.length - most} more`] : [])].join(separator);

/** With a dash first, it would read as an option. */
const asArgument = (path: string): string => shellWord(path.replace(/^-/, './-'));

export function lossNotice(machine: Machine, files: readonly FormerFile[], folder: string, isWritten: boolean): string {
  const each = files.map(({ path, names }) => `${relativeTo(folder, path)} (${shortList(names, MOST_NAMES, ', ')})`);
  // With no file, the command restores all that the project has lost.
  const paths = files.length > MOST_FILES ? [] : files.map(({ path }) => asArgument(relativeTo(folder, path)));
  const command = [sereinCommandOn(machine.platform), 'restore', ...unique(paths), '--yes'].join(' ');
  const losses = printable(shortList(each, MOST_FILES, '; '));
  return `[Serein: this call removed values from ${losses}. ${isWritten ? KEPT : NOT_WRITTEN} \`${printable(command)}\` brings back what was there.]`;
}
