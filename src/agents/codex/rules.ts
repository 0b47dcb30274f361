// The user's execpolicy rules match the first words of a command, so they would miss one behind `serein run`.
import { join } from 'node:path';
import { entriesOf, readText } from '../../platform/files';
import type { Machine } from '../../platform/machine';
import { baseName } from '../../platform/paths';
import { innerCommands } from '../../rules/shell/inner-commands';
import { upFrom } from '../command-rules';

export const codexHome = ({ env, home }: Machine): string => env.CODEX_HOME || join(home, '.codex');

export interface Rule {
  /** The alternatives for each word. */
  readonly pattern: readonly string[][];
  readonly allows: boolean;
  /** A `host_executable` rule may limit the folders in which the program counts. */
  readonly pinsPaths?: boolean;
}

const STRING = /"((?:\\.|[^"\\])*)"|'([^']*)'/g;
const PATTERN = /(?:^\s*|\bpattern\s*=\s*)\[((?:\[[^\]]*\]|[^[\]])*)\](?=\s*[,)])/;

const stringsIn = (text: string): string[] => Array.from(text.matchAll(STRING), (match) => match[1] ?? match[2] ?? '');

/** Rules are a program. Where they are more than literal lists, any program that they name may be meant. */
const anyNamedIn = (text: string): Rule => ({
  pattern: [stringsIn(text).flatMap((words) => words.split(' '))],
  allows: false,
});

function rulesIn(source: string): Rule[] {
  const text = source.replace(/^\s*#.*/gm, '');
  return text
    .split('prefix_rule(')
    .slice(1)
    .map((call) => {
      const body = PATTERN.exec(call)?.[1];
      if (body === undefined || !/^[\s,[\]]*$/.test(body.replace(STRING, ''))) return anyNamedIn(text);
      const words = body.match(new RegExp(`${STRING.source}|\\[[^\\]]*\\]`, 'g')) ?? [];
      return { pattern: words.map(stringsIn), allows: !/decision\s*=\s*(?!["']allow)\S/.test(call) };
    });
}

export function userRules(machine: Machine, folder: string): Rule[] {
  const folders = [join(codexHome(machine), 'rules'), '/etc/codex/rules', ...upFrom(folder, '.codex/rules')];
  const texts = folders.flatMap((rules) => entriesOf(rules).map(({ name }) => readText(join(rules, name)) ?? ''));
  const required = readText('/etc/codex/requirements.toml') ?? '';
  const pinsPaths = texts.some((text) => text.includes('host_executable('));
  const rules = texts.flatMap(rulesIn).map((rule) => ({ ...rule, pinsPaths }));
  return [...rules, ...(required.includes('prefix_rules') ? [anyNamedIn(required)] : [])];
}

const matching = (rules: readonly Rule[], words: readonly string[]): Rule[] =>
  rules.filter(({ pattern }) =>
    pattern.every((choices, at) => choices.some((choice) => baseName(choice) === baseName(words[at] ?? ''))),
  );

export const matchesRule = (rules: readonly Rule[], words: readonly string[]): boolean =>
  matching(rules, words).length > 0;

/** Whether the only rules for a command allow it, and would also allow a program of that name in another folder. */
export function isAllowedByName(rules: readonly Rule[], words: readonly string[]): boolean {
  const [program = ''] = words;
  const matched = matching(rules, words);
  const allowsByName = ({ allows, pattern, pinsPaths }: Rule): boolean =>
    allows && !pinsPaths && Boolean(pattern[0]?.includes(program));
  return /^\w[\w.+-]*$/.test(program) && matched.length > 0 && matched.every(allowsByName);
}

/** Codex also has a check of its own for a forced rm. */
export function isRestricted(rules: readonly Rule[], words: readonly string[]): boolean {
  const strict = rules.filter(({ allows }) => !allows);
  return /\brm\s+-\w*f/.test(words.join(' ')) || innerCommands(words).some((inner) => matchesRule(strict, inner));
}
