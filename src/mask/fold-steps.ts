// The table by which text is folded, one byte at a time. With the escapes in a table, the loop over it has no branch,
// so V8 optimises it once, whatever the text holds.

/** This control character is kept, to part texts that are folded together. */
export const SEPARATOR = 2;

const [PLAIN, BACKSLASH, ESCAPE, COLOUR, UNICODE, UNICODE_SECOND] = [0, 1, 2, 3, 4, 5];
/** Before the two digits that give a byte. Each is followed by 16 states, one for each first digit. */
const [PAIR, UNICODE_PAIR] = [6, 23];
const STATES = 40;

/** White space, control characters and backslashes give 0, for nothing. */
const CODES = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte <= 32 || byte === 92 ? 0 : byte >= 65 && byte <= 90 ? byte + 32 : byte,
);
// URL-safe base64 reads as the standard alphabet.
CODES[45] = 43;
CODES[95] = 47;

/**
 * The step for a byte is at `state * 256 + byte`. Its bytes are, from the lowest: the code to add, the next state,
 * and how many codes to take back first, since the start of an escape counts as plain text until it is complete.
 */
export const STEPS = new Int32Array(STATES * 256);
export const STATE = 0xff00;
export const MOST_TAKEN_BACK = 'u004'.length;

function on(state: number, characters: string, next: number, code?: number, takenBack = 0): void {
  for (let at = 0; at < characters.length; at++) {
    const byte = characters.charCodeAt(at);
    STEPS[state * 256 + byte] = (code ?? (CODES[byte] as number)) | (next << 8) | (takenBack << 16);
  }
}

STEPS.set(CODES);
STEPS[SEPARATOR] = SEPARATOR;
on(PLAIN, '%', PAIR);
on(PLAIN, '\\', BACKSLASH);
on(PLAIN, '\x1b', ESCAPE);
// Any byte that does not continue an escape is read as in plain text.
for (let state = 1; state < STATES; state++) STEPS.copyWithin(state * 256, 0, 256);

const DIGITS = '0 1 2 3 4 5 6 7 8 9 aA bB cC dD eE fF'.split(' ');
on(BACKSLASH, 'nrt', PLAIN, 0);
on(BACKSLASH, 'x', PAIR);
on(BACKSLASH, 'u', UNICODE);
on(UNICODE, DIGITS.join(''), UNICODE_SECOND);
on(UNICODE_SECOND, DIGITS.join(''), UNICODE_PAIR);
on(ESCAPE, '[', COLOUR, 0);
on(COLOUR, '0123456789;', COLOUR, 0);
on(COLOUR, 'mK', PLAIN, 0);
for (const pair of [PAIR, UNICODE_PAIR]) {
  const takenBack = pair === PAIR ? '%4'.length : MOST_TAKEN_BACK;
  for (let high = 0; high < 16; high++) {
    on(pair, DIGITS[high] as string, pair + 1 + high);
    for (let low = 0; low < 16; low++)
      on(pair + 1 + high, DIGITS[low] as string, PLAIN, CODES[high * 16 + low], takenBack);
  }
}
