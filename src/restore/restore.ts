// Brings a chosen copy back, for the command line and the editor alike.
import { isPlainlyHarmless } from '../detect/harmless';
import { looksLikeValue } from '../detect/variable-names';
import { isDotenvFile } from '../env-files/format';
import { attempt, readText } from '../platform/files';
import type { Machine } from '../platform/machine';
import { textOf } from '../sources/decoding';
import { activeEntries } from '../sources/formats/dotenv';
import { bytesOf, type KeptCopy, markReturned, restoreCopy } from '../state/kept-copies';
import type { Choice } from './choice';

/** What the restore takes away in its turn: entries that were added or changed after the copy was kept. */
export function undoneNames(machine: Machine, { copy, covered }: Choice): string[] {
  const textIn = (one: KeptCopy): string => attempt(() => textOf(bytesOf(machine, one))) ?? '';
  // Where the file is gone, a later copy tells what was in it.
  const text = readText(copy.path) ?? textIn(covered.findLast(({ time }) => time > copy.time) ?? copy);
  if (!isDotenvFile(copy.path, text)) return [];
  const kept = activeEntries(textIn(copy));
  // To take back what `set` wrote, or a template's placeholder, is the very purpose.
  const isMeantToGo = (name: string, value: string): boolean =>
    copy.names.includes(name) && (copy.reason === 'changed' || isPlainlyHarmless(name, value));
  return [...activeEntries(text).values()]
    .filter(({ name, value }) => value && kept.get(name)?.value !== value && !isMeantToGo(name, value))
    .map(({ name }) => name)
    .filter((name) => !looksLikeValue(name));
}

/** `keepsReplaced` is false only where the caller has put the present file somewhere safe itself. */
export function restoreChoice(machine: Machine, choice: Choice, keepsReplaced = true): void {
  restoreCopy(machine, choice.copy, { keepsReplaced, undoneNames: undoneNames(machine, choice) });
  for (const other of choice.covered) markReturned(machine, other);
}
