// A secret value, with the name that its mask shows.

export interface Secret {
  readonly name: string;
  readonly value: string;
  /**
   * - `random`: any fragment gives it away.
   * - `whole`: only all of it does.
   * - `weak`: a default or a common word, which is secret only where it stands as a credential.
   */
  readonly kind: 'random' | 'whole' | 'weak';
}

/** The name of a value that stands under none. The masker adds a number to it. */
export const UNNAMED = 'secret';

/** The first secret of each value. */
export function distinct(secrets: readonly Secret[]): Secret[] {
  const seen = new Set<string>();
  return secrets.filter(({ value }) => !seen.has(value) && seen.add(value));
}

/** A copy of a piece of text. V8 keeps a whole output in memory for as long as a mere slice of it lives. */
export const detachedCopy = (text: string): string => structuredClone(text);
