// One quick pass over a text finds the few places where a token or an encoded text can stand. Slower searches skip the rest.
import { lowBytes, withBuffer } from './bytes';
import { matchAt } from './patterns';
import type { Range } from './ranges';

export interface ScannedText {
  readonly text: string;
  /** The low byte of each character. */
  readonly bytes: Buffer;
  /** Each run of 20 or more characters of base64, in either of its alphabets. */
  readonly longRuns: readonly Range[];
}

/** Every provider's token holds a run of this many. */
const SHORTEST_RUN = 20;
const IS_BASE64 = Uint8Array.from({ length: 256 }, (_, byte) => Number(/[\w+/-]/.test(String.fromCharCode(byte))));

/** The hot loop: where the next long run may start, or -1. It reads backwards from where one would end, so it skips most bytes. */
function nextRunStart(bytes: Uint8Array, from: number): number {
  const isBase64 = IS_BASE64;
  for (let start = from; start + SHORTEST_RUN <= bytes.length; ) {
    let at = start + SHORTEST_RUN - 1;
    while (at >= start && isBase64[bytes[at] as number] === 1) at--;
    if (at < start) return start;
    start = at + 1;
  }
  return -1;
}

/** The low byte of a wide character can read as base64, so this reads the text itself. */
function endOfRun(text: string, start: number): number {
  let end = start;
  while (end < text.length && IS_BASE64[text.charCodeAt(end)] === 1) end++;
  return end;
}

function longRunsIn(text: string, bytes: Uint8Array): Range[] {
  const runs: Range[] = [];
  for (let start = nextRunStart(bytes, 0); start >= 0; ) {
    const end = endOfRun(text, start);
    if (end - start >= SHORTEST_RUN) runs.push({ start, end });
    start = nextRunStart(bytes, end + 1);
  }
  return runs;
}

/** The scan's bytes are only lent to `use`. */
export function withScan<T>(text: string, use: (scan: ScannedText) => T): T {
  return withBuffer(text.length, (bytes) => {
    bytes.write(text, 'latin1');
    return use({ text, bytes, longRuns: longRunsIn(text, bytes) });
  });
}

/**
 * The matches of a sticky pattern that starts with the text `start`. Where the first character of `start` is rare,
 * this is many times as fast as the pattern's own search.
 */
export function matchesStartingWith(start: string, pattern: RegExp, { text, bytes }: ScannedText): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  // Node would encode a string again for each search.
  const sought = lowBytes(start);
  for (let at = bytes.indexOf(sought); at >= 0; ) {
    const match = matchAt(pattern, text, at);
    if (match) matches.push(match);
    at = bytes.indexOf(sought, at + (match?.[0].length || 1));
  }
  return matches;
}
