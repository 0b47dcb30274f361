// A name goes to the model inside a mask, and into the log. So it must hold no part of any value.
import { unique } from '../core/text';
import { type Secret, UNNAMED } from './secret';
import { looksLikeValue } from './variable-names';

/** A shorter value stands in a name by chance. */
const SHORTEST_VALUE = 6;
const LONGEST_NAME = 80;

/** The name in the characters that a mask allows, or UNNAMED if it looks like a key. */
export function maskName(name: string): string {
  if (looksLikeValue(name) || name.length > LONGEST_NAME) return UNNAMED;
  return name.replace(/[^\w.-]+/g, '_') || UNNAMED;
}

function holdsOneOf(name: string, values: ReadonlySet<string>): boolean {
  for (let start = 0; start < name.length; start++) {
    for (let end = start + SHORTEST_VALUE; end <= name.length; end++)
      if (values.has(name.slice(start, end))) return true;
  }
  return false;
}

/** Takes the name from each secret whose name looks like a key, or holds one of these values. */
export function withSafeNames(secrets: readonly Secret[]): Secret[] {
  // A default may well be a word of its name, as in postgres_password=postgres.
  const values = new Set(secrets.flatMap(({ value, kind }) => (kind === 'weak' ? [] : [value])));
  const names = unique(secrets.map(({ name }) => name));
  const unsafe = new Set(names.filter((name) => maskName(name) === UNNAMED || holdsOneOf(name, values)));
  return secrets.map((secret) => (unsafe.has(secret.name) ? { ...secret, name: UNNAMED } : secret));
}
