// Reduces text to the characters that carry a value, so that wrapping, escaping and letter case hide nothing.

export interface Folded {
  readonly codes: Uint8Array;
  /** Where each code starts in the text. */
  readonly offsets: Uint32Array;
}

const [SKIP, SPECIAL] = [0, 1];
const FOLD = Uint8Array.from({ length: 128 }, (_, code) =>
  code <= 32 ? SKIP : code >= 65 && code <= 90 ? code + 32 : code,
);
// URL-safe base64 reads as the standard alphabet.
FOLD[45] = 43;
FOLD[95] = 47;
const BEGINS_ESCAPE = FOLD.slice();
for (const character of '\\%\x1b') BEGINS_ESCAPE[character.charCodeAt(0)] = SPECIAL;

// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes begin with the escape character
const ESCAPE = /%([\da-f]{2})|\\{1,8}(?:u([\da-f]{4})|x([\da-f]{2})|([a-z]))?|\x1b\[[\d;]*[mK]/iy;

const fold = (code: number): number => (code < 128 ? (code === 92 ? SKIP : (FOLD[code] as number)) : 128 | code);

function escapeAt(text: string, at: number): { code: number; length: number } {
  ESCAPE.lastIndex = at;
  const match = ESCAPE.exec(text);
  if (!match) return { code: text.charCodeAt(at), length: 1 };
  const hex = match[1] ?? match[2] ?? match[3];
  const letter = match[4] && !'nrt'.includes(match[4]) ? match[4].charCodeAt(0) : SKIP;
  return { code: hex ? Number.parseInt(hex, 16) : letter, length: match[0].length };
}

export function folded(text: string): Folded {
  const codes = new Uint8Array(text.length);
  const offsets = new Uint32Array(text.length);
  let count = 0;
  for (let at = 0; at < text.length; at++) {
    const raw = text.charCodeAt(at);
    let code = raw < 128 ? (BEGINS_ESCAPE[raw] as number) : 128 | raw;
    offsets[count] = at;
    if (code === SPECIAL) {
      const escaped = escapeAt(text, at);
      code = fold(escaped.code);
      at += escaped.length - 1;
    }
    if (code !== SKIP) codes[count++] = code;
  }
  return { codes: codes.subarray(0, count), offsets };
}

/** The end, in the text, of the character or escape that starts at `offset`. */
export const endOf = (text: string, offset: number): number => offset + escapeAt(text, offset).length;
