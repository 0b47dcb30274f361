// The secrets in what a secret-printing command gave. Its names, hosts and dates stay.
import { candidatesIn } from '../detect/candidates';
import { withoutColours } from '../detect/colours';
import { credential } from '../detect/credential';
import type { Hints } from '../detect/hints';
import { isLookAlike } from '../detect/look-alikes';
import { looksChosen } from '../detect/passwords';
import { withSafeNames } from '../detect/safe-names';
import { distinct, type Secret, UNNAMED } from '../detect/secret';
import { isSecretName } from '../detect/variable-names';
import { readSmallText } from '../platform/files';
import { type Printing, printingOf, printsSecret, savedPrintings } from './commands';
import { formatOfText, parsedSettings } from './formats/entries';
import { labelledValues } from './formats/lines';
import type { Setting } from './formats/setting';
import { secretsOfSettings } from './setting-secrets';
import { isGeneratedKey, isPlainlyGenerated } from './setting-values';

const LONGEST_OUTPUT = 256 * 1024;
/** A table's border, several spaces, ` = `, ` => ` or `: `. */
const COLUMN_GAP = /[│|┃║\t]| {2,}| =>? |: /;
const ROW_NAME = /^[\w./: -]{1,80}$/;
const MESSAGE_WORDS = String.raw`error not? fail\w* denied invalid unable cannot can't could usage please must required
  expired locked unknown missing warning found success\w* output password`.split(/\s+/);
/** Tells a tool's message from a passphrase: by its words, a colon or a full stop. */
const TOOL_MESSAGE = new RegExp(String.raw`\b(${MESSAGE_WORDS.join('|')})\b|: |\.$`, 'i');
/** `NAME=value`, `name:` and a heading, but not base64 that ends in `=`. */
const NAMED_LINE = /^[\w.-]+(:$|=(?!=?$))|^[[{<=-]/;
/** `-field=username`, `op://…/username` and `--query name`. */
const ASKS_FOR_NAME = /(?:fields?[= ]|query |op:\/\/.*\/)(?:label=)?(?:user|username|login|name)\b(?![/-])/i;
/** How npm, Yarn, Bun and make announce a script: `> shop@1.0.0 token`, `$ gh auth token`, `make: Entering…`. */
const SCRIPT_BANNER = /^(?:[>$] |yarn run v|make(\[\d+\])?: )/;
const COMMIT = /^[\da-f]{7,40}$/;
const SHOWS_COMMITS = /\bgit\b.*\b(log|show|rev-parse|rev-list|describe|ls-remote|merge-base)\b|_(COMMIT|SHA)\b/;
const HEX_OR_UUID = /^[\da-f-]+$/i;

/** A string, with the brackets and the comma that JSON on one line may have around it. */
const QUOTED = /^[[{ ]*"(.*)"[\]} ]*,?$/;

const HEX_KEY = /^[\da-f]{32,}$/;
/** What stands between the values of a row, or after the start of a long one. */
const BETWEEN_FIELDS = /[\s|,'"()[\]]+|\.{3}|…/;
const SHORTEST_HEX_KEY = 24;

const isLongHex = (word: string): boolean => word.length >= SHORTEST_HEX_KEY && HEX_OR_UUID.test(word);

const withoutQuotes = (text: string): string => text.trim().replace(QUOTED, '$1');

/** Each row of a table, as a name and the values beside it. */
const tableRows = (text: string): Setting[] =>
  text.split('\n').flatMap((line) => {
    const [name = '', ...cells] = line.split(COLUMN_GAP).map(withoutQuotes).filter(Boolean);
    return ROW_NAME.test(name) ? cells.map((value) => ({ keys: [name.replace(/:$/, '')], value })) : [];
  });

/** The first line of a command that was asked for a password is one, even a plain word or a phrase. */
function firstLineSecret([first = '', ...others]: readonly string[], command: string, hints?: Hints): Secret[] {
  const isWord = !/\s/.test(first) && !first.includes('://') && !isLookAlike(first);
  const isPhrase = /^\S+( \S+){2,}$/.test(first) && others.length === 0 && !TOOL_MESSAGE.test(first);
  const isChosenWord = isWord && looksChosen(first) && !/[-_./]/.test(first);
  const asksForPassword = /pass|pwd/i.test(command) && !ASKS_FOR_NAME.test(command);
  const isSecret = asksForPassword ? isWord || isPhrase : isChosenWord;
  if (!isSecret || NAMED_LINE.test(first)) return [];
  return credential(UNNAMED, first, hints).filter(({ kind }) => kind !== 'weak');
}

/** npm, make and just show a script's command before its output. */
function withoutAnnouncements(lines: readonly string[]): string[] {
  const start = lines.findIndex((line) => !SCRIPT_BANNER.test(line) && !printsSecret(line));
  return start < 0 ? [] : lines.slice(start);
}

/** The secrets that stand under no name. */
function bareSecrets(output: string, command: string, printing: Printing, hints?: Hints): Secret[] {
  const { kind, isAlone, isEchoed, isAskedFor, text } = printing;
  const lines = withoutAnnouncements(output.split('\n').map(withoutQuotes).filter(Boolean));
  const mayShowCommits = !isAlone && SHOWS_COMMITS.test(`${command}\n${text}`);
  // `echo "token: $(…)"` and `--output text` put the value among other words.
  const words = isAlone || isAskedFor || kind === 'bare' ? output.split(isAskedFor ? BETWEEN_FIELDS : /\s+/) : [];
  // Among a tool's own words, hex is an id. In the rows of a query, a UUID still is, and beside git a commit.
  const isAskedHex = (word: string): boolean => Boolean(isAskedFor) && HEX_KEY.test(word) && !mayShowCommits;
  const amongWords = words.filter(
    (word) => isPlainlyGenerated(word) || (isEchoed && isLongHex(word)) || isAskedHex(word),
  );
  const foundWords = new Set(amongWords);
  const isRow = (line: string): boolean => line.split('|').some((cell) => cell !== line && foundWords.has(cell));
  const aloneOnLine = lines.filter((line) => !/\s/.test(line) && !isRow(line));
  const settings = [...aloneOnLine, ...amongWords]
    .filter((value) => !NAMED_LINE.test(value) && !isLookAlike(value) && !(mayShowCommits && COMMIT.test(value)))
    .map((value) => ({ keys: [], value }));
  return [
    ...secretsOfSettings(settings, { contents: 'secrets' }, hints),
    ...(isAlone && kind === 'bare' ? firstLineSecret(lines, text, hints) : []),
  ];
}

/** The values that stand under a name, and whether the output holds nothing else. */
function namedValues(output: string): { settings: Setting[]; isAllOfOutput: boolean } {
  // An agent, or the command itself, may put lines of its own before a JSON document.
  const data = output.slice(Math.max(0, output.search(/^[[{]$/m)));
  const format = formatOfText(data);
  const parsed = parsedSettings(format, data);
  if (parsed && format === 'json') return { settings: parsed, isAllOfOutput: data === output };
  return { settings: [...(parsed ?? []), ...labelledValues(output), ...tableRows(output)], isAllOfOutput: false };
}

/** In other output a bare "key" is mostly a table's. From a command that is about secrets, it is one. */
const valuesCalledKey = (output: string, hints?: Hints): Secret[] =>
  candidatesIn(output, hints)
    .filter(({ role, value }) => role === 'bare-key' && isGeneratedKey(value))
    .flatMap(({ label, value }) => credential(label, value, hints));

/** A command that is only likely to print a secret may print hashes and ids as well. */
function mayBeId({ name, value }: Secret, output: string, { kind, isAskedFor }: Printing, hints?: Hints): boolean {
  if (kind !== 'likely' || !HEX_OR_UUID.test(value) || output.trim() === value) return false;
  return !(isSecretName(name, hints) || name === 'value' || (isAskedFor && HEX_KEY.test(value)));
}

/** What must be masked in the output of a command that prints a secret, beyond what labels and shapes give away. */
export function secretsInOutput(printed: string, command: string, printing: Printing, hints?: Hints): Secret[] {
  const output = withoutColours(printed.slice(0, LONGEST_OUTPUT)).text.replaceAll('\r', '');
  const { settings, isAllOfOutput } = namedValues(output);
  const secrets = distinct([
    ...valuesCalledKey(output, hints),
    ...secretsOfSettings(settings, { contents: 'secrets' }, hints),
    ...(printing.kind === 'listing' || isAllOfOutput ? [] : bareSecrets(output, command, printing, hints)),
  ]);
  return withSafeNames(secrets.filter((secret) => !mayBeId(secret, output, printing, hints)));
}

/** The same for any command line. With `folder`, the scripts that it runs there count too. */
export function secretsPrintedBy(command: string, printed: string, hints?: Hints, folder?: string): Secret[] {
  const printing = printingOf(command, folder);
  return printing ? secretsInOutput(printed, command, printing, hints) : [];
}

/** What a line that has ended put into files. Nothing else would tell those values when a later call shows them. */
export function secretsSavedBy(command: string, folder: string, home: string, hints?: Hints): Secret[] {
  return savedPrintings(command, folder, home).flatMap(({ path, printing }) => {
    const saved = readSmallText(path, LONGEST_OUTPUT);
    return saved ? secretsInOutput(saved, command, printing, hints) : [];
  });
}
