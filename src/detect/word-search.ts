// Finds where any of some words may start, in any letter case. Every byte of every output goes through this, and
// regular expressions for the same words take several times as long.
import { viewOf } from './bytes';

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

/** Zeros follow the bytes, so that a short word can end them. */
const byteAt = (bytes: Uint8Array, at: number): number => (at < bytes.length ? (bytes[at] as number) : 0);

function windowBefore(bytes: Uint8Array, end: number): number {
  let window = 0;
  for (let at = Math.max(0, end - WINDOW); at < end; at++) window = pushed(window, CODES, byteAt(bytes, at));
  return window;
}

/** The hot loop. It skips four bytes at a time, until one of them ends a listed window or fewer are left. */
function skipUnlisted(view: DataView, from: number, window: number, lists: Uint8Array): number {
  const codes = CODES;
  const last = view.byteLength - 4;
  let at = from;
  for (let d = window; at <= last; at += 4) {
    const four = view.getInt32(at, true);
    const a = pushed(d, codes, four);
    const b = pushed(a, codes, four >>> 8);
    const c = pushed(b, codes, four >>> 16);
    d = pushed(c, codes, four >>> 24);
    if (((lists[a] as number) | (lists[b] as number) | (lists[c] as number) | (lists[d] as number)) !== 0) break;
  }
  return at;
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
  placesIn(bytes: Uint8Array): [number[], number[]] {
    const view = viewOf(bytes);
    const places: [number[], number[]] = [[], []];
    for (let at = 0, window = 0; at < bytes.length + WINDOW; ) {
      at = skipUnlisted(view, at, window, this.#lists);
      window = windowBefore(bytes, at);
      for (const end = at + 4; at < end; at++) {
        window = pushed(window, CODES, byteAt(bytes, at));
        const start = at + 1 - WINDOW;
        const bits = start < 0 ? 0 : (this.#lists[window] as number);
        if (bits & 1) places[0].push(start);
        if (bits & 2) places[1].push(start);
      }
    }
    return places;
  }
}
