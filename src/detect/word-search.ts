// Finds where any of some words may start, in any letter case. Every byte of every output goes through this, and
// regular expressions for the same words take several times as long.
import { lowBytes, viewOf } from './bytes';

/** Five bits for each character: the letters, a few signs that the words hold, and 0 for all others. */
const CODES = new Uint8Array(256);
for (const [at, character] of [...'abcdefghijklmnopqrstuvwxyz:/"_='].entries()) {
  CODES[character.charCodeAt(0)] = at + 1;
  CODES[character.toUpperCase().charCodeAt(0)] = at + 1;
}

/** Only a word's first characters are compared, so the caller confirms each place. */
const WINDOW = 4;
const WINDOWS = 0x100000;

/** The window with one more character at its end, and one less at its start. */
function pushed(window: number, codes: Uint8Array, character: number): number {
  return ((window << 5) | (codes[character & 255] as number)) & 0xfffff;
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
    // The padding lets a short word end the text, and the search read whole fours.
    const bytes = viewOf(lowBytes(text, 2 * WINDOW));
    const last = text.length + WINDOW;
    const lists = this.#lists;
    const codes = CODES;
    const places: [number[], number[]] = [[], []];
    function note(window: number, start: number): void {
      const bits = start < 0 ? 0 : (lists[window] as number);
      if (bits & 1) places[0].push(start);
      if (bits & 2) places[1].push(start);
    }
    let d = 0;
    for (let at = 0; at < last; at += 4) {
      const four = bytes.getInt32(at, true);
      const a = pushed(d, codes, four);
      const b = pushed(a, codes, four >>> 8);
      const c = pushed(b, codes, four >>> 16);
      d = pushed(c, codes, four >>> 24);
      if (((lists[a] as number) | (lists[b] as number) | (lists[c] as number) | (lists[d] as number)) === 0) continue;
      note(a, at - 3);
      note(b, at - 2);
      note(c, at - 1);
      note(d, at);
    }
    return places;
  }
}
