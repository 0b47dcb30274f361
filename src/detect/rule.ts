// What every detection rule states about itself, so that it can be reviewed without reading its pattern.

/**
 * The examples run as tests, and nothing else reads them. In them, a word in double braces is a value made up at run
 * time: `{{alnum32}}`, `{{hex40}}`, `{{lower20}}`, `{{upper16}}`, `{{digits12}}`, `{{base64_40}}` and `{{uuid}}`, or a
 * password as people choose them: `{{word}}` (a name and two digits) and `{{chosen}}` (a name, a year and a mark).
 */
export interface Rule {
  readonly id: string;
  readonly reason: string;
  readonly matches: readonly string[];
  readonly ignores: readonly string[];
}

/** A rule that judges one name or one value. */
export interface PredicateRule extends Rule {
  readonly holdsFor: (text: string) => boolean;
}

/** A list of words, written with spaces and line breaks between them. */
export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** One pattern for any of several. Their own flags are dropped. */
export const anyOf = (patterns: readonly RegExp[], flags = ''): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|'), flags);

/** One pattern for several in a row, so that a long one can be built from named parts. */
export const inSequence = (patterns: readonly RegExp[], flags = ''): RegExp =>
  new RegExp(patterns.map(({ source }) => `(?:${source})`).join(''), flags);

/** Where a match of a sticky pattern ends, if one starts at `at`. */
export function endOfMatch(pattern: RegExp, text: string, at: number): number | undefined {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}
