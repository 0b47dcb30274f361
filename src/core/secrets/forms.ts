// The spellings in which a secret reaches an output.
import { unique } from '../text';
import type { Secret } from './classify';
import { randomStart } from './randomness';

/** A run of this many characters of a random value gives it away. */
export const FRAGMENT = 12;

export interface Form {
  readonly name: string;
  readonly text: string;
  /** A fragment counts only inside this range, which leaves shared prefixes out. Without it, all must match. */
  readonly telling?: readonly [from: number, to: number];
}

/** One character for each UTF-8 byte, as a stream that is read byte by byte shows it. */
export const asBytes = (text: string): string =>
  /[^\0-\x7f]/.test(text)
    ? Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join('')
    : text;

const HEX_PAIRS = Array.from({ length: 256 }, (_, byte) => (256 + byte).toString(16).slice(1));

function hex(bytes: string): string {
  let text = '';
  for (let at = 0; at < bytes.length; at++) text += HEX_PAIRS[bytes.charCodeAt(at)];
  return text;
}

/** The base64 characters that depend on these bytes alone, when `shift` other bytes come before them. */
const base64 = (bytes: string, shift: number): string =>
  btoa('\0'.repeat(shift) + bytes).slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + bytes.length) * 4) / 3));

/** Forms that are sought in folded text. */
export function foldedForms({ name, value, kind }: Secret): Form[] {
  if (kind === 'weak') return [];
  const bytes = asBytes(value);
  const encoded = [hex(bytes), base64(bytes, 0), base64(bytes, 1), base64(bytes, 2)];
  const reversed = [...value].reverse().join('');
  // A backslash or a percent sign in the value itself must not be taken for an escape.
  const plain = unique([value, bytes, value.replaceAll('%', '%25'), value.replaceAll('\\', '%5c')]);
  if (kind === 'whole') {
    // Folded, a short phrase such as jwt_secret would match the variable's own name.
    return [...encoded, reversed, ...(value.length >= 20 ? plain : [])].map((text) => ({ name, text }));
  }
  const from = Math.max(0, randomStart(value) - FRAGMENT / 2);
  const share = from / value.length;
  return [
    ...[...plain, ...encoded].map(
      (text): Form => ({ name, text, telling: [Math.round(share * text.length), text.length] }),
    ),
    { name, text: reversed, telling: [0, value.length - from] },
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
