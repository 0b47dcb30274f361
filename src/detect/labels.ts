// Finds each secret's name in a text, and the value that stands beside it.
import { escapeRegExp } from '../core/text';
import { type Candidate, readValue, type WrittenValue } from './candidate';
import type { Hints } from './hints';
import { NEXT_ITEM, SYNTAXES, type Syntax } from './label-syntaxes';
import { DESCRIBING_WORDS } from './name-words';
import { anyOf, endOfMatch, type Rule } from './rule';
import { COLUMN_RULE, valuesInColumn } from './tables';
import { type Role, roleOf, wordsOf } from './variable-names';

/** Part of every name that name-words.ts makes a secret's. One search for these is what keeps ordinary text cheap. */
const NAME_PART = anyOf(
  [
    /pass|pw|psk|mdp|phrase|mnemonic|kennwort|senha|contrasena|wachtwoord/,
    /secret|token|key|cred|salt|pepper|bearer|jeton|auth(?!or\b)|dsn|jwt/,
    /_pat\b|pin\b|erlang_cookie|(?:recovery|backup)_?code|otp_?seed/,
  ],
  'gi',
);
const LONGEST_NAME = 80;
const IS_IN_NAME = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w.-]/.test(String.fromCharCode(code))));
/** More than any syntax needs to see before a name. */
const CONTEXT = 120;

interface Label {
  readonly name: string;
  readonly role: Role;
  readonly start: number;
  readonly end: number;
}

const patternsByNames = new WeakMap<readonly string[], RegExp>();

/** With the longest fixed part of each name that the user added. */
function namePartFor({ secretNames }: Hints = {}): RegExp {
  if (!secretNames?.length) return NAME_PART;
  const parts = secretNames.map((name) => name.split('*').sort((a, b) => b.length - a.length)[0] ?? '').filter(Boolean);
  const pattern =
    patternsByNames.get(secretNames) ?? new RegExp([NAME_PART.source, ...parts.map(escapeRegExp)].join('|'), 'gi');
  patternsByNames.set(secretNames, pattern);
  return pattern;
}

const isInName = (text: string, at: number): boolean =>
  at >= 0 && at < text.length && IS_IN_NAME[text.charCodeAt(at)] === 1;

/** "Public key", "API key" and `checksum/secret` are names of two words. */
function withWordBefore(text: string, start: number, name: string): string {
  const separator = text.charAt(start - 1);
  if (separator !== ' ' && separator !== '/') return name;
  let from = start - 1;
  while (from > start - 16 && isInName(text, from - 1)) from--;
  return `${text.slice(from, start - 1)}_${name}`;
}

function labelAt(text: string, from: number, to: number, hints?: Hints): Label | undefined {
  let [start, end] = [from, to];
  // Not part of the name: the letter of an escape before it, a flag's dashes, a full stop.
  if (text[start - 1] === '\\' && 'nrt'.includes(text.charAt(start))) start++;
  while (text[start] === '-' || text[start] === '.') start++;
  while (text[end - 1] === '.') end--;
  const name = text.slice(start, end);
  const role = roleOf(name, hints);
  if (!role) return undefined;
  if (!/^(key|token|secret|password)$/i.test(name)) return { name, role, start, end };
  const longer = withWordBefore(text, start, name);
  const roleOfLonger = roleOf(longer, hints);
  if (role === 'bare-key' && roleOfLonger === 'secret') return { name: longer, role: 'secret', start, end };
  return roleOfLonger && { name, role, start, end };
}

/** In a path, an image's tag or an ARN, a colon only parts the pieces: `arn:…:secret:shop`, `src/token:12`. */
const isPieceOfAddress = (text: string, { start, end }: Label): boolean =>
  text[end] === ':' && (text[start - 1] === '/' || text[start - 1] === ':') && text[end + 1] !== ' ';

/** "The token's request id: …" gives something else than the token. */
const describes = (words: string): boolean =>
  wordsOf(words).some(
    (word) => (DESCRIBING_WORDS.has(word) && word !== 'user') || word === 'request' || word === 'commit',
  );

function valuesBeside(text: string, label: Label): { syntax: Syntax; values: WrittenValue[] } | undefined {
  for (const syntax of SYNTAXES) {
    const at = endOfMatch(syntax.between, text, label.end);
    if (at === undefined) continue;
    if (syntax.before && !syntax.before.test(text.slice(Math.max(0, label.start - CONTEXT), label.start))) continue;
    if (syntax.id === 'sentence' && describes(text.slice(label.end, at))) return undefined;
    const values = [readValue(text, at)];
    for (let last = values[0]; last && syntax.id === 'list'; ) {
      const next = endOfMatch(NEXT_ITEM, text, last.start + last.value.length);
      last = next === undefined ? undefined : readValue(text, next);
      if (last) values.push(last);
    }
    return { syntax, values };
  }
  return undefined;
}

/** @public The tests run these examples. */
export const COMMENT_RULE: Rule = {
  id: 'comment-after',
  reason: 'A short comment after a value can be its only name.',
  matches: [
    'client = Client("{{alnum32}}")  # API key',
    'const a = "{{hex32}}"; // prod token',
    '{{alnum32}} # secret',
  ],
  ignores: ['uses: acme/create@{{hex40}} # token', 'id = "{{hex32}}" # id of the token'],
};
const VALUE_THEN_COMMENT = /(?<=^|[\s"'=])([\w+/.~-]{16,}=*)["']?[),;]{0,3}[ \t]+(?:#|\/\/|--) ?(?:[a-z]+ ){0,2}$/i;
const LINE_END = /[ \t]*(?:[\r\n]|$)/y;

function valueBeforeComment(text: string, { start, end }: Label): WrittenValue[] {
  if (endOfMatch(LINE_END, text, end) === undefined) return [];
  const from = Math.max(0, start - 2 * CONTEXT);
  const before = text.slice(from, start);
  const lineStart = before.lastIndexOf('\n') + 1;
  const line = before.slice(lineStart);
  const match = /\s(#|\/\/|--)/.test(line) ? VALUE_THEN_COMMENT.exec(line) : null;
  return match ? [{ value: match[1] ?? '', start: from + lineStart + match.index, isQuoted: true }] : [];
}

/** A longer value is not searched for names, so that a text such as `key=key=key=…` is read once. */
const LONGEST_SEARCHED_VALUE = 200;

export function labelledValuesIn(text: string, hints?: Hints): Candidate[] {
  const candidates: Candidate[] = [];
  const namePart = namePartFor(hints);
  namePart.lastIndex = 0;
  while (namePart.test(text)) {
    let [start, end] = [namePart.lastIndex - 1, namePart.lastIndex];
    while (isInName(text, start - 1)) start--;
    while (isInName(text, end)) end++;
    namePart.lastIndex = end;
    const label = end - start <= LONGEST_NAME ? labelAt(text, start, end, hints) : undefined;
    if (!label || isPieceOfAddress(text, label) || text.endsWith('[serein:', label.start)) continue;
    const add = (values: readonly WrittenValue[], rule: string, link: Candidate['link']): void => {
      for (const { value, start, isQuoted } of values)
        if (value) candidates.push({ value, start, isQuoted, rule, link, label: label.name, role: label.role });
    };
    const beside = valuesBeside(text, label);
    if (beside) add(beside.values, beside.syntax.id, beside.syntax.link);
    if (beside?.syntax.link !== 'syntax' && label.role !== 'bare-key') {
      add(valuesInColumn(text, label.start, label.end), COLUMN_RULE.id, 'nearness');
      add(valueBeforeComment(text, label), COMMENT_RULE.id, 'nearness');
    }
    const last = beside?.values.at(-1);
    if (last && !last.isQuoted && last.value.length > LONGEST_SEARCHED_VALUE)
      namePart.lastIndex = last.start + last.value.length;
  }
  return candidates;
}
