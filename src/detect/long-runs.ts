// Finds the few places where a token or an encoded text can stand, so that slower searches skip all the rest.

export interface Stretch {
  readonly start: number;
  readonly end: number;
}

/** The characters of base64, in both of its alphabets. */
const IS_DIGIT = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w+/-]/.test(String.fromCharCode(code))));

function isDigitAt(text: string, at: number): boolean {
  const code = text.charCodeAt(at);
  return code < 128 && IS_DIGIT[code] === 1;
}

/** Each run of `least` base64 digits or more. It reads backwards from where one would end, so it skips most of a text. */
export function longRuns(text: string, least: number): Stretch[] {
  const runs: Stretch[] = [];
  for (let start = 0; start + least <= text.length; ) {
    let at = start + least - 1;
    while (at >= start && isDigitAt(text, at)) at--;
    if (at < start) {
      for (at = start + least; at < text.length && isDigitAt(text, at); ) at++;
      runs.push({ start, end: at });
    }
    start = at + 1;
  }
  return runs;
}
