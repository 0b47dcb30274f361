// Finds the few places where a token or an encoded text can stand, so that slower searches skip all the rest.

export interface Stretch {
  readonly start: number;
  readonly end: number;
}

/** The characters of base64, in both of its alphabets. */
const IS_DIGIT = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w+/-]/.test(String.fromCharCode(code))));

/** Every provider's token holds a run of this many. */
const SHORTEST_RUN = 20;

/** Each long run of base64 digits. It reads backwards from where one would end, so it skips most of a text. */
export function longRuns(text: string): Stretch[] {
  const isDigit = IS_DIGIT;
  function isDigitAt(at: number): boolean {
    const code = text.charCodeAt(at);
    return code < 128 && isDigit[code] === 1;
  }
  const runs: Stretch[] = [];
  for (let start = 0; start + SHORTEST_RUN <= text.length; ) {
    let at = start + SHORTEST_RUN - 1;
    while (at >= start && isDigitAt(at)) at--;
    if (at < start) {
      for (at = start + SHORTEST_RUN; at < text.length && isDigitAt(at); ) at++;
      runs.push({ start, end: at });
    }
    start = at + 1;
  }
  return runs;
}
