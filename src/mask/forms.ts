// The spellings in which a secret reaches an output.
import { unique } from '../core/text';
import type { Secret } from '../detect/secret';
import { sharedEndLength, sharedStartLength } from '../detect/shared-parts';

/** A run of this many characters of a random value gives it away. */
export const FRAGMENT = 12;
/** Folding shortens a value that holds escapes of its own: twelve characters with two of them fold to eight. */
export const SHORT_FRAGMENT = 8;

/** Which parts of a form give the value away. */
interface Fragments {
  /** This many characters at its start and at its end are common to many values, and do not count. */
  readonly sharedStart?: number;
  readonly sharedEnd?: number;
  /** `FRAGMENT` unless given. */
  readonly shortest?: number;
}

export interface Form {
  readonly text: string;
  /** How it is compared with an output. See folding.ts. */
  readonly comparison: 'folded' | 'folded-with-escapes' | 'exact';
  /** Without this, only the whole form counts. */
  readonly fragments?: Fragments;
  /** It could be part of a longer word or number, and does not count there. */
  readonly mustStandAlone?: boolean;
}

/** One character for each UTF-8 byte, as a stream that is read byte by byte shows it. */
const asBytes = (text: string): string => Buffer.from(text).toString('latin1');

const reverse = (text: string): string => text.split('').reverse().join('');

/** The characters of base64 that depend on the value alone, when `offset` other bytes of a group of three precede it. */
function base64At(offset: number, bytes: Buffer): string {
  const shifted = Buffer.concat([Buffer.alloc(offset), bytes]);
  return shifted.toString('base64').slice(Math.ceil((offset * 4) / 3), Math.floor((shifted.length * 4) / 3));
}

function encodingsOf(value: string): string[] {
  const bytes = Buffer.from(value);
  return [bytes.toString('hex'), base64At(0, bytes), base64At(1, bytes), base64At(2, bytes)];
}

const HTML_ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** A value with signs or spaces, as a web page, a form and a shell's trace write it. */
function quotedSpellingsOf(value: string): string[] {
  if (!/[&<>"' ]/.test(value)) return [];
  const html = value.replace(/[&<>"]/g, (sign) => HTML_ENTITIES[sign] ?? sign);
  const apostrophes = ['&#39;', '&#x27;', '&#039;'].map((entity) => html.replaceAll("'", entity));
  return [html, ...apostrophes, value.replaceAll(' ', '+'), value.replaceAll("'", "'''")];
}

/** The value itself comes first. */
const spellingsOf = (value: string): string[] =>
  unique([value, asBytes(value), asBytes(value).replaceAll('%', '%25'), ...quotedSpellingsOf(value)]);

const HOLDS_ESCAPE = /%[\da-f]{2}|\\[nrtxu]/i;

function foldedForms(text: string, fragments?: Fragments): Form[] {
  if (!HOLDS_ESCAPE.test(text)) return [{ text, comparison: 'folded', fragments }];
  // A line break, or the edge of a fragment, can part one of the value's own escapes, which then is not decoded.
  return [
    { text, comparison: 'folded', fragments: fragments && { ...fragments, shortest: SHORT_FRAGMENT } },
    { text, comparison: 'folded-with-escapes', fragments },
  ];
}

/** Base64 of fewer characters matches by chance. */
const SHORTEST_ENCODING = 7;
const WORD_OR_NUMBER = /^(?:[A-Za-z]+|\d+|\w{1,7})$/;

/** Folding drops white space and escapes, which can leave too little of a short value. */
function exactForms(value: string): Form[] {
  const spellings = [
    value,
    value.replaceAll(' ', ''),
    asBytes(value),
    encodeURIComponent(value.toWellFormed()),
    JSON.stringify(value).slice(1, -1),
  ];
  const mustStandAlone = WORD_OR_NUMBER.test(value);
  const encodings = encodingsOf(value).filter((text) => text.length >= SHORTEST_ENCODING);
  return [
    ...unique(spellings).map((text): Form => ({ text, comparison: 'exact', mustStandAlone })),
    ...encodings.map((text): Form => ({ text, comparison: 'exact' })),
  ];
}

function formsOfWholeValue(value: string): Form[] {
  // Folded, a short phrase such as red_fox would match the words "Red Fox". One with a sign in it does not.
  const isDistinct = value.length >= 20 || /[^\w ./%\\-]/.test(value);
  const folded = [...encodingsOf(value), ...(isDistinct ? spellingsOf(value) : [])];
  return [
    ...exactForms(value),
    ...folded.map((text): Form => ({ text, comparison: 'folded' })),
    ...foldedForms(reverse(value)),
  ];
}

function formsOfRandomValue(value: string): Form[] {
  // Half of a fragment may lie in the shared start.
  const sharedStart = Math.max(0, sharedStartLength(value) - FRAGMENT / 2);
  const sharedEnd = sharedEndLength(value);
  const fragmentsOf = (text: string): Fragments => ({
    sharedStart: Math.round((sharedStart / value.length) * text.length),
    sharedEnd,
  });
  const others = [...spellingsOf(value).slice(1), ...encodingsOf(value)];
  const foldsTooShort = value.length < 2 * FRAGMENT && /[\s\\%]/.test(value);
  return [
    ...foldedForms(value, fragmentsOf(value)),
    ...foldedForms(reverse(value), { sharedEnd: sharedStart }),
    ...others.map((text): Form => ({ text, comparison: 'folded', fragments: fragmentsOf(text) })),
    ...(foldsTooShort ? exactForms(value) : []),
  ];
}

/** A weak secret has none: it is masked by where it stands. */
export function formsOf({ value, kind }: Secret): Form[] {
  if (kind === 'weak') return [];
  return kind === 'whole' ? formsOfWholeValue(value) : formsOfRandomValue(value);
}

/** A value of this length may be a private key, whose lines are joined in it. */
const LONG_VALUE = 64;

/** Only the value as it stands, for when a text holds more secrets than can be remembered. */
export function plainFormsOf({ value, kind }: Secret): Form[] {
  if (kind === 'weak') return [];
  if (value.length < LONG_VALUE) return [{ text: value, comparison: 'exact' }];
  return [{ text: value, comparison: 'folded', fragments: { sharedStart: sharedStartLength(value) } }];
}
