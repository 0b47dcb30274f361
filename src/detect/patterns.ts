// Builds long regular expressions from named parts, and tries them at one offset of a text.

/** One pattern for any of several. Their own flags are dropped. */
export const anyOf = (patterns: readonly RegExp[], flags = ''): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|'), flags);

/** One pattern for several in a row. Their own flags are dropped. */
export const inSequence = (patterns: readonly RegExp[], flags = ''): RegExp =>
  new RegExp(patterns.map(({ source }) => `(?:${source})`).join(''), flags);

export const optional = (...patterns: RegExp[]): RegExp => new RegExp(`(?:${inSequence(patterns).source})?`);

/** Holds where the text before matches these in a row, and takes no characters. */
export const precededBy = (...patterns: RegExp[]): RegExp => new RegExp(`(?<=${inSequence(patterns).source})`);

/** Holds where the text after matches these in a row, and takes no characters. */
export const followedBy = (...patterns: RegExp[]): RegExp => new RegExp(`(?=${inSequence(patterns).source})`);

/** A row of patterns for `endOfMatch` and `matchAt`. */
export const sticky = (...patterns: RegExp[]): RegExp => inSequence(patterns, 'y');

/** Where a match of a sticky pattern ends, if one starts at `at`. */
export function endOfMatch(pattern: RegExp, text: string, at: number): number | undefined {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

export const matchesAt = (pattern: RegExp, text: string, at: number): boolean =>
  endOfMatch(pattern, text, at) !== undefined;

export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}
