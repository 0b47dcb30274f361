// Reduces text to the characters that carry a value, so that wrapping, escaping and letter case hide nothing.
import { viewOf } from '../detect/bytes';
import type { Stretch } from '../detect/long-runs';

export interface Folded {
  readonly codes: Uint8Array;
  /** The character or escape that gave a code. */
  placeOf(index: number): Stretch;
}

const codeOf = (character: string): number => character.charCodeAt(0);
const [PERCENT, BACKSLASH, SPACE] = [codeOf('%'), codeOf('\\'), codeOf(' ')];

/** Each byte's code, or 0 for one that is dropped. URL-safe base64 reads as the standard alphabet. */
const CODES = Uint8Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  if (byte <= SPACE || byte === BACKSLASH) return 0;
  return codeOf({ '-': '+', _: '/' }[character] ?? (byte < 128 ? character.toLowerCase() : character));
});
/** More than any four plain bytes give. */
const MAY_ESCAPE = 5;
/** How many codes each byte gives, unless it may start an escape. */
const CODES_ADDED = CODES.map((code, byte) =>
  byte === PERCENT || byte === BACKSLASH ? MAY_ESCAPE : Number(code !== 0),
);
const HEX_DIGITS = Int8Array.from({ length: 256 }, (_, byte) =>
  '0123456789abcdef'.indexOf(String.fromCharCode(byte).toLowerCase()),
);

const isHexAt = (bytes: Uint8Array, at: number): boolean => (HEX_DIGITS[bytes[at] ?? 0] as number) >= 0;
const isHexPairAt = (bytes: Uint8Array, at: number): boolean => isHexAt(bytes, at) && isHexAt(bytes, at + 1);
const hexPairAt = (bytes: Uint8Array, at: number): number =>
  (HEX_DIGITS[bytes[at] as number] as number) * 16 + (HEX_DIGITS[bytes[at + 1] as number] as number);

/** The length of `\n`, `%41`, `\x41` or `\u0041` at a percent sign or a backslash, or 1 if it starts none of them. */
function escapeLength(bytes: Uint8Array, at: number): number {
  if (bytes[at] === PERCENT) return isHexPairAt(bytes, at + 1) ? 3 : 1;
  const letter = String.fromCharCode(bytes[at + 1] ?? 0);
  if (letter === 'n' || letter === 'r' || letter === 't') return 2;
  if (letter === 'x') return isHexPairAt(bytes, at + 2) ? 4 : 1;
  return letter === 'u' && isHexPairAt(bytes, at + 2) && isHexPairAt(bytes, at + 4) ? 6 : 1;
}

/** How far folding has come: the bytes read, and the codes written. */
interface Cursor {
  readonly at: number;
  readonly count: number;
}

/** A cursor is kept after each stretch of this length, so that `placeOf` has little to fold again. */
const STRETCH = 512;

/** The hot loop. It folds four bytes at a time, and stops short of `end` and of any escape. */
function foldPlainBytes(end: number, from: Cursor, bytes: DataView, codes: Uint8Array): Cursor {
  // V8 checks a module's variables at each use, and local ones once.
  const codeOfByte = CODES;
  const codesAdded = CODES_ADDED;
  let { at, count } = from;
  for (; at + 4 <= end; at += 4) {
    const four = bytes.getInt32(at, true);
    const a = four & 255;
    const b = (four >>> 8) & 255;
    const c = (four >>> 16) & 255;
    const d = four >>> 24;
    // A dropped byte is written too, and then overwritten, which is quicker than a branch that no processor can predict.
    const afterA = count + (codesAdded[a] as number);
    const afterB = afterA + (codesAdded[b] as number);
    const afterC = afterB + (codesAdded[c] as number);
    const afterD = afterC + (codesAdded[d] as number);
    if (afterD - count >= MAY_ESCAPE) break;
    codes[count] = codeOfByte[a] as number;
    codes[afterA] = codeOfByte[b] as number;
    codes[afterB] = codeOfByte[c] as number;
    codes[afterC] = codeOfByte[d] as number;
    count = afterD;
  }
  return { at, count };
}

/** Folds one character or escape. */
function foldOne({ at, count }: Cursor, bytes: Uint8Array, codes: Uint8Array, decodes: boolean): Cursor {
  let byte = bytes[at] as number;
  const length = decodes && CODES_ADDED[byte] === MAY_ESCAPE ? escapeLength(bytes, at) : 1;
  if (length > 1) byte = length === 2 ? SPACE : hexPairAt(bytes, at + length - 2);
  codes[count] = CODES[byte] as number;
  return { at: at + length, count: codes[count] ? count + 1 : count };
}

/** With `decodes` off, an escape stays as it is written. */
export function fold(bytes: Uint8Array, decodes: boolean): Folded {
  const view = viewOf(bytes);
  const codes = Buffer.allocUnsafe(bytes.length);

  function foldUpTo(end: number, from: Cursor): Cursor {
    let cursor = from;
    while (cursor.at < end) {
      cursor = foldPlainBytes(end, cursor, view, codes);
      const stop = Math.min(end, cursor.at + 4);
      while (cursor.at < stop) cursor = foldOne(cursor, bytes, codes, decodes);
    }
    return cursor;
  }

  const marks: Cursor[] = [{ at: 0, count: 0 }];
  for (let cursor = marks[0] as Cursor; cursor.at < bytes.length; marks.push(cursor))
    cursor = foldUpTo(Math.min(bytes.length, cursor.at + STRETCH), cursor);

  /** It folds again from the last mark, over codes that the searches have finished with. */
  function placeOf(index: number): Stretch {
    for (let cursor = lastMarkBefore(index, marks); ; ) {
      // A byte gives one code at most, so this step cannot pass the one that is sought.
      const next = foldUpTo(cursor.at + Math.max(1, index - cursor.count), cursor);
      if (next.count > index) return { start: cursor.at, end: next.at };
      cursor = next;
    }
  }
  return { codes: codes.subarray(0, marks.at(-1)?.count), placeOf };
}

function lastMarkBefore(index: number, marks: readonly Cursor[]): Cursor {
  let [low, high] = [0, marks.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >>> 1;
    if ((marks[middle] as Cursor).count <= index) low = middle;
    else high = middle - 1;
  }
  return marks[low] as Cursor;
}
