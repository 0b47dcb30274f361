// Every secret in a protected file, whatever its format.
import { unique } from '../core/text';
import { type Entry, parseDotenv } from '../sources/formats/dotenv';
import { quotedPairs } from '../sources/formats/lines';
import type { Candidate } from './candidate';
import { candidatesIn } from './candidates';
import { secretsIn } from './classify';
import { credential } from './credential';
import { isCredible } from './credible';
import { expandedSecrets } from './expansions';
import type { Hints } from './hints';
import { inSequence } from './patterns';
import { privateKeysIn } from './private-keys';
import { SHORTEST_KEY } from './randomness';
import { withSafeNames } from './safe-names';
import { distinct, type Secret, UNNAMED } from './secret';

/** `>>` on a file with no last line break gives `PORT=3000API_KEY=…`. The groups are `3000`, `API_KEY` and the rest. */
const GLUED_ASSIGNMENT = inSequence([/^(.*?[^A-Z_?&;, =])/, /((?:[A-Z]+_)+[A-Z][A-Z\d]*|[A-Z]{5,})/, /=([^=].*)$/]);
/** The pattern is slow on a long value, which is a key or a document anyway. */
const LONGEST_GLUED_VALUE = 2000;

const withoutQuotes = (text: string): string => text.replace(/^(['"])(.*)\1$/, '$2');

function gluedSecrets({ name, value }: Entry, hints?: Hints): Secret[] {
  const match = value.length < LONGEST_GLUED_VALUE ? GLUED_ASSIGNMENT.exec(value) : null;
  if (!match) return [];
  const [, first = '', secondName = '', second = ''] = match;
  // Where the first value ends and the second name starts is a guess, so the second goes by the first one's name.
  const ofSecond = secretsIn(secondName, withoutQuotes(second), 'file', hints).map((secret) => ({ ...secret, name }));
  return [...secretsIn(name, withoutQuotes(first), 'file', hints), ...ofSecond];
}

export function entrySecrets(entry: Entry, hints?: Hints): Secret[] {
  const { name, value, otherReadings, commented } = entry;
  const secrets = unique([value, ...otherReadings]).flatMap((reading) => secretsIn(name, reading, 'file', hints));
  // "# Password: required" is a note.
  const isNote = commented && /[a-z]/.test(name) && /^[A-Za-z ]+$/.test(value);
  return [...secrets.filter(({ kind }) => !isNote || kind === 'random'), ...gluedSecrets(entry, hints)];
}

const BETWEEN_WORDS = /[\s'"`,;<>()]+/;
const ARMOURED_BLOCK = /-----BEGIN(?:(?!-----BEGIN).)*?-----END/gs;

/** After a colon, a bare word is more likely a note, and a text with brackets is code. */
function isAssignedLiteral({ value, start, evidence, isQuoted }: Candidate, text: string): boolean {
  return evidence === 'syntax' && (isQuoted || text[start - 1] === '=' || !/^[A-Za-z]+$|[([{]/.test(value));
}

function labelledSecrets(text: string, hints?: Hints): Secret[] {
  return candidatesIn(text, hints).flatMap((candidate) => {
    const { label, value, evidence, rule } = candidate;
    if (evidence === 'place' || isCredible(candidate, text)) return credential(label, value, hints);
    return isAssignedLiteral(candidate, text) || rule === 'list' ? secretsIn(label, value, 'file', hints) : [];
  });
}

/** What stands outside the assignments: comments, a bare key, or a format other than dotenv. */
function secretsOutsideEntries(text: string, hints?: Hints): Secret[] {
  const pairs = quotedPairs(text);
  const inPairs = pairs.flatMap(({ keys, value }) => secretsIn(keys[0] ?? '', value, 'file', hints));
  const judgedWords = new Set(pairs.flatMap(({ value }) => value.split(BETWEEN_WORDS)));
  const bare = text
    .replace(ARMOURED_BLOCK, '')
    .split(BETWEEN_WORDS)
    .filter((word) => word.length >= SHORTEST_KEY && !judgedWords.has(word))
    .flatMap((word) => secretsIn('', word.replace(/^[A-Z_]+=/, ''), 'file', hints));
  return [...inPairs, ...labelledSecrets(text, hints), ...privateKeysIn(text, UNNAMED), ...bare];
}

export function fileSecrets(text: string, hints?: Hints): Secret[] {
  const entries = parseDotenv(text);
  const gaps = [...entries, undefined].map((entry, at) => text.slice(entries[at - 1]?.end ?? 0, entry?.lineStart));
  const secrets = [
    ...entries.flatMap((entry) => entrySecrets(entry, hints)),
    ...secretsOutsideEntries(gaps.join('\n'), hints),
  ];
  return withSafeNames(distinct([...secrets, ...expandedSecrets(entries, secrets, hints)]));
}
