// Finds many words in one pass, in any letter case. Every byte of every output goes through this, and a regular
// expression for the same words takes several times as long.
//
// It reads a window of four bytes at every second offset, and asks a table whether a word may stand there. Only
// around the few windows that pass does it compare whole words.
import { lowBytes, viewOf } from './bytes';

/** A shorter word would make every window pass. */
export const SHORTEST_WORD = 2;

const WINDOW = 4;
/** Drops the bit that tells `a` from `A`, and the one above ASCII. Callers confirm a hit where that matters. */
const CASELESS = 0x5f;
const CASELESS_BYTES = Array.from({ length: CASELESS + 1 }, (_, byte) => byte).filter((byte) => !(byte & ~CASELESS));
/** A window's last three bytes pick a slot of the table, and its first byte one of the slot's 32 bits. */
const TABLE_LENGTH = 2 ** 15;
const EVERY_BIT = -1;

/** The mask is `CASELESS` for three bytes. It has no name, since V8 would load a module's constant for each window. */
function slotOf(window: number): number {
  return Math.imul((window >>> 8) & 0x5f5f5f, 0x9e3779b1) >>> 17;
}

/** The hot loop: the next offset at which this window or the one after it passes, or the first near the end. */
function nextPassingWindows(view: DataView, from: number, table: Int32Array): number {
  const last = view.byteLength - 6;
  let at = from;
  for (; at <= last; at += 4) {
    const first = view.getInt32(at, true);
    const second = view.getInt32(at + 2, true);
    // A shift takes only the low five bits of its count, which are those of the window's first byte.
    if ((((table[slotOf(first)] as number) >> first) | ((table[slotOf(second)] as number) >> second)) & 1) break;
  }
  return at;
}

/** Lets each window pass that shows the word from `offset` on, whatever stands before the word and after it. */
function markWindows(table: Int32Array, word: Uint8Array, offset: number): void {
  const first = word[offset];
  const bits = first === undefined ? EVERY_BIT : 1 << first;
  for (const b of choicesFor(word[offset + 1]))
    for (const c of choicesFor(word[offset + 2]))
      for (const d of choicesFor(word[offset + 3])) {
        const slot = slotOf((b << 8) | (c << 16) | (d << 24));
        table[slot] = (table[slot] as number) | bits;
      }
}

const choicesFor = (byte: number | undefined): readonly number[] => (byte === undefined ? CASELESS_BYTES : [byte]);

/** Where two windows stand in a word, for when it starts at an even offset and at an odd one. Each shows most of it. */
function windowOffsets(length: number): [number, number] {
  if (length === SHORTEST_WORD) return [-2, -1];
  return length <= WINDOW ? [0, -1] : [0, 1];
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
    const word = lowBytes(text).map((byte) => byte & CASELESS);
    const pair = firstPairAt(word, 0);
    this.#groupOfPair[pair] ||= this.#groups.push([]) - 1;
    this.#groups[this.#groupOfPair[pair] as number]?.push({ word, item });
    for (const offset of windowOffsets(word.length)) markWindows(this.#table, word, offset);
  }

  /** The hits come in the order of the text. */
  forEachHit(bytes: Uint8Array, take: (item: T, start: number, end: number) => void): void {
    const view = viewOf(bytes);
    const lastStart = bytes.length - SHORTEST_WORD;
    for (let at = 0, start = 0; start <= lastStart; at += WINDOW) {
      // No window stands before the first bytes, so those are always compared.
      if (at > 0) at = nextPassingWindows(view, at, this.#table);
      // The two windows show the words that start from the byte before the first to the third byte of the second.
      const lastShown = Math.min(at + WINDOW, lastStart);
      for (start = Math.max(start, at - 1); start <= lastShown; start++) {
        const group = this.#groupOfPair[firstPairAt(bytes, start)];
        if (!group) continue;
        for (const { word, item } of this.#groups[group] as Group<T>)
          if (standsAt(word, bytes, start)) take(item, start, start + word.length);
      }
    }
  }
}
