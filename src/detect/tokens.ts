// Tokens that their shape gives away, under any name or none.
import type { Candidate } from './candidate';
import { longRuns, type Stretch } from './long-runs';
import { PROVIDERS } from './providers';
import { anyOf, type Rule } from './rule';
import { UNNAMED } from './secret';

const JWT = /eyJ[\w-]{10,}\.(?:eyJ[\w-]{4,}\.[\w-]{20,}|[\w-]*(?:\.[\w-]{16,}){3})/;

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

/** Every shape holds a run of this many base64 digits. */
const SHORTEST_RUN = 16;
/** How far before and after its runs a token reaches, as in `discordapp.com/` and between the parts of a JWT. */
const MARGIN = 32;

/** Words in a path or a name hold no digit, and few capitals. No token is like that. */
function mayBeRandom(text: string, { start, end }: Stretch): boolean {
  let capitals = 0;
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code >= 48 && code <= 57) return true;
    if (code >= 65 && code <= 90) capitals++;
  }
  return capitals * 5 >= end - start;
}

function stretchesToSearch(text: string): Stretch[] {
  const stretches: { start: number; end: number }[] = [];
  for (const run of longRuns(text, SHORTEST_RUN)) {
    const last = stretches.at(-1);
    const isJoined = last !== undefined && run.start <= last.end;
    if (isJoined) last.end = run.end + MARGIN;
    else if (mayBeRandom(text, run)) stretches.push({ start: Math.max(0, run.start - MARGIN), end: run.end + MARGIN });
  }
  return stretches;
}

export function tokensIn(text: string): Candidate[] {
  const tokens: Candidate[] = [];
  for (const { start, end } of stretchesToSearch(text)) {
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
