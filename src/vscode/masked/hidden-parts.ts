// Says which parts of an env file's text the masked view hides.
import { createHash } from 'node:crypto';
import { maskName } from '../../detect/safe-names';
import type { Secret } from '../../detect/secret';
import { looksLikeValue } from '../../detect/variable-names';
import { createMasker, MASK } from '../../mask/masker';
import { type Entry, parseDotenv } from '../../sources/formats/dotenv';

export interface Range {
  readonly start: number;
  readonly end: number;
}

export interface HiddenPart extends Range {
  /** The variable that it belongs to. */
  readonly name: string;
  readonly value: string;
  /** What stands around it and decides how it is read: see `quotingOf`. */
  readonly quoting: string;
  /** A hash of its column and its masked line, by which it is found again after its value has changed. */
  readonly place: string;
}

/** The name for a value in a comment, or on a line of its own. */
const NO_VARIABLE = 'secret';
/** The file itself may hold text that reads like a mask. Left as it is, it would be saved as a value. */
const LITERAL_MASK = 'literal-mask';
/** Values such as `sk_live_4eC3`, with no space, quote, `#` or `$`, mean the same with any quotes or none. */
const READS_ALIKE_ANYWHERE = /^[\w@%+=:,./-]*$/;

export const maskOf = (label: string): string => `[serein:${label}]`;

export const masksIn = (text: string): (Range & { label: string })[] =>
  Array.from(text.matchAll(MASK), ({ 0: mask, 1: label = '', index }) => ({
    label,
    start: index,
    end: index + mask.length,
  }));

/** `ranges` are in order and do not overlap. */
export function replaceRanges<T extends Range>(text: string, ranges: readonly T[], by: (range: T) => string): string {
  const pieces = ranges.map((range, at) => text.slice(ranges[at - 1]?.end ?? 0, range.start) + by(range));
  return pieces.join('') + text.slice(ranges.at(-1)?.end ?? 0);
}

export const entryAround = (entries: readonly Entry[], { start }: Range): Entry | undefined =>
  entries.findLast((entry) => entry.start <= start && start < entry.end);

const lineStartOf = (text: string, offset: number): number => text.lastIndexOf('\n', offset - 1) + 1;

export function lineAround(text: string, { start, end }: Range): string {
  const lineEnd = text.indexOf('\n', end);
  return text.slice(lineStartOf(text, start), lineEnd < 0 ? undefined : lineEnd).trim();
}

/**
 * The user cannot see that a value holds a `#`, a `$` or several lines, and so that other quotes, or a comment sign
 * before its first line alone, would change it. A value reads the same wherever this function gives the same answer.
 */
export function quotingOf(maskedText: string, entries: readonly Entry[], mask: Range, value: string): string {
  if (READS_ALIKE_ANYWHERE.test(value)) return '';
  const isHalfComment = value.includes('\n') && lineAround(maskedText, mask).startsWith('#');
  return isHalfComment ? '#' : (entryAround(entries, mask)?.quote ?? '');
}

function rangesToHide(text: string, secrets: readonly Secret[]): (Range & { name: string })[] {
  const entries = parseDotenv(text);
  const values = createMasker(secrets)
    .find(text)
    .map(({ start, end }) => {
      const name = entryAround(entries, { start, end })?.name;
      return { start, end, name: name && !looksLikeValue(name) ? maskName(name) : NO_VARIABLE };
    });
  const literals = masksIn(text)
    .filter((mask) => !values.some(({ start, end }) => start < mask.end && mask.start < end))
    .map(({ start, end }) => ({ start, end, name: LITERAL_MASK }));
  return [...values, ...literals].sort((a, b) => a.start - b.start);
}

export function findHiddenParts(text: string, secrets: readonly Secret[]): HiddenPart[] {
  const ranges = rangesToHide(text, secrets);
  const masked = replaceRanges(text, ranges, ({ name }) => maskOf(name));
  const [entries, masks] = [parseDotenv(masked), masksIn(masked)];
  return ranges.map((range, at) => {
    const [value, mask = range] = [text.slice(range.start, range.end), masks[at]];
    const quoting = quotingOf(masked, entries, mask, value);
    const column = mask.start - lineStartOf(masked, mask.start);
    // Places are stored. A line may hold a secret that no rule knows, so only its hash is.
    const place = createHash('sha256')
      .update(`${column} ${lineAround(masked, mask)}`)
      .digest('base64');
    return { ...range, value, quoting, place };
  });
}

/** A value of several lines takes one line of the masked view. Lines are counted from 1. */
export function maskedLineOf(text: string, secrets: readonly Secret[], line: number): number {
  const offset = text.split('\n', line - 1).reduce((sum, one) => sum + one.length + 1, 0);
  const before = rangesToHide(text, secrets).filter(({ start }) => start < offset);
  return replaceRanges(text.slice(0, offset), before, () => '').split('\n').length;
}
