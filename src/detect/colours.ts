// Terminals' colour codes stand between a name and its value, and even inside them.

// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes begin with the escape character
const COLOUR = /\x1b\[[\d;]{0,40}[mK]/g;
/** With the codes that JSON spells out. This search is slower. */
const ANY_COLOUR = new RegExp(COLOUR.source.replace('\\x1b', String.raw`(?:\x1b|\\u001b)`), 'g');

export interface PlainText {
  readonly text: string;
  /** Where a character of `text` stood before the codes were taken out. */
  originalOffset(at: number): number;
}

export function withoutColours(original: string): PlainText {
  const colour = original.includes('\\u001b') ? ANY_COLOUR : COLOUR;
  if (colour === COLOUR && !original.includes('\x1b')) return { text: original, originalOffset: (at) => at };
  // Callers ask in ascending order as a rule, so each search goes on from the last.
  const codes = new RegExp(colour);
  let [asked, removed] = [Number.POSITIVE_INFINITY, 0];
  let next: RegExpExecArray | null = null;
  function originalOffset(at: number): number {
    if (at < asked) {
      [codes.lastIndex, removed] = [0, 0];
      next = codes.exec(original);
    }
    for (asked = at; next && next.index <= at + removed; next = codes.exec(original)) removed += next[0].length;
    return at + removed;
  }
  return { text: original.replace(colour, ''), originalOffset };
}
