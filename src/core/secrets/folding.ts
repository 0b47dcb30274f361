// Reduces text to the characters that carry a value, so that wrapping, escaping and letter case hide nothing.

export interface Folded {
  readonly codes: Uint8Array;
  /** Where a code starts in the text. */
  offsetOf(index: number): number;
}

const [SKIP, ESCAPES] = [0, 1];
/** This control character is kept, to part texts that are folded together. */
export const SEPARATOR = 2;
const BACKSLASH = 92;
/** Short calls let V8 switch to optimised code early, and keep `offsetOf` quick. */
const STRETCH = 1024;

const FOLD = Uint8Array.from({ length: 256 }, (_, code) =>
  code <= 32 || code === BACKSLASH ? SKIP : code >= 65 && code <= 90 ? code + 32 : code,
);
// URL-safe base64 reads as the standard alphabet.
FOLD[45] = 43;
FOLD[95] = 47;
const FOLD_OR_ESCAPE = FOLD.slice();
FOLD_OR_ESCAPE[SEPARATOR] = SEPARATOR;
for (const character of '\\%\x1b') FOLD_OR_ESCAPE[character.charCodeAt(0)] = ESCAPES;

// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes begin with the escape character
const ESCAPE = /%([\da-f]{2})|\\{1,8}(?:u([\da-f]{4})|x([\da-f]{2})|([a-z]))?|\x1b\[[\d;]*[mK]/iy;

function escapeAt(text: string, at: number): { code: number; length: number } {
  ESCAPE.lastIndex = at;
  const match = ESCAPE.exec(text);
  if (!match) return { code: text.charCodeAt(at), length: 1 };
  const hex = match[1] ?? match[2] ?? match[3];
  const letter = match[4] && !'nrt'.includes(match[4]) ? match[4].charCodeAt(0) : SKIP;
  return { code: hex ? Number.parseInt(hex, 16) : letter, length: match[0].length };
}

/** The hot loop. It folds in place, with no branch that depends on the text, and stops at an escape. */
function foldStretch(bytes: Uint8Array, cursor: { at: number; count: number }, to: number): void {
  let { at, count } = cursor;
  for (; at < to; at++) {
    const code = FOLD_OR_ESCAPE[bytes[at] as number] as number;
    if (code === ESCAPES) break;
    bytes[count] = code;
    count += (code + 255) >> 8;
  }
  cursor.at = at;
  cursor.count = count;
}

/** A character counts by its low byte, which is enough to tell values apart. */
export function folded(text: string): Folded {
  const bytes = Buffer.from(text, 'latin1');
  const cursor = { at: 0, count: 0 };
  // Where each stretch starts, in the text and in the codes.
  const starts: number[] = [];
  const counts: number[] = [];
  while (cursor.at < text.length) {
    starts.push(cursor.at);
    counts.push(cursor.count);
    if (FOLD_OR_ESCAPE[bytes[cursor.at] as number] === ESCAPES) {
      const { code, length } = escapeAt(text, cursor.at);
      if (FOLD[code & 255] !== SKIP) bytes[cursor.count++] = FOLD[code & 255] as number;
      cursor.at += length;
      starts.push(cursor.at);
      counts.push(cursor.count);
    }
    foldStretch(bytes, cursor, Math.min(text.length, cursor.at + STRETCH));
  }

  function offsetOf(index: number): number {
    let [low, high] = [0, counts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >>> 1;
      if ((counts[middle] as number) <= index) low = middle;
      else high = middle - 1;
    }
    let at = starts[low] as number;
    for (let count = counts[low] as number; ; at++) {
      if (FOLD_OR_ESCAPE[text.charCodeAt(at) & 255] !== SKIP && count++ === index) return at;
    }
  }

  return { codes: bytes.subarray(0, cursor.count), offsetOf };
}

/** The end, in the text, of the character or escape that starts at `offset`. */
export const endOf = (text: string, offset: number): number => offset + escapeAt(text, offset).length;
