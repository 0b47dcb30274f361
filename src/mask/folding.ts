// Folding reduces a text to the characters that carry a value, so that wrapping, escaping and letter case hide nothing.
// It drops white space and backslashes, decodes escapes, and lowers letters: `A b%43\n` folds to `abc`.
import { lowBytes, viewOf } from '../detect/bytes';
import type { Range } from '../detect/ranges';

const PERCENT = 0x25;
const BACKSLASH = 0x5c;
const SPACE = 0x20;
const DROPPED = 0;

function foldedByte(byte: number): number {
  if (byte <= SPACE || byte === BACKSLASH) return DROPPED;
  if (byte >= 128) return byte;
  // URL-safe base64 reads as the standard alphabet.
  return String.fromCharCode(byte).replace('-', '+').replace('_', '/').toLowerCase().charCodeAt(0);
}

const FOLDED = Uint8Array.from({ length: 256 }, (_, byte) => foldedByte(byte));
const mayStartEscape = (byte: number): boolean => byte === PERCENT || byte === BACKSLASH;
/** More than the 32 bits that four bytes fold to at most, so that one comparison finds an escape among them. */
const ESCAPE_WIDTH = 40;
/** For each byte, what it folds to, and above that how many bits this takes: 8, or 0 for one that is dropped. */
const FOLDED_WITH_WIDTH = Uint16Array.from(FOLDED, (folded, byte) => {
  if (mayStartEscape(byte)) return ESCAPE_WIDTH << 8;
  return folded === DROPPED ? 0 : (8 << 8) | folded;
});
const HEX_DIGITS = Int8Array.from({ length: 256 }, (_, byte) =>
  '0123456789abcdef'.indexOf(String.fromCharCode(byte).toLowerCase()),
);

/** The byte that two hex digits spell, or a negative number. */
function hexPairAt(bytes: Uint8Array, at: number): number {
  if (at + 1 >= bytes.length) return -1;
  return ((HEX_DIGITS[bytes[at] as number] as number) << 4) | (HEX_DIGITS[bytes[at + 1] as number] as number);
}

/** The length of `\n`, `%41`, `\x41` or `\u0041` at a percent sign or a backslash, or 1 if it starts none of them. */
function escapeLength(bytes: Uint8Array, at: number): number {
  if (bytes[at] === PERCENT) return hexPairAt(bytes, at + 1) >= 0 ? 3 : 1;
  const letter = String.fromCharCode(bytes[at + 1] ?? 0);
  if (letter === 'n' || letter === 'r' || letter === 't') return 2;
  if (letter === 'x') return hexPairAt(bytes, at + 2) >= 0 ? 4 : 1;
  return letter === 'u' && hexPairAt(bytes, at + 2) >= 0 && hexPairAt(bytes, at + 4) >= 0 ? 6 : 1;
}

/** V8 drops its compiled code each time the last instance of a class is collected, so this is a plain object. */
interface Folding {
  readonly source: Uint8Array;
  readonly sourceView: DataView;
  readonly target: Uint8Array;
  readonly targetView: DataView;
  readonly decodesEscapes: boolean;
  read: number;
  written: number;
}

/** The hot loop. It folds four bytes at a time, and stops short of `end` and of any escape. */
function foldPlainBytes(folding: Folding, end: number): void {
  // V8 checks a module's variables at each use, and local ones once.
  const table = FOLDED_WITH_WIDTH;
  const { sourceView, targetView } = folding;
  let { read, written } = folding;
  for (; read + 4 <= end; read += 4) {
    const four = sourceView.getInt32(read, true);
    const a = table[four & 255] as number;
    const b = table[(four >>> 8) & 255] as number;
    const c = table[(four >>> 16) & 255] as number;
    const d = table[four >>> 24] as number;
    // A dropped byte takes no bits, which is quicker than a branch that cannot be predicted.
    const afterA = a >> 8;
    const afterB = afterA + (b >> 8);
    const afterC = afterB + (c >> 8);
    const afterD = afterC + (d >> 8);
    if (afterD > 32) break;
    const folded = (a & 255) | ((b & 255) << afterA) | ((c & 255) << afterB) | ((d & 255) << afterC);
    targetView.setInt32(written, folded, true);
    written += afterD >> 3;
  }
  folding.read = read;
  folding.written = written;
}

/** Folds one character or escape. */
function foldOne(folding: Folding): void {
  const { source, target, decodesEscapes, read } = folding;
  let byte = source[read] as number;
  const length = decodesEscapes && mayStartEscape(byte) ? escapeLength(source, read) : 1;
  if (length > 1) byte = length === 2 ? SPACE : hexPairAt(source, read + length - 2);
  folding.read += length;
  if (FOLDED[byte] !== DROPPED) target[folding.written++] = FOLDED[byte] as number;
}

function foldUpTo(folding: Folding, end: number): void {
  while (folding.read < end) {
    foldPlainBytes(folding, end);
    const stop = Math.min(end, folding.read + 4);
    while (folding.read < stop) foldOne(folding);
  }
}

export interface FoldedText {
  readonly bytes: Uint8Array;
  /** The character or escape of the source that gave a folded byte. It spoils `bytes`, so search those first. */
  originOf(index: number): Range;
}

/** Takes numbers in ascending order, and gives the index of the last that is `limit` or less. */
function lastIndexUpTo(limit: number, numbers: readonly number[]): number {
  let low = 0;
  let high = numbers.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >>> 1;
    if ((numbers[middle] as number) <= limit) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** `originOf` folds at most this many bytes again. */
const BLOCK = 512;

/** `target` is as long as `source`, and takes the folded bytes. */
export function foldBytes(source: Uint8Array, target: Uint8Array, decodesEscapes = true): FoldedText {
  const folding: Folding = {
    source,
    sourceView: viewOf(source),
    target,
    targetView: viewOf(target),
    decodesEscapes,
    read: 0,
    written: 0,
  };
  const blockStarts: number[] = [];
  const foldedBlockStarts: number[] = [];
  while (folding.read < source.length) {
    blockStarts.push(folding.read);
    foldedBlockStarts.push(folding.written);
    foldUpTo(folding, Math.min(source.length, folding.read + BLOCK));
  }

  function originOf(index: number): Range {
    const block = lastIndexUpTo(index, foldedBlockStarts);
    folding.read = blockStarts[block] as number;
    folding.written = foldedBlockStarts[block] as number;
    for (;;) {
      const start = folding.read;
      // A byte folds to one byte at most, so this step cannot pass the one that is sought.
      foldUpTo(folding, start + Math.max(1, index - folding.written));
      if (folding.written > index) return { start, end: folding.read };
    }
  }
  return { bytes: target.subarray(0, folding.written), originOf };
}

/** With `decodesEscapes` off, an escape stays as it is written. */
export const foldText = (text: string, decodesEscapes = true): FoldedText =>
  foldBytes(lowBytes(text), Buffer.allocUnsafe(text.length), decodesEscapes);
