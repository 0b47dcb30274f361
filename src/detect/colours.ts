// Takes out a terminal's colour codes, which stand between a name and its value, and even inside them.
// A regular expression would do, but V8 makes an object for each piece between two codes, and is several times slower.
import { withBuffer } from './bytes';

export interface PlainText {
  readonly text: string;
  /** Where a character of `text` stood before the codes were taken out. */
  originalOffset(at: number): number;
}

const codeOf = (character: string): number => character.charCodeAt(0);

const ESCAPE = 0x1b;
const BACKSLASH = codeOf('\\');
const ESCAPE_IN_JSON = Array.from('\\u001b', codeOf);
const [BRACKET, PARENTHESIS] = [codeOf('['), codeOf('(')];
const [SET_COLOUR, CLEAR_LINE, ASCII_CHARACTERS] = [codeOf('m'), codeOf('K'), codeOf('B')];
const LONGEST_PARAMETERS = 40;

const unitAt = (units: Uint16Array, at: number): number => (at < units.length ? (units[at] as number) : 0);

/** Digits, `:` and `;`. */
const isParameter = (unit: number): boolean => unit >= 0x30 && unit <= 0x3b;

/** Where the `ESC [1;31m`, `ESC [K` or `ESC (B` that starts at `start` ends, or `start` if there is none. */
function endOfCode(units: Uint16Array, start: number): number {
  let at = start + 1;
  if (units[start] !== ESCAPE) {
    for (; at - start < ESCAPE_IN_JSON.length; at++) if (unitAt(units, at) !== ESCAPE_IN_JSON[at - start]) return start;
  }
  const opener = unitAt(units, at++);
  // `tput sgr0` writes this before the code that ends a colour.
  if (opener === PARENTHESIS && unitAt(units, at) === ASCII_CHARACTERS) return at + 1;
  if (opener !== BRACKET) return start;
  for (const limit = at + LONGEST_PARAMETERS; at < limit && isParameter(unitAt(units, at)); ) at++;
  const command = unitAt(units, at);
  return command === SET_COLOUR || command === CLEAR_LINE ? at + 1 : start;
}

/** A text in UTF-16, whose plain characters are being moved to its front. */
interface Stripping {
  readonly units: Uint16Array;
  read: number;
  written: number;
}

/** The hot loop. It keeps `count` more characters, or as many as are left. */
function keepPlainCharacters(stripping: Stripping, count: number): void {
  const { units } = stripping;
  let { read, written } = stripping;
  for (const end = written + count; written < end && read < units.length; ) {
    const unit = units[read] as number;
    const next = unit === ESCAPE || unit === BACKSLASH ? endOfCode(units, read) : read;
    if (next === read) units[written++] = units[read++] as number;
    else read = next;
  }
  stripping.read = read;
  stripping.written = written;
}

/** The quick way through a part with no code. */
function keepAllCharacters(stripping: Stripping, count: number): void {
  stripping.units.copyWithin(stripping.written, stripping.read, stripping.read + count);
  stripping.read += count;
  stripping.written += count;
}

function withStripping<T>(text: string, use: (stripping: Stripping, buffer: Buffer) => T): T {
  return withBuffer(2 * text.length, (buffer) => {
    buffer.write(text, 'utf16le');
    return use({ units: new Uint16Array(buffer.buffer, buffer.byteOffset, text.length), read: 0, written: 0 }, buffer);
  });
}

/** The text is stripped in blocks of this many plain characters, and `originalOffset` reads one block again. */
const BLOCK = 256;
const START_OF_CODE_IN_JSON = /\\u001b[[(]/g;

/** Where the next code of each spelling may start, or the end of the text. */
function nextRawCode(text: string, from: number): number {
  const at = text.indexOf('\x1b', from);
  return at < 0 ? text.length : at;
}

function nextCodeInJson(text: string, from: number): number {
  START_OF_CODE_IN_JSON.lastIndex = from;
  return START_OF_CODE_IN_JSON.exec(text)?.index ?? text.length;
}

export function withoutColours(original: string): PlainText {
  let rawCode = nextRawCode(original, 0);
  let codeInJson = nextCodeInJson(original, 0);
  if (Math.min(rawCode, codeInJson) === original.length) return { text: original, originalOffset: (at) => at };

  const blockStarts: number[] = [];
  const text = withStripping(original, (stripping, buffer) => {
    while (stripping.read < original.length) {
      const { read } = stripping;
      blockStarts.push(read);
      if (rawCode < read) rawCode = nextRawCode(original, read);
      if (codeInJson < read) codeInJson = nextCodeInJson(original, read);
      if (read + BLOCK <= Math.min(rawCode, codeInJson)) keepAllCharacters(stripping, BLOCK);
      else keepPlainCharacters(stripping, BLOCK);
    }
    return buffer.toString('utf16le', 0, 2 * stripping.written);
  });

  function originalOffset(at: number): number {
    const block = Math.floor(at / BLOCK);
    const start = blockStarts[block] ?? original.length;
    return withStripping(original.slice(start, blockStarts[block + 1]), (stripping) => {
      keepPlainCharacters(stripping, (at % BLOCK) + 1);
      return start + stripping.read - 1;
    });
  }
  return { text, originalOffset };
}
