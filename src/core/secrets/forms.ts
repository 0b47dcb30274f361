// The spellings in which a secret reaches an output.
import { unique } from '../text';
import type { Secret } from './classify';
import { randomStart } from './randomness';

/** A run of this many characters of a random value gives it away. */
export const FRAGMENT = 12;

export interface Form {
  readonly name: string;
  readonly text: string;
  /** A fragment counts after and before this many characters, which many values share. Without it, all must match. */
  readonly telling?: { readonly after?: number; readonly before?: number };
}

/** One character for each UTF-8 byte, as a stream that is read byte by byte shows it. */
const asBytes = (text: string): string => Buffer.from(text).toString('latin1');

const reversed = (text: string): string => text.split('').reverse().join('');

const hex = (bytes: string): string => Buffer.from(bytes, 'latin1').toString('hex');

/** The base64 characters that depend on these bytes alone, when `shift` other bytes come before them. */
const base64 = (bytes: string, shift: number): string =>
  Buffer.from('\0'.repeat(shift) + bytes, 'latin1')
    .toString('base64')
    .slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + bytes.length) * 4) / 3));

/** A value's own backslashes and percent signs would read as escapes. With these stand-ins, they do not. */
export const withoutEscapes = (text: string): string => text.replace(/[%\\]/g, '\x7f');

/** Forms that are sought in folded text. */
export function foldedForms({ name, value, kind }: Secret): Form[] {
  if (kind === 'weak') return [];
  const bytes = asBytes(value);
  const encoded = [hex(bytes), base64(bytes, 0), base64(bytes, 1), base64(bytes, 2)];
  const plain = unique([value, bytes, withoutEscapes(value), bytes.replaceAll('%', '%25')]);
  if (kind === 'whole') {
    // Folded, a short phrase such as jwt_secret would match the variable's own name.
    return [...encoded, reversed(withoutEscapes(value)), ...(value.length >= 20 ? plain : [])].map((text) => ({
      name,
      text,
    }));
  }
  const from = Math.max(0, randomStart(value) - FRAGMENT / 2);
  const share = from / value.length;
  return [
    ...[...plain, ...encoded].map(
      (text): Form => ({ name, text, telling: { after: Math.round(share * text.length) } }),
    ),
    { name, text: reversed(withoutEscapes(value)), telling: { before: from } },
  ];
}

/** Forms that are sought as they are, since they can be shorter than a fragment. */
export function exactForms({ value, kind }: Secret): string[] {
  if (kind === 'random' && value.length >= 2 * FRAGMENT) return [];
  const bytes = asBytes(value);
  const urlEncoded = bytes.replace(/[^\w.~!*'()-]/g, (byte) => `%${hex(byte).toUpperCase()}`);
  const spellings = [value, bytes, urlEncoded, JSON.stringify(value).slice(1, -1)];
  return unique(kind === 'weak' ? spellings : [...spellings, ...[0, 1, 2].map((shift) => base64(bytes, shift))]);
}
