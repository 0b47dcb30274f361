// Reduces text to the characters that carry a value, so that wrapping, escaping and letter case hide nothing.
import { MOST_TAKEN_BACK, STATE, STEPS } from './fold-steps';

interface Place {
  readonly start: number;
  readonly end: number;
}

export interface Folded {
  readonly codes: Buffer;
  /** The character or escape that gave a code. */
  placeOf(index: number): Place;
}

interface Cursor {
  at: number;
  count: number;
  /** The last step, which holds the state. */
  step: number;
}

/** Short calls let V8 switch to optimised code early, and keep `placeOf` quick. */
const STRETCH = 512;

/** The hot loop. It folds in place. */
function fold(bytes: Uint8Array, cursor: Cursor, to: number): void {
  let { at, count, step } = cursor;
  for (; at < to; at++) {
    step = STEPS[(step & STATE) | (bytes[at] as number)] as number;
    count -= step >> 16;
    bytes[count] = step;
    count += ((step & 255) + 255) >> 8;
  }
  cursor.at = at;
  cursor.count = count;
  cursor.step = step;
}

/** Folds again from the last mark before a code, to learn which characters gave it. */
function placeOf(text: string, marks: readonly Cursor[], index: number): Place {
  let [low, high] = [0, marks.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >>> 1;
    if ((marks[middle] as Cursor).count <= index) low = middle;
    else high = middle - 1;
  }
  let { at, count, step } = marks[low] as Cursor;
  const place = { start: at, end: at };
  for (; at < text.length && count <= index + MOST_TAKEN_BACK; at++) {
    step = STEPS[(step & STATE) | (text.charCodeAt(at) & 255)] as number;
    const takenBack = step >> 16;
    count -= takenBack;
    if (!(step & 255) || count++ !== index) continue;
    place.start = at - takenBack - (takenBack > 0 && text[at - takenBack] !== '%' ? 1 : 0);
    place.end = at + 1;
  }
  return place;
}

/** A character counts by its low byte, which is enough to tell values apart. */
export function folded(text: string): Folded {
  const bytes = Buffer.from(text, 'latin1');
  const cursor = { at: 0, count: 0, step: 0 };
  const marks: Cursor[] = [];
  while (cursor.at < bytes.length) {
    marks.push({ at: cursor.at, count: cursor.count, step: cursor.step });
    fold(bytes, cursor, Math.min(bytes.length, cursor.at + STRETCH));
  }
  return { codes: bytes.subarray(0, cursor.count), placeOf: (index) => placeOf(text, marks, index) };
}
