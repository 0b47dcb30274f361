// Reads the user's execpolicy rules. They match the first words of a command, so they would miss one behind `serein run`.
import { join } from 'node:path';
import { entriesOf, readText } from '../../platform/files';
import { type Machine, variableOf } from '../../platform/machine';
import { isWindows } from '../../platform/system';
import { programName } from '../../rules/effects/programs/table';
import { innerCommands } from '../../rules/shell/inner-commands';
import { pathsInAncestors } from '../command-rules';

export const codexHome = ({ env, home }: Machine): string => env.CODEX_HOME || join(home, '.codex');

/** Where an administrator puts settings for every user. */
export const codexSystemFolder = (machine: Machine): string =>
  isWindows(machine)
    ? join(variableOf(machine.env, 'ProgramData') ?? 'C:\\ProgramData', 'OpenAI', 'Codex')
    : '/etc/codex';

interface Rule {
  /** The alternatives for each word. */
  readonly pattern: readonly string[][];
  readonly allows: boolean;
  /** A `host_executable` rule may limit the folders in which the program counts. */
  readonly pinsPaths?: boolean;
}

/** `"a \" b"` or `'a'`. */
const STRING = /"((?:\\.|[^"\\])*)"|'([^']*)'/g;
/** One word of a pattern: `"git"`, or the alternatives `["push", "pull"]`. */
const PATTERN_WORD = new RegExp(String.raw`${STRING.source}|\[[^\]]*\]`, 'g');
/** What is inside the list in `pattern = ["git", ["push", "pull"]],`, or in such a list as the first argument. */
const PATTERN_LIST = /(?:^\s*|\bpattern\s*=\s*)\[((?:\[[^\]]*\]|[^[\]])*)\](?=\s*[,)])/;
/** `decision = "prompt"` or `decision = variable`. With no decision, a rule allows. */
const OTHER_THAN_ALLOW = /decision\s*=\s*(?!["']allow)\S/;
const COMMENT_LINE = /^\s*#.*/gm;
/** `npm` or `python3.12`, with no folder. */
const BARE_NAME = /^\w[\w.+-]*$/;
/** `rm -f` or `rm -rf`. */
const FORCED_REMOVAL = /\brm\s+-\w*f/;

const stringsIn = (text: string): string[] => Array.from(text.matchAll(STRING), (match) => match[1] ?? match[2] ?? '');

const holdsOnlyStrings = (list: string): boolean => /^[\s,[\]]*$/.test(list.replace(STRING, ''));

/** Rules are a program. Where they are more than literal lists, any program that they name may be meant. */
const ruleForAnyNamedIn = (text: string): Rule => ({
  pattern: [stringsIn(text).flatMap((words) => words.split(' '))],
  allows: false,
});

function rulesIn(source: string): Rule[] {
  const text = source.replace(COMMENT_LINE, '');
  const [, ...calls] = text.split(/prefix_rule\s*\(/);
  return calls.map((call) => {
    const list = PATTERN_LIST.exec(call)?.[1];
    if (list === undefined || !holdsOnlyStrings(list)) return ruleForAnyNamedIn(text);
    return { pattern: (list.match(PATTERN_WORD) ?? []).map(stringsIn), allows: !OTHER_THAN_ALLOW.test(call) };
  });
}

export function userRules(machine: Machine, folder: string): Rule[] {
  const system = codexSystemFolder(machine);
  const folders = [
    join(codexHome(machine), 'rules'),
    join(system, 'rules'),
    ...pathsInAncestors(folder, '.codex/rules'),
  ];
  const texts = folders.flatMap((rules) => entriesOf(rules).map(({ name }) => readText(join(rules, name)) ?? ''));
  const pinsPaths = texts.some((text) => text.includes('host_executable('));
  const rules = texts.flatMap(rulesIn).map((rule) => ({ ...rule, pinsPaths }));
  const required = readText(join(system, 'requirements.toml')) ?? '';
  return required.includes('prefix_rules') ? [...rules, ruleForAnyNamedIn(required)] : rules;
}

const lastName = (word: string): string => word.replace(/^.*[\\/]/, '');

/** It errs towards yes. Codex takes `C:\tools\NPM.cmd` for `npm`, and Serein's parser respells the slashes in a path. */
function isMatch({ pattern }: Rule, words: readonly string[]): boolean {
  return pattern.every((choices, at) => {
    const nameOf = at === 0 ? programName : lastName;
    return choices.some((choice) => nameOf(choice) === nameOf(words[at] ?? ''));
  });
}

export const matchesRule = (rules: readonly Rule[], words: readonly string[]): boolean =>
  rules.some((rule) => isMatch(rule, words));

/** Whether the only rules for a command allow it, and would also allow a program of that name in another folder. */
export function isAllowedByName(machine: Machine, rules: readonly Rule[], words: readonly string[]): boolean {
  const [program = ''] = words;
  // On Windows, Codex looks a base name up in lower case.
  const name = isWindows(machine) ? program.toLowerCase() : program;
  const matched = rules.filter((rule) => isMatch(rule, words));
  const namingIt = matched.filter(({ pattern }) => pattern[0]?.includes(name));
  return BARE_NAME.test(program) && namingIt.length > 0 && matched.every((rule) => rule.allows && !rule.pinsPaths);
}

/** Whether Codex would ask about the command or refuse it, by a rule or by its own check for a forced rm. */
export function isRestricted(rules: readonly Rule[], words: readonly string[]): boolean {
  const strict = rules.filter(({ allows }) => !allows);
  return FORCED_REMOVAL.test(words.join(' ')) || innerCommands(words).some((inner) => matchesRule(strict, inner));
}
