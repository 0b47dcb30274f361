// Finds where any of some words may start, in any letter case. Every byte of every output goes through this, and
// regular expressions for the same words take twice as long.

/** Five bits for each character: the letters, a few signs that the words hold, and 0 for all others. */
const CODES = new Uint8Array(128);
for (const [at, character] of [...'abcdefghijklmnopqrstuvwxyz:/"_='].entries()) {
  CODES[character.charCodeAt(0)] = at + 1;
  CODES[character.toUpperCase().charCodeAt(0)] = at + 1;
}

/** Only a word's first characters are compared, so the caller confirms each place. */
const WINDOW = 4;
const WINDOWS = 0x100000;

/** The window with one more character at its end, and one less at its start. */
function pushed(window: number, codes: Uint8Array, character: number): number {
  return ((window << 5) | (codes[character & 127] as number)) & 0xfffff;
}

/** Searches for two lists of words in one pass. */
export class WordSearch {
  /** For each possible window, a bit for each list that has a word which starts like it. */
  readonly #lists = new Uint8Array(WINDOWS);

  constructor(first: Iterable<string>, second: Iterable<string>) {
    for (const word of first) this.#add(word, 1);
    for (const word of second) this.#add(word, 2);
  }

  #add(word: string, bit: number): void {
    const start = word.slice(0, WINDOW).split('');
    const window = start.reduce((sum, character) => pushed(sum, CODES, character.charCodeAt(0)), 0);
    // Anything may follow a short word.
    const endings = 32 ** (WINDOW - start.length);
    for (let at = window * endings; at < (window + 1) * endings; at++)
      this.#lists[at] = (this.#lists[at] as number) | bit;
  }

  /** The places of each list's words, in ascending order. */
  placesIn(text: string): [number[], number[]] {
    const lists = this.#lists;
    const codes = CODES;
    const first: number[] = [];
    const second: number[] = [];
    let window = 0;
    // It reads past the end, since a short word can end the text.
    for (let at = 0; at < text.length + WINDOW - 1; at++) {
      window = pushed(window, codes, at < text.length ? text.charCodeAt(at) : 0);
      const bits = lists[window] as number;
      if (bits === 0 || at < WINDOW - 1) continue;
      if (bits & 1) first.push(at - WINDOW + 1);
      if (bits & 2) second.push(at - WINDOW + 1);
    }
    return [first, second];
  }
}
