// Changes one entry of an env file, and keeps the rest as it is: comments, order, line ends and encoding.
import { readFileSync } from 'node:fs';
import { say, UserError } from '../core/message';
import { lineEndOf } from '../core/text';
import { entrySecrets } from '../detect/file-secrets';
import { encodingOf, statOf } from '../platform/files';
import { baseName } from '../platform/paths';
import { activeEntries, type Entry, parseDotenv } from '../sources/formats/dotenv';
import { isDotenvFile } from './format';

const NEEDS_NO_QUOTES = /^[\w@%+=:,./-]*$/;
/** A shell reads these, and passes on only what is exported. */
const SHELL_FILE = /^\.envrc|\.(ba|z)?sh$/i;
/** As in `export A=1 B=2`, where a shell sees two settings and a dotenv loader one. */
const SECOND_ASSIGNMENT = /\s[A-Z_][A-Z\d_]*=/;

/** A spelling that a shell and the dotenv loaders all read alike. */
function quote(value: string): string {
  if (NEEDS_NO_QUOTES.test(value)) return value;
  if (!/['\r\n]/.test(value)) return `'${value}'`;
  if (!/["$`\\\r]/.test(value)) return `"${value}"`;
  // What is left is a value of several lines, with a sign that a shell would act on between double quotes.
  if (!/['\r]/.test(value)) return `'${value}'`;
  throw new UserError(say('Env file loaders disagree on how to quote this value. It has to be entered by hand.'));
}

export const entriesNamed = (text: string, name: string): Entry[] =>
  parseDotenv(text).filter((entry) => entry.name === name && !entry.commented);

/** The value that a loader would use. */
export const valueIn = (text: string, name: string): string | undefined => entriesNamed(text, name).at(-1)?.value;

function refuseSharedLine({ name, value, quote, line }: Entry): void {
  if (!quote && SECOND_ASSIGNMENT.test(value))
    throw new UserError(say('{0} shares line {1} with another setting. It has to be changed by hand.', name, line));
}

/** The text with another value in the entry's place. A comment after it stays. */
export function replaceValue(text: string, entry: Entry, value: string): string {
  refuseSharedLine(entry);
  const isEmpty = entry.end === entry.start;
  // A space between the sign and the value would make a shell run the value.
  const head = isEmpty ? text.slice(0, entry.start).replace(/(?<=\S=)[ \t]+$/, '') : text.slice(0, entry.start);
  // In PASSWORD=abc#def, what looks like a comment is the rest of the secret.
  const hashIsSecret = !entry.quote && entrySecrets(entry).length > 0;
  const rest = hashIsSecret ? text.slice(entry.end).replace(/^#\S*/, '') : text.slice(entry.end);
  return head + quote(value) + (rest.startsWith('#') ? ' ' : '') + rest;
}

/** Changes the entry that a loader would use, or adds one at the end. `prefix` goes before a new one. */
export function withSetting(text: string, name: string, value: string, prefix = ''): string {
  const entry = entriesNamed(text, name).at(-1);
  if (entry) return replaceValue(text, entry, value);
  const lineEnd = lineEndOf(text);
  const endsLine = /^\uFEFF?$|\n$/.test(text);
  return `${text}${endsLine ? '' : lineEnd}${prefix}${name}=${quote(value)}${lineEnd}`;
}

/** Removes the lines of every entry of that name. */
export function withoutSetting(text: string, name: string): string {
  return entriesNamed(text, name).reduceRight((rest, entry) => {
    refuseSharedLine(entry);
    const start = rest[entry.lineStart] === '\uFEFF' ? entry.lineStart + 1 : entry.lineStart;
    return rest.slice(0, start) + rest.slice(entry.end).replace(/^.*(\r\n?|\n)?/, '');
  }, text);
}

export function encode(text: string, encoding: string): Buffer {
  const bytes = Buffer.from(text, encoding === 'utf-8' ? 'utf8' : 'utf16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}

export interface EditableFile {
  readonly path: string;
  /** Absent for a file that is yet to be created. */
  readonly bytes?: Buffer;
  readonly text: string;
}

/** Reads an env file, and throws unless it can be written back without harm. */
export function openForEditing(path: string): EditableFile {
  const stats = statOf(path);
  if (stats && !stats.isFile()) throw new UserError(say('{0} is not a regular file, so it was left alone.', path));
  const bytes = stats && readFileSync(path);
  const text = bytes ? new TextDecoder(encodingOf(bytes), { ignoreBOM: true }).decode(bytes) : '';
  if (bytes && (text.includes('\0') || !encode(text, encodingOf(bytes)).equals(bytes)))
    throw new UserError(say('{0} is not saved as UTF-8, so it was left alone. Save it as UTF-8 first.', path));
  if (!isDotenvFile(path, text))
    throw new UserError(say('{0} is not a file of NAME=VALUE lines, so it was left alone.', path));
  return { path, bytes, text };
}

/** The file's bytes with `name` set to `value`, or removed for `undefined`. */
export function bytesWithSetting({ path, bytes, text }: EditableFile, name: string, value: string | undefined): Buffer {
  const isSourced = SHELL_FILE.test(baseName(path));
  const changed =
    value === undefined ? withoutSetting(text, name) : withSetting(text, name, value, isSourced ? 'export ' : '');
  // A quote that was left open further up can swallow the new line.
  if (activeEntries(changed).get(name)?.value !== value)
    throw new UserError(say('{0} would not read back from {1}. Look for a quote that is not closed.', name, path));
  return encode(changed, bytes ? encodingOf(bytes) : 'utf-8');
}

/** All of it or nothing, through a link too. A new file is private to the user. */
export async function saveEnvFile(path: string, bytes: Buffer): Promise<void> {
  // Loaded late, since it takes over the process's signals.
  const { writeFile } = await import('atomically');
  await writeFile(path, bytes, statOf(path) ? {} : { mode: 0o600 });
}

/** Sets one entry, whatever it held, and creates the file if need be. */
export async function writeSetting(path: string, name: string, value: string): Promise<void> {
  await saveEnvFile(path, bytesWithSetting(openForEditing(path), name, value));
}
