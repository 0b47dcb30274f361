// Finds each secret's name in a text, and the value that stands beside it.
import { type Candidate, type Link, readValue, type WrittenValue } from './candidate';
import { type Hints, isListed } from './hints';
import { SYNTAXES, type Syntax } from './label-syntaxes';
import { DESCRIBING_WORDS, QUALIFIERS } from './name-words';
import { readsAsWords } from './randomness';
import { anyOf, endOfMatch } from './rule';
import { COLUMN_RULE, valuesInColumn } from './tables';
import { valuesBefore } from './values-before';
import { endsInSecretWord, type Role, roleOf, wordsOf } from './variable-names';

const LONGEST_NAME = 80;
const IS_IN_NAME = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w.-]/.test(String.fromCharCode(code))));

interface Label {
  readonly name: string;
  readonly role: Role;
  readonly start: number;
  readonly end: number;
}

const isInName = (text: string, at: number): boolean =>
  at >= 0 && at < text.length && IS_IN_NAME[text.charCodeAt(at)] === 1;

/** "Public key", "API key" and `checksum/secret` are names of two words. */
function withWordBefore(text: string, start: number, name: string): string {
  const separator = text.charAt(start - 1);
  if (separator !== ' ' && separator !== '/') return name;
  let from = start - 1;
  while (from > start - 16 && isInName(text, from - 1)) from--;
  const word = text.slice(from, start - 1);
  return QUALIFIERS.has(word.toLowerCase()) ? `${word}_${name}` : name;
}

/** The word before these can change what they mean. */
const HALF_A_NAME = /^(?:key|token|secret|password|passe)$/i;

function namingAt(text: string, start: number, name: string, hints?: Hints): Pick<Label, 'name' | 'role'> | undefined {
  if (isListed(name, hints?.secretNames)) return { name, role: 'password' };
  // In a connection string, PWD is no folder.
  const role = name === 'PWD' && text[start - 1] === ';' ? 'password' : roleOf(name, hints);
  if (!HALF_A_NAME.test(name)) return role && { name, role: endsInSecretWord(name) ? role : 'some-key' };
  const longer = withWordBefore(text, start, name);
  const roleOfLonger = roleOf(longer, hints);
  if (role === 'bare-key' && roleOfLonger === 'secret') return { name: longer, role: 'secret' };
  return roleOfLonger && { name, role: role ?? roleOfLonger };
}

function labelAt(text: string, from: number, to: number, hints?: Hints): Label | undefined {
  let [start, end] = [from, to];
  // Not part of the name: the letter of an escape before it, a flag's dashes, a full stop.
  if (text[start - 1] === '\\' && 'nrt'.includes(text.charAt(start))) start++;
  while (text[start] === '-' || text[start] === '.') start++;
  while (text[end - 1] === '.') end--;
  const naming = namingAt(text, start, text.slice(start, end), hints);
  return naming && { name: naming.name, role: naming.role, start, end };
}

/** A piece of a path, an image's tag or an ARN names nothing: `img/token.webp`, `src/token:12`, `arn:…:secret:shop`. */
function isPieceOfAddress(text: string, { name, start, end }: Label): boolean {
  if (text[start - 1] === '/' && text[end] === '"' && /\.\w{2,5}$/.test(name)) return true;
  return text[end] === ':' && (text[start - 1] === '/' || text[start - 1] === ':') && text[end + 1] !== ' ';
}

/** "The token's request id: …" gives something else than the token. */
const describes = (words: string): boolean =>
  wordsOf(words).some(
    (word) => /^(request|commit)$/.test(word) || (DESCRIBING_WORDS.has(word) && !/^(user|in|at)$/.test(word)),
  );

function valuesBeside(text: string, label: Label): { syntax: Syntax; values: WrittenValue[] } | undefined {
  for (const syntax of SYNTAXES) {
    if (label.role === 'bare-key' && syntax.link === 'nearness') continue;
    if (syntax.before && endOfMatch(syntax.before, text, label.start) === undefined) continue;
    if (syntax.needs && !text.slice(label.end, label.end + syntax.needs.within).includes(syntax.needs.text)) continue;
    const at = endOfMatch(syntax.between, text, label.end);
    if (at === undefined) continue;
    if (syntax.isProse && describes(text.slice(label.end, at))) return undefined;
    const values = [readValue(text, at)];
    for (let last = values[0]; last && syntax.next; ) {
      const next = endOfMatch(syntax.next, text, last.start + last.value.length);
      last = next === undefined ? undefined : readValue(text, next);
      if (last) values.push(last);
    }
    return { syntax, values };
  }
  return undefined;
}

/** What follows most names in code and prose, and fits no syntax. One test spares trying them all. */
const ONLY_IN_CODE_OR_PROSE = anyOf(
  [
    /!|\[(?!\w{0,20}\] ?(?:PROGMEM )?= ?")|\((?!["'])|\)[;,.)]|\) ?(?:[{=\r\n]|&&)|;\s|, [A-Za-z_]+[,)]/,
    / (?:[=!]==?|&&|<(?!- |<")|[>+*]|\? |\})/,
  ],
  'y',
);

/** A longer value is not searched for names, so that a text such as `key=key=key=…` is read once. */
const LONGEST_SEARCHED_VALUE = 200;

const isNoise = (name: string): boolean => /[a-z][A-Z\d]/.test(name) && !readsAsWords(name);

function addCandidates(candidates: Candidate[], text: string, label: Label): void {
  function add(values: readonly WrittenValue[], rule: string, link: Link, role = label.role): void {
    for (const { value, start, isQuoted } of values)
      if (value) candidates.push({ value, start, isQuoted, rule, link, role, label: label.name });
  }
  const { syntax, values = [] } = valuesBeside(text, label) ?? {};
  // A line of base64 can end like a name by chance.
  if (syntax?.link === 'nearness' && isNoise(label.name)) return;
  if (syntax)
    add(values, syntax.id, syntax.link, syntax.needsGenerated && label.role === 'password' ? 'secret' : label.role);
  if (syntax?.link === 'syntax' || label.role === 'bare-key') return;
  add(valuesInColumn(text, label.start, label.end), COLUMN_RULE.id, 'nearness');
  for (const { rule, written } of valuesBefore(text, label.start, label.end)) add([written], rule.id, rule.link);
}

/** `places` are where a part of a secret's name may stand. */
export function labelledValuesIn(text: string, places: readonly number[], hints?: Hints): Candidate[] {
  const candidates: Candidate[] = [];
  let end = 0;
  for (const at of places) {
    if (at < end || !isInName(text, at)) continue;
    let start = at;
    while (isInName(text, start - 1)) start--;
    for (end = at; isInName(text, end); ) end++;
    if (endOfMatch(ONLY_IN_CODE_OR_PROSE, text, end) !== undefined) continue;
    const label = end - start <= LONGEST_NAME ? labelAt(text, start, end, hints) : undefined;
    if (!label || isPieceOfAddress(text, label) || text.endsWith('[serein:', label.start)) continue;
    // In `PASSWORD=hunter2API_KEY=…`, the second name starts with the first value.
    const outer = candidates.at(-1);
    const isGlued = outer?.start === label.start && !outer.isQuoted && outer.value.startsWith(`${label.name}=`);
    addCandidates(candidates, text, isGlued ? { ...label, name: outer.label } : label);
    const last = candidates.at(-1);
    if (last && !last.isQuoted && last.link === 'syntax' && last.value.length > LONGEST_SEARCHED_VALUE)
      end = Math.max(end, last.start + last.value.length);
  }
  return candidates;
}
