// What a command goes on to run, as far as the project's files tell: package scripts, recipes and script files.
// It reads words, not grammar, since all it has to find is the names of programs, modes and env files.
import { asText, dig } from '../core/json';
import { escapeRegExp } from '../core/text';
import { isFolder, readText, statOf } from '../platform/files';
import { ancestorsOf, baseName, childOf, parentOf, resolvePath } from '../platform/paths';
import { walk } from '../sources/walk';
import { manifestOf } from './project';

/** One simple command. For a file of code, `words` are its string literals and the loaders that it imports. */
export interface Step {
  readonly folder: string;
  readonly words: readonly string[];
  readonly isCode?: boolean;
}

const WORD_OR_BREAK = /(?:[^\s;&|()<>`"']|"[^"]*"|'[^']*')+|[;&|()`\n]/g;
const RUNS_SCRIPTS = /^(npm|pnpm|yarn|bun|turbo|nx|lerna|npm-run-all|run-[sp]|concurrently)$/;
const RUNS_EVERY_PACKAGE = /^(turbo|nx|lerna|-r|--recursive|-ws|--workspaces|workspaces)$/;
const CHANGES_FOLDER = /^(--prefix|--cwd|--dir|--directory|-C)$/;
const PICKS_PACKAGE = /^(-w|--workspace|workspace|-F|--filter)$/;
const RECIPE_FILES: Record<string, string[]> = { make: ['Makefile', 'makefile'], just: ['justfile', 'Justfile'] };
const CODE_FILE = /\.([cm]?[jt]sx?|py|rb|php|go)$/;
const CODE_ENDINGS = ['', '.js', '.ts', '.mjs', '.cjs', '/index.js', '/index.ts'];
const LOADER_CALL = /\b(load_dotenv|Dotenv|godotenv)\b/g;
const STRING_LITERAL = /["'`]([^\s"'`]{1,200})["'`]/g;
const COMMENT_LINE = /^[ \t]*(#|\/\/|\*).*/gm;
/** These bound the time that `serein run` spends before its command starts. */
const MOST_SCRIPTS = 60;
const MOST_FOLDERS = 400;

export const programOf = (word: string): string =>
  baseName(word.replaceAll('\\', '/')).replace(/\.(cmd|exe|bat)$/i, '');

export const valueAfter = (words: readonly string[], flag: RegExp): string | undefined =>
  words.find((_, at) => at > 0 && flag.test(words[at - 1] ?? ''));

/** `--flag=value` and `NAME=value` give two words each. */
const splitAtSign = (word: string): string[] => /^([\w-]+)=(.*)$/s.exec(word)?.slice(1) ?? [word];

function simpleCommands(line: string): string[][] {
  const commands: string[][] = [[]];
  for (const word of line
    .replace(COMMENT_LINE, '')
    .replace(/\\\r?\n/g, ' ')
    .match(WORD_OR_BREAK) ?? []) {
    if (/^[;&|()`\n]$/.test(word)) commands.push([]);
    else commands.at(-1)?.push(word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
  }
  return commands.filter((words) => words.length > 0);
}

/** The folders whose package scripts these words can start. */
function packagesOf(folder: string, words: readonly string[]): string[] {
  const nearest = ancestorsOf(folder).find((one) => statOf(childOf(one, 'package.json'))) ?? folder;
  const picked = valueAfter(words, PICKS_PACKAGE);
  if (!picked && !words.some((word) => RUNS_EVERY_PACKAGE.test(word))) return [nearest];
  const all = [...walk(nearest, MOST_FOLDERS)]
    .filter(({ files }) => files.some(({ name }) => name === 'package.json'))
    .map((visit) => visit.folder);
  const named = all.filter(
    (one) => picked && (dig(manifestOf(one), 'name') === picked || baseName(one) === baseName(picked)),
  );
  return named.length > 0 ? named : all;
}

class StepFinder {
  readonly steps: Step[] = [];
  readonly #seen = new Set<string>();

  #isNew(script: string): boolean {
    return this.#seen.size < MOST_SCRIPTS && !this.#seen.has(script) && !!this.#seen.add(script);
  }

  #followLine(start: string, line: string): void {
    let folder = start;
    for (const words of simpleCommands(line)) {
      const target = words[0] === 'cd' && resolvePath(folder, words[1] ?? '.');
      if (target && isFolder(target)) folder = target;
      else this.followCommand(folder, words);
    }
  }

  followCommand(start: string, typed: readonly string[]): void {
    const words = typed.flatMap(splitAtSign);
    const moved = resolvePath(start, valueAfter(words, CHANGES_FOLDER) ?? '.');
    const folder = isFolder(moved) ? moved : start;
    this.steps.push({ folder, words });
    if (/^@?(echo|printf)$/.test(words[0] ?? '')) return;
    for (const [at, word] of words.entries()) {
      const program = programOf(word);
      const recipeFiles = Object.hasOwn(RECIPE_FILES, program) && RECIPE_FILES[program];
      if (RUNS_SCRIPTS.test(program)) this.#followPackageScripts(folder, words.slice(at));
      else if (recipeFiles) this.#followRecipes(folder, recipeFiles, words.slice(at + 1));
      else if (/\s/.test(word) && this.#isNew(`${folder} ${word}`)) this.#followLine(folder, word);
      if (/[./]/.test(word)) this.#followFile(folder, resolvePath(folder, word));
    }
  }

  #followPackageScripts(start: string, words: readonly string[]): void {
    const names = words.slice(1).map((word) => (word === 't' ? 'test' : word.replace(/^npm:/, '')));
    for (const folder of packagesOf(start, words)) {
      const scripts = dig(manifestOf(folder), 'scripts');
      for (const name of names.flatMap((one) => [`pre${one}`, one, `post${one}`])) {
        const script = asText(dig(scripts, name));
        if (script && this.#isNew(`${folder} ${name}`)) this.#followLine(folder, script);
      }
    }
  }

  #followRecipes(folder: string, fileNames: readonly string[], targets: readonly string[]): void {
    const text = fileNames.map((name) => readText(childOf(folder, name))).find(Boolean) ?? '';
    if (this.#isNew(`${folder} ${fileNames[0]}`))
      this.#followLine(folder, text.match(/^-?include .*/gm)?.join('\n') ?? '');
    for (const target of targets.filter((one) => /^\w/.test(one))) {
      const rule = new RegExp(`^${escapeRegExp(target)}(?: [^:\\n]*)?:(.*)((?:\\r?\\n[ \\t].*)*)`, 'm').exec(text);
      if (!rule || !this.#isNew(`${folder} recipe ${target}`)) continue;
      const [, prerequisites = '', recipe = ''] = rule;
      this.#followRecipes(folder, fileNames, prerequisites.trim().split(/\s+/));
      this.#followLine(folder, recipe.replace(/^\s+[@-]/gm, '\n'));
    }
  }

  #followFile(folder: string, path: string): void {
    const canBeScript = CODE_FILE.test(path) || /\.(ba|z)?sh$|\/[^./]+$/.test(path);
    const size = canBeScript && statOf(path)?.isFile() ? (statOf(path)?.size ?? 0) : 0;
    // A larger file is a bundle or a program.
    if (size === 0 || size > 200_000 || path.includes('/node_modules/') || !this.#isNew(path)) return;
    const text = readText(path) ?? '';
    if (/sh$/.test(path) || /^#!.*sh\b/.test(text)) this.#followLine(folder, text);
    else if (CODE_FILE.test(path) || text.startsWith('#!'))
      this.#followCode(folder, path, text.replace(COMMENT_LINE, ''));
  }

  #followCode(folder: string, path: string, code: string): void {
    const literals = Array.from(code.matchAll(STRING_LITERAL), ([, literal = '']) => literal);
    const relative = literals
      .filter((literal) => literal.startsWith('.'))
      .map((one) => resolvePath(parentOf(path), one));
    this.steps.push({ folder, words: [...literals, ...relative, ...(code.match(LOADER_CALL) ?? [])], isCode: true });
    for (const imported of relative.flatMap((one) => CODE_ENDINGS.map((ending) => one + ending)))
      if (CODE_FILE.test(imported)) this.#followFile(folder, imported);
  }
}

export function stepsOf(folder: string, command: readonly string[]): Step[] {
  const finder = new StepFinder();
  finder.followCommand(folder, command);
  return finder.steps;
}
