// The text of a file, and why programs may read another text from it.
import { isUtf8 } from 'node:buffer';
import { type Message, say } from '../core/message';
import { encodingOf } from '../platform/files';

/** A name and its `=` with no zeros between them, which UTF-16 would put beside each ASCII character. */
const UTF8_ASSIGNMENT = /\w{3}=/;
/** A byte order mark of UTF-16, as Latin-1 and UTF-8 read it. */
const MISREAD_MARK = /^(?:ÿþ|þÿ|\uFFFD{2})/gm;
const TAB = 9;

export const textOf = (bytes: Buffer): string => new TextDecoder(encodingOf(bytes)).decode(bytes);

/** Why programs would read different values from an env file. `name` is how the message calls it. */
export function decodingProblem(name: string, bytes: Buffer): Message | undefined {
  const isUtf16 = encodingOf(bytes) !== 'utf-8';
  if (!isUtf16 && !bytes.includes(0)) {
    if (isUtf8(bytes)) return undefined;
    return say('{0} is not UTF-8 (it may be Latin-1), so its accents are garbled. Save it again as UTF-8.', name);
  }
  // Windows PowerShell's `>>` adds UTF-16 to any file.
  if (UTF8_ASSIGNMENT.test(bytes.toString('latin1')) || (isUtf16 && bytes.length % 2 === 1))
    return say('{0} mixes UTF-16 and UTF-8, so some of its lines are garbled. Save it again as UTF-8.', name);
  if (isUtf16) return undefined;
  return say('{0} holds zero bytes, as UTF-16 with no byte order mark does. Save it again as UTF-8.', name);
}

/**
 * What programs print of a file that has such a problem. No encoding is guessed: a terminal drops the zeros, Node
 * reads UTF-8 and Java reads Latin-1, and a value has to be masked in each of those forms.
 */
export function garbledTextsOf(bytes: Buffer): string[] {
  const withoutZeros = bytes.filter((byte) => byte !== 0);
  return ['utf-8', 'windows-1252'].map((encoding) =>
    new TextDecoder(encoding).decode(withoutZeros).replace(MISREAD_MARK, ''),
  );
}

/** Text has no control characters below the tab, apart from the single zeros of UTF-16. */
export const isBinary = (bytes: Buffer): boolean =>
  bytes.includes('\0\0\0') || bytes.subarray(0, 1024).some((byte) => byte > 0 && byte < TAB);
