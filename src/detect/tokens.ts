// Tokens that their shape gives away, under any name or none.
import type { Candidate } from './candidate';
import { anyOf, inSequence } from './patterns';
import { PROVIDERS } from './providers';
import type { Range } from './ranges';
import type { Rule } from './rule';
import type { ScannedText } from './scanned-text';
import { UNNAMED } from './secret';

const JWT_HEADER = /eyJ[\w-]{10,4000}\./;
const CLAIMS_AND_SIGNATURE = /eyJ[\w-]{4,}\.[\w-]{20,}/;
const ENCRYPTED_PARTS = /[\w-]*(?:\.[\w-]{16,}){3}/;
const JWT = inSequence([JWT_HEADER, anyOf([CLAIMS_AND_SIGNATURE, ENCRYPTED_PARTS])]);

/** @public The tests run these examples. */
export const JWT_RULE: Rule = {
  id: 'token-shape',
  reason: 'A signed or encrypted JSON Web Token lets its bearer in. One with no signature does not.',
  matches: [
    'eyJhbGciOiJIUzI1NiJ9.eyJyb2xlIjoic2VydmljZSJ9.{{alnum43}}',
    'eyJhbGciOiJkaXIifQ..{{alnum16}}.{{alnum80}}.{{alnum22}}',
  ],
  ignores: ['eyJhbGciOiJub25lIn0.eyJzdWIiOiJzaG9wIn0.', 'eyJhbGciOiJIUzI1NiJ9.eyJyb2xlIjoiYW5vbiJ9.{{alnum43}}'],
};

/** A token starts a word, or follows an escape such as `\n` or `%3D`. */
const WORD_START = /\b|(?<=\\[nrt]|%[\dA-F]{2})/;
const TOKEN = inSequence([WORD_START, anyOf([...PROVIDERS.map(({ shape }) => shape), JWT])], 'g');
/** Of a webhook's address, only the last part is secret. */
const WEBHOOK_ADDRESS = /^[a-z.]+\.com\/.*\//;

/** The kinds of character in a token, or in an escape before one. */
const [DIGIT, CAPITAL, SMALL_LETTER, SIGN, NOT_IN_TOKEN] = [0, 1, 2, 3, 4];
const KINDS = new Uint8Array(256)
  .fill(NOT_IN_TOKEN)
  .fill(DIGIT, 48, 58)
  .fill(CAPITAL, 65, 91)
  .fill(SMALL_LETTER, 97, 123);
for (const sign of '_+/=.~:%\\-') KINDS[sign.charCodeAt(0)] = SIGN;
const IS_IN_HASH_OR_UUID = new Uint8Array(256);
for (const character of '0123456789abcdef-') IS_IN_HASH_OR_UUID[character.charCodeAt(0)] = 1;

function isHashOrUuid(bytes: Uint8Array, { start, end }: Range): boolean {
  for (let at = start; at < end; at++) if (IS_IN_HASH_OR_UUID[bytes[at] as number] === 0) return false;
  return true;
}

/** False for names and paths, whose small letters seldom meet a digit or a capital. */
function mixesKinds(bytes: Uint8Array, { start, end }: Range): boolean {
  let changes = 0;
  let capitals = 0;
  let previous = SIGN;
  for (let at = start; at < end && changes < 4; at++) {
    const kind = KINDS[bytes[at] as number] as number;
    if (kind === CAPITAL) capitals++;
    if (kind <= CAPITAL && kind !== previous && previous !== SIGN) changes++;
    previous = kind;
  }
  return changes >= 4 || capitals >= 12 || changes * 6 >= end - start;
}

function mayBeInToken(run: Range, { text, bytes }: ScannedText): boolean {
  // After a dot, it can be the last part of a token such as Airtable's.
  if (isHashOrUuid(bytes, run)) return text[run.start - 1] === '.';
  return !text.startsWith('sha512-', run.start) && mixesKinds(bytes, run);
}

/** How far a token reaches before and after its long runs, as in `discordapp.com/` and between the parts of a JWT. */
const MARGIN = 64;

/** The pattern of all tokens is slow, so it reads only the words around the runs that could be part of one. */
function rangesToSearch(scan: ScannedText): Range[] {
  const { bytes, longRuns } = scan;
  const ranges: Range[] = [];
  for (const run of longRuns) {
    const last = ranges.at(-1);
    const continuesLast = last !== undefined && run.start <= last.end;
    if (!continuesLast && !mayBeInToken(run, scan)) continue;
    let { start, end } = run;
    const earliest = Math.max(last?.end ?? 0, start - MARGIN);
    const latest = Math.min(bytes.length, end + MARGIN);
    while (start > earliest && KINDS[bytes[start - 1] as number] !== NOT_IN_TOKEN) start--;
    while (end < latest && KINDS[bytes[end] as number] !== NOT_IN_TOKEN) end++;
    if (last && start <= last.end) ranges[ranges.length - 1] = { start: last.start, end };
    else ranges.push({ start, end });
  }
  return ranges;
}

export function tokensIn(scan: ScannedText): Candidate[] {
  const tokens: Candidate[] = [];
  for (const { start, end } of rangesToSearch(scan)) {
    const words = scan.text.slice(start, end);
    for (let match = TOKEN.exec(words); match; match = TOKEN.exec(words)) {
      const [token] = match;
      const address = WEBHOOK_ADDRESS.exec(token)?.[0] ?? '';
      tokens.push({
        value: token.slice(address.length),
        start: start + match.index + address.length,
        isQuoted: false,
        rule: JWT_RULE.id,
        evidence: 'shape',
        role: 'secret',
        label: UNNAMED,
      });
    }
  }
  return tokens;
}
