// A command can cut a secret loose from its name, or make a new one. Its output then has no label, but the command
// still says what it asks for.
import { roleOfLabel } from '../detect/variable-names';
import { TAKES_TEXT } from './catalogue/commands';
import { programName } from './pipelines';

/** The words are a command's, without their quotes. */
type FieldFinder = (program: string, words: readonly string[]) => string[];

const groupsOf = (pattern: RegExp, text: string): string[] =>
  Array.from(text.matchAll(pattern), (match) => match.findLast(Boolean) ?? '');

const FIELD_FILTERS = ['jq', 'yq', 'dasel'];
const SELECTING_OPTION = /^(?:--?(?:query|field|format|jq|template|property)|jsonpath)$/;
/** The last name of a path, before any brackets or a default such as `// empty`. */
const LAST_FIELD = /([\w-]{1,60})(?: \/\/ \w*|[\][)}? ]{0,4})$/g;

/** `jq -r .access_token`, `--query Client.Secret` and `--format=value(apiKey)`. */
function selectedFields(program: string, words: readonly string[]): string[] {
  const isSelector = (word: string, at: number): boolean =>
    FIELD_FILTERS.includes(program)
      ? word.startsWith('.')
      : SELECTING_OPTION.test(word.includes('=') ? word.replace(/=.*/s, '') : (words[at - 1] ?? ''));
  return words.filter(isSelector).flatMap((word) => groupsOf(LAST_FIELD, word));
}

/** The name in `"token":"[^"]*"` or `token=\K.*`, which a wildcard follows. */
const NAME_BEFORE_WILDCARD = /([A-Za-z][\w-]{1,60})[\\ ]{0,2}[:=][^A-Za-z]{0,3}(?:\\K|\\\(|\(|\[\^|\.[*+]|\\[Sw])/g;

/** `grep -o`, and sed with a group. */
const matchedFields: FieldFinder = (program, words) =>
  program === 'sed' || (/grep$|^rg$/.test(program) && words.some((word) => /^-[a-zA-Z]*o/.test(word)))
    ? words.flatMap((word) => groupsOf(NAME_BEFORE_WILDCARD, word))
    : [];

const SELECT = /\bselect\s+([^;]{1,500}?)\s+from\s+([\w.]+)/gi;
/** One that is not inside a call such as `length(…)`, nor compared. */
const PLAIN_COLUMN = /(?:^|,)\s*(?:\w+\.)?(\w+|\*)(?:\s+as\s+\w+)?\s*(?=,|$)/gi;

/** For `select *`, the table's name says what its rows hold. */
const queriedColumns: FieldFinder = (program, words) =>
  TAKES_TEXT.has(program)
    ? []
    : Array.from(words.join(' ').matchAll(SELECT)).flatMap(([, columns = '', table = '']) =>
        groupsOf(PLAIN_COLUMN, columns).map((column) => (column === '*' ? table : column)),
      );

const RUNS_CODE = /^(?:node|bun|deno|python[\d.]*|ruby|perl|php|rails|bundle|mongosh|uv|poetry|docker|kubectl)$/;
/** What follows a printing call, up to the end of its statement. */
const PRINTED_CODE = /\b(?:console\.log|print|puts|echo|stdout\.write)\b([^;\n]{1,300})/g;
/** `.token`, `[token]` or `.get(token)`, with nothing more picked from it. */
const READ_FIELD = /(?:\.get\(|\.|\[:?|->)(\w+)[\])]?(?=[)},]|\s*$)/g;
/** Such code shows something about a secret, or shows a variable, whose value is known anyway. */
const DERIVES_OR_READS_VARIABLE = /hash|digest|hmac|\blen\b|length|\benv|ENV/;

const printedCode = (program: string, words: readonly string[]): string[] =>
  RUNS_CODE.test(program)
    ? words
        .flatMap((word, at) => (words[at - 1] === '-p' && program === 'node' ? word : groupsOf(PRINTED_CODE, word)))
        .filter((code) => !DERIVES_OR_READS_VARIABLE.test(code))
    : [];

const FIELD_FINDERS = [selectedFields, matchedFields, queriedColumns];

/** 24 bytes or more. Fewer make an id or a suffix. */
const KEY_SIZE = String.raw`(?:2[4-9]|[3-9]\d|1\d\d)\b`;
const GENERATING_COMMAND = new RegExp(String.raw`^openssl rand (?:-\w+ )+${KEY_SIZE}|\b(?:rails|rake) secret$`);
const GENERATING_CODE = new RegExp(
  String.raw`(?:randomBytes|random_bytes|urandom|token_\w+|SecureRandom\.\w+)\(${KEY_SIZE}|token_\w+\(\)|generate_key\(|random_secret_key\(`,
);

/** True where a command picks or prints a field with a secret's name, or prints a new key. */
export function asksForSecret(words: readonly string[]): boolean {
  const program = programName(words[0]);
  const printed = printedCode(program, words);
  const fields = [
    ...FIELD_FINDERS.flatMap((find) => find(program, words)),
    ...printed.flatMap((code) => groupsOf(READ_FIELD, code)),
  ];
  const roles = fields.map((field) => roleOfLabel(field));
  return (
    roles.some((role) => role === 'secret' || role === 'password') ||
    GENERATING_COMMAND.test(words.join(' ')) ||
    printed.some((code) => GENERATING_CODE.test(code))
  );
}
