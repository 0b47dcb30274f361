// The spellings in which a secret reaches an output.
import { unique } from '../core/text';
import type { Secret } from '../detect/classify';
import { randomStart } from '../detect/randomness';

/** A run of this many characters of a random value gives it away. */
export const FRAGMENT = 12;

export interface Form {
  readonly secret: Secret;
  readonly text: string;
  /** A fragment counts after and before this many characters, which many values share. Without it, all must match. */
  readonly telling?: { readonly after?: number; readonly before?: number };
}

/** One character for each UTF-8 byte, as a stream that is read byte by byte shows it. */
const asBytes = (text: string): string => Buffer.from(text).toString('latin1');

const reversed = (text: string): string => text.split('').reverse().join('');

/** Hex, then for each of base64's three alignments the characters that depend on the value alone. */
function encodings(value: string): string[] {
  const padded = Buffer.from(`\0\0${value}`);
  const base64 = (shift: number): string =>
    padded
      .toString('base64', 2 - shift)
      .slice(Math.ceil((shift * 4) / 3), Math.floor(((padded.length - 2 + shift) * 4) / 3));
  return [padded.toString('hex', 2), base64(0), base64(1), base64(2)];
}

/** A value's own backslashes and percent signs would read as escapes. With these stand-ins, they do not. */
export const withoutEscapes = (text: string): string => text.replace(/[%\\]/g, '\x7f');

const HTML: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** A value with signs or spaces, as a web page, a form and a shell's trace write it. */
function quotings(value: string): string[] {
  if (!/[&<>"' ]/.test(value)) return [];
  const html = value.replace(/[&<>"]/g, (sign) => HTML[sign] ?? sign);
  const apostrophes = ['&#39;', '&#x27;', '&#039;'].map((entity) => html.replaceAll("'", entity));
  return [html, ...apostrophes, value.replaceAll(' ', '+'), value.replaceAll("'", "'''")];
}

/** Forms that are sought in folded text. */
export function foldedForms(secret: Secret): Form[] {
  const { value, kind } = secret;
  if (kind === 'weak') return [];
  const bytes = asBytes(value);
  const encoded = encodings(value);
  const plain = unique([value, bytes, withoutEscapes(value), bytes.replaceAll('%', '%25'), ...quotings(value)]);
  if (kind === 'whole') {
    // Folded, a short phrase such as jwt_secret would match the variable's own name. One with a sign in it does not.
    const isDistinct = value.length >= 20 || /[^\w ./%\\-]/.test(value);
    return [...encoded, reversed(withoutEscapes(value)), ...(isDistinct ? plain : [])].map((text) => ({
      secret,
      text,
    }));
  }
  const from = Math.max(0, randomStart(value) - FRAGMENT / 2);
  const share = from / value.length;
  return [
    ...[...plain, ...encoded].map(
      (text): Form => ({ secret, text, telling: { after: Math.round(share * text.length) } }),
    ),
    { secret, text: reversed(withoutEscapes(value)), telling: { before: from } },
  ];
}

/** Forms that are sought as they are, since they can be shorter than a fragment. */
export function exactForms({ value, kind }: Secret): string[] {
  // Folding drops white space and escapes, which can leave too little of a short value.
  if (kind === 'random' && (value.length >= 2 * FRAGMENT || !/[\s\\%]/.test(value))) return [];
  const spellings = [
    value,
    value.replaceAll(' ', ''),
    asBytes(value),
    encodeURIComponent(value.toWellFormed()),
    JSON.stringify(value).slice(1, -1),
  ];
  return unique(kind === 'weak' ? spellings : [...spellings, ...encodings(value).slice(1)]);
}
