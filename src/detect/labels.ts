// Finds each secret's name in a text, and the value that stands beside it.
import { type Candidate, type Evidence, readValue, type WrittenValue } from './candidate';
import { type Hints, isListed } from './hints';
import { SYNTAXES, type Syntax } from './label-syntaxes';
import { DESCRIBING_WORDS, QUALIFIERS } from './name-words';
import { anyOf, endOfMatch, matchesAt } from './patterns';
import { readsAsWords } from './randomness';
import type { Range } from './ranges';
import { wordSet } from './rule';
import { COLUMN_RULE, valuesInColumn } from './tables';
import { valuesBefore } from './values-before';
import { type Role, roleOf, roleOfLabel, wordsOf } from './variable-names';

/** A secret's name, where it stands in a text. */
interface Label extends Range {
  readonly name: string;
  readonly role: Role;
}

const LONGEST_NAME = 80;
const LONGEST_QUALIFIER = 15;
const IS_IN_NAME = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w.-]/.test(String.fromCharCode(code))));

function isInName(text: string, at: number): boolean {
  if (at < 0 || at >= text.length) return false;
  const code = text.charCodeAt(at);
  return code < 128 && IS_IN_NAME[code] === 1;
}

/** "Public key", "API key" and `checksum/secret` are names of two words. */
function withWordBefore(text: string, start: number, name: string): string {
  const separator = text.charAt(start - 1);
  if (separator !== ' ' && separator !== '/') return name;
  const wordEnd = start - 1;
  let wordStart = wordEnd;
  while (wordEnd - wordStart < LONGEST_QUALIFIER && isInName(text, wordStart - 1)) wordStart--;
  const word = text.slice(wordStart, wordEnd);
  return QUALIFIERS.has(word.toLowerCase()) ? `${word}_${name}` : name;
}

/** The word before these can change what they mean. */
const HALF_A_NAME = /^(?:key|token|secret|password|passe)$/i;

/** To a shell PWD is a folder, and to ODBC a password. */
const NO_FOLDER_FOLLOWS = /[ \t]*=[ \t]*["']?(?![\s"'/\\~.$]|[A-Za-z]:)/y;

function labelOfName(text: string, start: number, end: number, hints?: Hints): Label | undefined {
  const name = text.slice(start, end);
  const role = name === 'PWD' && matchesAt(NO_FOLDER_FOLLOWS, text, end) ? 'password' : roleOfLabel(name, hints);
  const standsByItself =
    name.length > 'password'.length || !HALF_A_NAME.test(name) || isListed(name, hints?.secretNames);
  if (standsByItself) return role && { name, role, start, end };
  const longer = withWordBefore(text, start, name);
  const roleOfLonger = longer === name ? role : roleOf(longer, hints);
  if (role === 'bare-key' && roleOfLonger === 'secret') return { name: longer, role: 'secret', start, end };
  return roleOfLonger && { name, role: role ?? roleOfLonger, start, end };
}

const IN_QUOTED_URL = /(?<="https?:\/\/[^\s"]{1,200})/y;

/** A piece of a path, an image's tag or an ARN names nothing: `img/token.webp`, `src/token:12`, `arn:…:secret:shop`. */
function isPieceOfAddress(text: string, { name, start, end }: Label): boolean {
  const before = text.charAt(start - 1);
  if (before === '/' && text[end] === '"' && (/\.\w{2,5}$/.test(name) || matchesAt(IN_QUOTED_URL, text, start)))
    return true;
  return (before === '/' || before === ':') && text[end] === ':' && text[end + 1] !== ' ';
}

/** What follows most names in code, and fits no syntax. One test spares trying them all. */
const ONLY_IN_CODE = anyOf(
  [
    /!|;\s/,
    /\[(?!\w{0,20}\] ?(?:PROGMEM )?= ?")/, // an index, but no C array
    /\((?!["'])/, // a call, but none with a string
    /\)[;,.)]|\) ?(?:[{=\r\n]|&&)|, [A-Za-z_]+[,)]/, // an argument
    / (?:[=!]==?|&&|<(?!- |<")|[>+*]|\? |\})/, // an operand
  ],
  'y',
);

/** `20250210093000_add_reset_token`. */
const NAME_OF_MIGRATION = /^\d{8,14}_[a-z]/;

/** Takes a run of the characters that names have. */
function labelAt(text: string, from: number, to: number, hints?: Hints): Label | undefined {
  if (to - from > LONGEST_NAME) return undefined;
  let start = from;
  let end = to;
  // Not part of the name: the letter of an escape before it, a flag's dashes, a full stop.
  if (text.charAt(start - 1) === '\\' && 'nrt'.includes(text.charAt(start))) start++;
  while (text[start] === '-' || text[start] === '.') start++;
  while (text[end - 1] === '.') end--;
  const label = labelOfName(text, start, end, hints);
  if (!label || matchesAt(ONLY_IN_CODE, text, to) || isPieceOfAddress(text, label)) return undefined;
  if (NAME_OF_MIGRATION.test(label.name)) return undefined;
  const isInMask = text.charAt(start - 1) === ':' && text.endsWith('[serein:', start);
  return isInMask ? undefined : label;
}

/** In a sentence, unlike in a name, these lead up to the secret: "the password of the user is …". */
const LEADING_WORDS = wordSet('user in at');

/** As in "(valid for 30 minutes)". */
const REMARK = /\([^()]*\)/g;

/** "The token's request id: …" gives something else than the token. */
const namesSomethingElse = (sentence: string): boolean =>
  wordsOf(sentence.replace(REMARK, '')).some(
    (word) => word === 'request' || word === 'commit' || (DESCRIBING_WORDS.has(word) && !LEADING_WORDS.has(word)),
  );

/** The fields that every label is tried against, in objects of one shape, which V8 reads several times as fast. */
const TRIALS = SYNTAXES.map((syntax) => ({
  syntax,
  before: syntax.before,
  between: syntax.between,
  isLoose: syntax.evidence === 'nearness',
}));

/** The first syntax that fits, and where its value starts. */
function syntaxAround(text: string, { start, end, role }: Label): { syntax: Syntax; valueStart: number } | undefined {
  for (const { syntax, before, between, isLoose } of TRIALS) {
    if ((isLoose && role === 'bare-key') || (before && !matchesAt(before, text, start))) continue;
    const valueStart = endOfMatch(between, text, end);
    if (valueStart === undefined) continue;
    return syntax.isProse && namesSomethingElse(text.slice(end, valueStart)) ? undefined : { syntax, valueStart };
  }
  return undefined;
}

function valuesFrom(text: string, start: number, { next }: Syntax): WrittenValue[] {
  const values: WrittenValue[] = [];
  for (let at: number | undefined = start; at !== undefined; ) {
    const written = readValue(text, at);
    values.push(written);
    at = next && endOfMatch(next, text, written.start + written.value.length);
  }
  return values;
}

/** A line of base64 can end like a name by chance. */
const isNameByChance = (name: string): boolean => /[a-z][A-Z\d]/.test(name) && !readsAsWords(name);

function addCandidates(candidates: Candidate[], text: string, label: Label): void {
  function add(values: readonly WrittenValue[], rule: string, evidence: Evidence, role = label.role): void {
    for (const { value, start, isQuoted } of values)
      if (value) candidates.push({ value, start, isQuoted, rule, evidence, role, label: label.name });
  }
  const found = syntaxAround(text, label);
  if (found) {
    const { syntax, valueStart } = found;
    if (syntax.evidence === 'nearness' && isNameByChance(label.name)) return;
    const role = syntax.needsGenerated && label.role === 'password' ? 'secret' : label.role;
    add(valuesFrom(text, valueStart, syntax), syntax.id, syntax.evidence, role);
    if (syntax.evidence !== 'nearness') return;
  }
  add(valuesInColumn(text, label.start, label.end), COLUMN_RULE.id, 'nearness');
  if (label.role === 'bare-key') return;
  for (const { rule, written } of valuesBefore(text, label.start, label.end)) add([written], rule.id, rule.evidence);
}

/** In `PASSWORD=hunter2API_KEY=…`, the second name starts with the first value, so it must not go into a mask. */
function withoutGluedName(label: Label, previous: Candidate | undefined): Label {
  const isGlued = previous?.start === label.start && !previous.isQuoted && previous.value.startsWith(`${label.name}=`);
  return isGlued ? { name: previous.label, role: label.role, start: label.start, end: label.end } : label;
}

/** A longer value is not searched for names, so that a text such as `key=key=key=…` is read once. */
const LONGEST_SEARCHED_VALUE = 200;

/** `nameParts` are the offsets, in ascending order, where a part of a secret's name stands. */
export function labelledValuesIn(text: string, nameParts: readonly number[], hints?: Hints): Candidate[] {
  const candidates: Candidate[] = [];
  let end = 0;
  for (const at of nameParts) {
    if (at < end || !isInName(text, at)) continue;
    let start = at;
    while (isInName(text, start - 1)) start--;
    for (end = at; isInName(text, end); ) end++;
    const label = labelAt(text, start, end, hints);
    if (!label) continue;
    addCandidates(candidates, text, withoutGluedName(label, candidates.at(-1)));
    const last = candidates.at(-1);
    if (last && !last.isQuoted && last.evidence === 'syntax' && last.value.length > LONGEST_SEARCHED_VALUE)
      end = Math.max(end, last.start + last.value.length);
  }
  return candidates;
}
