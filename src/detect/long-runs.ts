// Finds the few places where a token or an encoded text can stand, so that slower searches skip all the rest.
import { lowBytes } from './bytes';
import { endOfMatch } from './rule';

export interface Stretch {
  readonly start: number;
  readonly end: number;
}

/** The characters of base64, in both of its alphabets. */
const DIGITS = /[\w+/-]+/y;
const IS_DIGIT = Uint8Array.from({ length: 256 }, (_, byte) => endOfMatch(DIGITS, String.fromCharCode(byte), 0) ?? 0);

/** Every provider's token holds a run of this many. */
const SHORTEST_RUN = 20;

/** The hot loop: where the next long run may start, or -1. It reads backwards from where one would end, so it skips most bytes. */
function nextRunStart(bytes: Uint8Array, from: number): number {
  const isDigit = IS_DIGIT;
  for (let start = from; start + SHORTEST_RUN <= bytes.length; ) {
    let at = start + SHORTEST_RUN - 1;
    while (at >= start && isDigit[bytes[at] as number] === 1) at--;
    if (at < start) return start;
    start = at + 1;
  }
  return -1;
}

/** What several searches of one text need, worked out once. */
export interface Survey {
  readonly bytes: Uint8Array;
  /** Each long run of base64 digits. */
  readonly runs: readonly Stretch[];
}

export function surveyOf(text: string): Survey {
  const bytes = lowBytes(text);
  const runs: Stretch[] = [];
  for (let start = nextRunStart(bytes, 0); start >= 0; ) {
    // The low byte of another character can read as a digit, so the text has the last word.
    const end = endOfMatch(DIGITS, text, start) ?? start;
    if (end - start >= SHORTEST_RUN) runs.push({ start, end });
    start = nextRunStart(bytes, end + 1);
  }
  return { bytes, runs };
}
