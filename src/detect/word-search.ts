// Finds many words in one pass, in any letter case. Every byte of every output goes through this, and a regular
// expression for the same words takes several times as long.
//
// It reads a window of four bytes at every second offset, and asks a table whether a word may stand there. Only
// around the few windows that pass does it compare whole words.
import { viewOf } from './bytes';

/** A shorter word would make every window pass. */
export const SHORTEST_WORD = 2;

const WINDOW = 4;
/** Drops the bit that tells `a` from `A`, and the one above ASCII. Callers confirm a hit where that matters. */
const CASELESS = 0x5f;
const CASELESS_BYTES = Array.from({ length: CASELESS + 1 }, (_, byte) => byte).filter((byte) => !(byte & ~CASELESS));
/** The table has 2 ** 20 bits, of which the built-in words set 1 in 100. */
const TABLE_LENGTH = 2 ** 15;

/** The mask is `CASELESS` for each byte. It has no name, since V8 would load a module's constant for each window. */
function bitOf(window: number): number {
  return Math.imul(window & 0x5f5f5f5f, 0x9e3779b1) >>> 12;
}

/** The hot loop: the next offset at which this window or the one after it passes, or the first near the end. */
function nextPassingWindows(view: DataView, from: number, table: Int32Array): number {
  const last = view.byteLength - 6;
  let at = from;
  for (; at <= last; at += 4) {
    const first = bitOf(view.getInt32(at, true));
    const second = bitOf(view.getInt32(at + 2, true));
    if ((((table[first >>> 5] as number) >> first) | ((table[second >>> 5] as number) >> second)) & 1) break;
  }
  return at;
}

/** Each window that shows the word from `offset` on. Any byte may stand before the word and after it. */
function windowsOf(word: Uint8Array, offset: number): number[] {
  let windows = [0];
  for (let at = 0; at < WINDOW; at++) {
    const known = word[offset + at];
    const longer: number[] = [];
    for (const byte of known === undefined ? CASELESS_BYTES : [known])
      for (const window of windows) longer.push(window | (byte << (8 * at)));
    windows = longer;
  }
  return windows;
}

function standsAt(word: Uint8Array, bytes: Uint8Array, start: number): boolean {
  if (start + word.length > bytes.length) return false;
  for (let at = SHORTEST_WORD; at < word.length; at++)
    if (((bytes[start + at] as number) & CASELESS) !== word[at]) return false;
  return true;
}

const firstPairAt = (bytes: Uint8Array, at: number): number =>
  (((bytes[at] as number) & CASELESS) << 7) | ((bytes[at + 1] as number) & CASELESS);

/** Words that start with the same two bytes. */
type Group<T> = { readonly word: Uint8Array; readonly item: T }[];

export class WordSearch<T> {
  readonly #table = new Int32Array(TABLE_LENGTH);
  /** For each pair of bytes, its place in `#groups`. Place 0 is the empty group. */
  readonly #groupOfPair = new Uint16Array(128 * 128);
  readonly #groups: Group<T>[] = [[]];

  /** A hit on this word will carry `item`. */
  add(text: string, item: T): void {
    const word = Uint8Array.from(Buffer.from(text, 'latin1'), (byte) => byte & CASELESS);
    const pair = firstPairAt(word, 0);
    this.#groupOfPair[pair] ||= this.#groups.push([]) - 1;
    this.#groups[this.#groupOfPair[pair] as number]?.push({ word, item });
    // A word at an odd offset is seen from its second byte on, or from the byte before it if it is too short for that.
    const oddOffset = word.length > WINDOW ? 1 : -1;
    for (const window of windowsOf(word, 0).concat(windowsOf(word, oddOffset))) {
      const bit = bitOf(window);
      this.#table[bit >>> 5] = (this.#table[bit >>> 5] as number) | (1 << bit);
    }
  }

  /** The hits come in the order of the text. */
  forEachHit(bytes: Uint8Array, take: (item: T, start: number, end: number) => void): void {
    const view = viewOf(bytes);
    const lastStart = bytes.length - SHORTEST_WORD;
    for (let at = 0, start = 0; start <= lastStart; at += WINDOW) {
      at = nextPassingWindows(view, at, this.#table);
      // The two windows show the words that start from the byte before the first to the byte after the second.
      const lastShown = Math.min(at + 3, lastStart);
      for (start = Math.max(start, at - 1); start <= lastShown; start++) {
        const group = this.#groupOfPair[firstPairAt(bytes, start)];
        if (!group) continue;
        for (const { word, item } of this.#groups[group] as Group<T>)
          if (standsAt(word, bytes, start)) take(item, start, start + word.length);
      }
    }
  }
}
