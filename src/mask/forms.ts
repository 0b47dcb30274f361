// The spellings in which a secret reaches an output.
import { unique } from '../core/text';
import { randomStart, sharedEndLength } from '../detect/randomness';
import type { Secret } from '../detect/secret';

/** A run of this many characters of a random value gives it away. */
export const FRAGMENT = 12;

export interface Form {
  readonly text: string;
  /** A `decoded` form is folded as outputs are, a `verbatim` one with its escapes left in, and an `exact` one not at all. */
  readonly reading: 'decoded' | 'verbatim' | 'exact';
  /** A fragment counts after and before this many characters, which many values share. Without it, all must match. */
  readonly telling?: { readonly after?: number; readonly before?: number; readonly least?: number };
  /** It could be part of a longer word or number, and does not count there. */
  readonly isWord?: boolean;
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

const HTML: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** A value with signs or spaces, as a web page, a form and a shell's trace write it. */
function quotings(value: string): string[] {
  if (!/[&<>"' ]/.test(value)) return [];
  const html = value.replace(/[&<>"]/g, (sign) => HTML[sign] ?? sign);
  const apostrophes = ['&#39;', '&#x27;', '&#039;'].map((entity) => html.replaceAll("'", entity));
  return [html, ...apostrophes, value.replaceAll(' ', '+'), value.replaceAll("'", "'''")];
}

/** Escapes of the value's own shorten it when it is folded. Decoded, twelve characters with two of them give eight. */
const OWN_ESCAPE = /%[\da-f]{2}|\\[nrtxu]/i;
export const SHORT_FRAGMENT = 8;

/** A line break, or the edge of a fragment, can part one of the value's own escapes, which then stays as it is. */
const foldedReadings = (text: string, telling?: Form['telling']): Form[] =>
  OWN_ESCAPE.test(text)
    ? [
        { text, reading: 'decoded', telling: telling && { ...telling, least: SHORT_FRAGMENT } },
        { text, reading: 'verbatim', telling },
      ]
    : [{ text, reading: 'decoded', telling }];

const plainSpellings = (value: string): string[] =>
  unique([value, asBytes(value), asBytes(value).replaceAll('%', '%25'), ...quotings(value)]);

/** Base64 of fewer characters matches by chance. */
const SHORTEST_ENCODING = 7;

/** Folding drops white space and escapes, which can leave too little of a short value. */
function exactForms(value: string): Form[] {
  const spellings = [
    value,
    value.replaceAll(' ', ''),
    asBytes(value),
    encodeURIComponent(value.toWellFormed()),
    JSON.stringify(value).slice(1, -1),
  ];
  const isWord = /^(?:[A-Za-z]+|\d+|\w{1,7})$/.test(value);
  const encoded = encodings(value).filter((text) => text.length >= SHORTEST_ENCODING);
  return [
    ...unique(spellings).map((text): Form => ({ text, reading: 'exact', isWord })),
    ...encoded.map((text): Form => ({ text, reading: 'exact' })),
  ];
}

function wholeForms(value: string): Form[] {
  // Folded, a short phrase such as red_fox would match the words "Red Fox". One with a sign in it does not.
  const isDistinct = value.length >= 20 || /[^\w ./%\\-]/.test(value);
  const decoded = [...encodings(value), ...(isDistinct ? plainSpellings(value) : [])];
  return [
    ...exactForms(value),
    ...decoded.map((text): Form => ({ text, reading: 'decoded' })),
    ...foldedReadings(reversed(value)),
  ];
}

function randomForms(value: string): Form[] {
  const from = Math.max(0, randomStart(value) - FRAGMENT / 2);
  const tellingOf = (text: string): Form['telling'] => ({
    after: Math.round((from / value.length) * text.length),
    before: sharedEndLength(value),
  });
  const others = [...plainSpellings(value).slice(1), ...encodings(value)];
  return [
    ...foldedReadings(value, tellingOf(value)),
    ...foldedReadings(reversed(value), { before: from }),
    ...others.map((text): Form => ({ text, reading: 'decoded', telling: tellingOf(text) })),
    ...(value.length < 2 * FRAGMENT && /[\s\\%]/.test(value) ? exactForms(value) : []),
  ];
}

/** A weak secret has none: it is masked by where it stands. */
export function formsOf({ value, kind }: Secret): Form[] {
  if (kind === 'weak') return [];
  return kind === 'whole' ? wholeForms(value) : randomForms(value);
}

/** Only the value as it stands, for when a text holds more secrets than can be remembered. */
export const plainForm = ({ value, kind }: Secret): Form[] => {
  if (kind === 'weak') return [];
  // A private key's lines are joined in its value.
  return value.length >= 64
    ? [{ text: value, reading: 'decoded', telling: { after: randomStart(value) } }]
    : [{ text: value, reading: 'exact' }];
};
