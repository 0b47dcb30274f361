// Tokens that their shape gives away, under any name or none.
import type { Candidate } from './candidate';
import type { Stretch, Survey } from './long-runs';
import { PROVIDERS } from './providers';
import { anyOf, endOfMatch, type Rule } from './rule';
import { UNNAMED } from './secret';

const JWT = /eyJ[\w-]{10,4000}\.(?:eyJ[\w-]{4,}\.[\w-]{20,}|[\w-]*(?:\.[\w-]{16,}){3})/;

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
const WORD_START = /(?:\b|(?<=\\[nrt]|%[\dA-F]{2}))/;
const TOKEN = new RegExp(`${WORD_START.source}(?:${anyOf([...PROVIDERS.map(({ shape }) => shape), JWT]).source})`, 'g');

/** How far before and after its runs a token reaches, as in `discordapp.com/` and between the parts of a JWT. */
const MARGIN = 64;

const [DIGIT, CAPITAL, LETTER, SIGN] = [0, 1, 2, 3];
const KINDS = new Uint8Array(128).fill(SIGN).fill(DIGIT, 48, 58).fill(CAPITAL, 65, 91).fill(LETTER, 97, 123);
const HASH_OR_UUID = /[\da-f-]+/y;

/** False for names and paths, whose small letters seldom meet a digit or capital, and for a bare hash or UUID. */
function mayBeToken(text: string, bytes: Uint8Array, { start, end }: Stretch): boolean {
  if (endOfMatch(HASH_OR_UUID, text, start) === end) return text[start - 1] === '.';
  if (text.startsWith('sha512-', start)) return false;
  let [changes, capitals, previous] = [0, 0, SIGN];
  for (let at = start; at < end; at++) {
    const kind = KINDS[bytes[at] as number] as number;
    if (kind === CAPITAL) capitals++;
    if (kind <= CAPITAL && kind !== previous && previous <= LETTER) changes++;
    previous = kind;
  }
  return changes >= 4 || capitals >= 12 || changes * 6 >= end - start;
}

function stretchesToSearch(text: string, { bytes, runs }: Survey): Stretch[] {
  const stretches: { start: number; end: number }[] = [];
  for (const run of runs) {
    const last = stretches.at(-1);
    const isJoined = last !== undefined && run.start <= last.end;
    if (isJoined) last.end = run.end + MARGIN;
    else if (mayBeToken(text, bytes, run))
      stretches.push({ start: Math.max(0, run.start - MARGIN), end: run.end + MARGIN });
  }
  return stretches;
}

export function tokensIn(text: string, survey: Survey): Candidate[] {
  const tokens: Candidate[] = [];
  for (const { start, end } of stretchesToSearch(text, survey)) {
    const stretch = text.slice(start, end);
    for (let match = TOKEN.exec(stretch); match; match = TOKEN.exec(stretch)) {
      const [token] = match;
      const host = /^[a-z.]+\.com\/.*\//.exec(token)?.[0] ?? '';
      const place = { value: token.slice(host.length), start: start + match.index + host.length };
      tokens.push({ ...place, rule: JWT_RULE.id, label: UNNAMED, role: 'secret', link: 'shape', isQuoted: false });
    }
  }
  return tokens;
}
