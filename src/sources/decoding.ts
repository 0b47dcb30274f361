// Files whose bytes are not the text that they seem to be.
import { isUtf8 } from 'node:buffer';
import { type Message, say } from '../core/message';
import { encodingOf } from '../platform/files';

export const textOf = (bytes: Buffer): string => new TextDecoder(encodingOf(bytes)).decode(bytes);

/** Why programs would read different values from an env file. `name` is how the message calls it. */
export function decodingProblem(name: string, bytes: Buffer): Message | undefined {
  // UTF-16 puts a zero beside each ASCII character, so a run without one was added by another program.
  const hasPlainRun = (): boolean => /\w{3}=/.test(bytes.toString('latin1'));
  const mixed = say('{0} mixes UTF-16 and UTF-8, so some of its lines are garbled. Save it again as UTF-8.', name);
  if (encodingOf(bytes) !== 'utf-8') return bytes.length % 2 === 1 || hasPlainRun() ? mixed : undefined;
  if (bytes.includes(0))
    return hasPlainRun()
      ? mixed
      : say('{0} holds zero bytes, as UTF-16 with no byte order mark does. Save it again as UTF-8.', name);
  return isUtf8(bytes)
    ? undefined
    : say('{0} is not UTF-8 (it may be Latin-1), so its accents are garbled. Save it again as UTF-8.', name);
}

/** What different programs make of a file that does not decode cleanly. Each could print its own reading. */
export function readingsOf(bytes: Buffer): string[] {
  const withoutZeros = Buffer.from(bytes.filter((byte) => byte !== 0));
  const others = [withoutZeros.toString('utf8'), new TextDecoder('windows-1252').decode(withoutZeros)];
  // What is left of a byte order mark would hide the first name.
  return [textOf(bytes), ...others.map((text) => text.replace(/^(?:ÿþ|þÿ|\uFFFD{2})/gm, ''))];
}

const TAB = 9;

/** Text has no control characters below the tab, apart from the single zeros of UTF-16. */
export const isBinary = (bytes: Buffer): boolean =>
  bytes.includes('\0\0\0') || bytes.subarray(0, 1024).some((byte) => byte > 0 && byte < TAB);
