// Matches the words of one command against the catalogue of commands that print a secret.
import { once } from '../core/text';
import { ANY_TOOL, COMMAND_SOURCES, type CommandSource, TAKES_TEXT, WRAPPERS } from './catalogue/commands';
import { matchesName } from './name-globs';
import { programName } from './pipelines';
import { factsOfKey } from './setting-names';

/**
 * - `bare`: it can print the secret alone.
 * - `listing`: it prints the secret under a name, among other values.
 * - `likely`: no row knows the command, but its own words say that it makes or shows a secret.
 */
export type PrintingKind = 'bare' | 'listing' | 'likely';

const ASKS_FOR_HELP = ['--help', '-h', '--version'];
/** With any `key` but a public one, a cache's, a database's, and words such as `keyboard`. */
const SECRET_NOUN =
  /passw(?:or)?d|passphrase|secret|token|credential|(?<!pub|public.|cache.|foreign.|primary.)key(?!word|board|cloak|map)/;
const MAKES_OR_SHOWS =
  /create|gen|new|add|issue|mint|reset|rotate|renew|refresh|show|print|get|read|reveal|export|view/;
/** A list of other keys and of secrets shows only their names. */
const LISTS_ACCESS_KEYS =
  /(?:api|auth|access|licen[cs]e)[ _-]?keys?[ :](?:list|ls)\b|list[ _-](?:api|auth|access)[ _-]?keys/;
const FILE_VIEWER = /^(?:head|tail|less|more|bat|nl|diff|wc|jq|yq|ag)\b/;
const TEST_OR_LINT = /\b(?:test|pytest|jest|vitest|rspec|phpunit|eslint|tsc)\b/;
/** A longer word is data, and so is one with a space or a bracket. */
const LONGEST_NAME = 60;

const matchesWord = (choices: string, word: string): boolean =>
  choices.split('|').some((choice) => matchesName(choice, word));

/** A word after an option may be its value, as in `get NAME -a shop`, so it counts only where there is no other. */
function namesSecret(args: readonly string[]): boolean {
  const operands = args.filter((arg) => !arg.startsWith('-'));
  const sure = operands.filter((arg) => !args[args.indexOf(arg) - 1]?.startsWith('-'));
  const variables = operands.filter((arg) => /^[A-Z][A-Z\d_]+$/.test(arg));
  return (sure.length > 0 ? [...sure, ...variables] : operands).some((name) => !factsOfKey(name).isHarmless);
}

function hasForm(form: string, args: readonly string[]): boolean {
  let from = 0;
  return form.split(/\s+/).every((choices) => {
    if (choices === '$') return from === args.length;
    if (choices === 'NAME') return namesSecret(args.slice(from));
    // An option may stand anywhere.
    if (choices.startsWith('-')) return args.some((arg) => matchesWord(choices, arg));
    from = args.findIndex((arg, at) => at >= from && matchesWord(choices, arg)) + 1;
    return from > 0;
  });
}

const rowsByProgram = once(() => COMMAND_SOURCES.flatMap((row) => row.programs.map((program) => ({ program, row }))));

const rowsFor = (name: string): CommandSource[] =>
  rowsByProgram()
    .filter(({ program }) => (program.endsWith('*') ? name.startsWith(program.slice(0, -1)) : program === name))
    .map(({ row }) => row);

const isExempt = ({ unless }: CommandSource, args: readonly string[]): boolean =>
  unless.some((form) => hasForm(form, args));

function kindByRows(rows: readonly CommandSource[], args: readonly string[]): PrintingKind | undefined {
  if (args.some((arg) => ASKS_FOR_HELP.includes(arg))) return undefined;
  const applying = rows.filter((row) => !isExempt(row, args));
  return (['bare', 'listing'] as const).find((kind) =>
    applying.some((row) => row[kind].some((form) => hasForm(form, args))),
  );
}

/** By the rows that name the program. */
export const kindOfKnownTool = ([program, ...args]: readonly string[]): PrintingKind | undefined =>
  kindByRows(rowsFor(programName(program)), args);

/** By the forms that mean the same in any tool, for a program that no row names. */
export function kindOfUnknownTool([program, ...args]: readonly string[]): PrintingKind | undefined {
  const name = programName(program);
  const hasSubcommand = !TAKES_TEXT.has(name) && !WRAPPERS.has(name) && !args[0]?.startsWith('-');
  return hasSubcommand && rowsFor(name).length === 0 ? kindByRows([ANY_TOOL], args) : undefined;
}

/** `elasticsearch-reset-password`, `npm run token:create`, `php occ user:resetpassword`, `./genkey.sh`. */
export function speaksOfSecret(words: readonly string[]): boolean {
  if (rowsFor(programName(words[0])).some((row) => isExempt(row, words.slice(1)))) return false;
  const text = words
    .filter((word) => word.length < LONGEST_NAME && !/[ (]/.test(word))
    .map(programName)
    .join(' ');
  const showsOtherText = TAKES_TEXT.has(programName(words[0])) || FILE_VIEWER.test(text) || TEST_OR_LINT.test(text);
  return !showsOtherText && SECRET_NOUN.test(text) && (MAKES_OR_SHOWS.test(text) || LISTS_ACCESS_KEYS.test(text));
}
