// What a shell, Compose or dotenv-expand makes of a value with `$NAME` in it. That is what the program then prints.
import { unique } from '../core/text';
import type { Entry } from '../sources/formats/dotenv';
import { secretsIn } from './classify';
import type { Hints } from './hints';
import { looksChosen } from './passwords';
import type { Secret } from './secret';

/** The name is in the first group where it has braces, and otherwise in the second. */
const VARIABLE = /(?<![\\$])\$(?:\{(\w+)\}|([A-Za-z_]\w*))/g;
/** A longer value is a document. Each reference could also multiply its size. */
const LONGEST_EXPANDED = 500;

const isShort = (text: string): boolean => text.length <= LONGEST_EXPANDED;

/** `values` are those of the same file. A name that it does not have may be the environment's, and stays. */
function withValuesOfFile(text: string, values: ReadonlyMap<string, string>): string {
  return text.replace(VARIABLE, (reference, inBraces, bare) => {
    const value = values.get(inBraces ?? bare);
    return value && isShort(value) ? value : reference;
  });
}

/** In `Marseille24$aix` no variable was meant. There is none of that name either, so the program gets the rest. */
function withoutUnsetNames(text: string): string[] {
  const rest = text.replace(VARIABLE, (reference, inBraces, _, at) => (inBraces || at === 0 ? reference : ''));
  return rest !== text && looksChosen(rest) ? [rest] : [];
}

/** The values that the file's loader builds from references. */
function expandedValues(entries: readonly Entry[]): Pick<Entry, 'name' | 'value'>[] {
  const values = new Map(entries.flatMap(({ name, value, commented }) => (commented ? [] : [[name, value]])));
  return entries.flatMap(({ name, value, otherReadings, quote }) => {
    const readings = quote === "'" ? [] : unique([value, ...otherReadings]).filter((text) => text.includes('$'));
    const expansions = readings
      .filter(isShort)
      .map((text) => withValuesOfFile(text, values))
      .filter(isShort)
      .flatMap((text) => [text, ...withoutUnsetNames(text)]);
    return expansions.filter((text) => !readings.includes(text)).map((text) => ({ name, value: text }));
  });
}

/**
 * Passwords that only the expansion shows. People also build addresses, paths and names from references, so it takes a
 * secret's name or place, as in the environment, and a password's shape.
 */
export function expandedSecrets(entries: readonly Entry[], known: readonly Secret[], hints?: Hints): Secret[] {
  const holdsKnownSecret = (text: string): boolean =>
    known.some(({ value, kind }) => kind !== 'weak' && text.includes(value));
  return expandedValues(entries)
    .flatMap(({ name, value }) => secretsIn(name, value, 'environment', hints))
    .filter(({ value }) => looksChosen(value) && !value.includes('/') && !holdsKnownSecret(value));
}
