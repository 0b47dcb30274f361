// What a command goes on to run, as far as the project's files tell: scripts, recipes, files of code and packages.
// It reads words, not grammar, since all it has to find is the names of programs, modes and env files.
import { asText, dig } from '../core/json';
import { escapeRegExp, unique } from '../core/text';
import { isFolder, readText, statOf } from '../platform/files';
import { ancestorsOf, baseName, childOf, parentOf, resolvePath } from '../platform/paths';
import { walk } from '../sources/walk';
import { importedPackage, type PackageUse, programPackage } from './packages';
import { manifestOf } from './project';

/** One simple command. For a file of code, `words` are its string literals and the loaders that it imports. */
export interface Step {
  readonly folder: string;
  readonly words: readonly string[];
  readonly isCode?: boolean;
  /** The loaders that the packages which it starts or imports depend on. */
  readonly packageLoaders: readonly string[];
}

/** A shell's word with its quotes, or a sign that ends a command: `a 'b c';d` gives `a`, `'b c'`, `;` and `d`. */
const WORD_OR_BREAK = /(?:[^\s;&|()<>`"']|"[^"]*"|'[^']*')+|[;&|()`\n]/g;
const BREAK = /^[;&|()`\n]$/;
const QUOTED = /"([^"]*)"|'([^']*)'/g;
const CONTINUED_LINE = /\\\r?\n/g;

const SCRIPT_RUNNERS = new Set([
  ...['npm', 'pnpm', 'yarn', 'bun', 'turbo', 'nx', 'lerna'],
  ...['npm-run-all', 'run-s', 'run-p', 'concurrently'],
]);
/** With one of these words, a runner starts the script in every package of the workspace. */
const IN_EVERY_PACKAGE = new Set(['turbo', 'nx', 'lerna', '-r', '--recursive', '-ws', '--workspaces', 'workspaces']);
const FOLDER_FLAGS = ['--prefix', '--cwd', '--dir', '--directory', '-C'];
const PACKAGE_FLAGS = ['-w', '--workspace', 'workspace', '-F', '--filter'];

const PRELOAD_FLAGS = ['-r', '--require', '--import'];
/** The next word is a program. */
const BEFORE_A_PROGRAM = new Set(['npx', 'bunx', 'exec', 'pnpm', 'yarn', 'env', 'cross-env', '--']);

const RECIPE_FILES = new Map([
  ['make', ['Makefile', 'makefile']],
  ['just', ['justfile', 'Justfile']],
]);
const INCLUDE_LINE = /^-?include .*/gm;
/** `@` and `-` before a recipe's command only tell make how to run it. */
const RECIPE_PREFIX = /^\s+[@-]/gm;

const CODE_FILE = /\.([cm]?[jt]sx?|py|rb|php|go)$/;
const SHELL_FILE_OR_NO_ENDING = /\.(ba|z)?sh$|\/[^./]+$/;
const CODE_ENDINGS = ['', '.js', '.ts', '.mjs', '.cjs', '/index.js', '/index.ts'];
const LOADER_CALL = /\b(load_dotenv|Dotenv|godotenv)\b/g;
const STRING_LITERAL = /["'`]([^\s"'`]{1,200})["'`]/g;
/** The specifier in `from 'a'`, `import 'a'`, `import('a')` and `require('a')`. */
const IMPORT = /\b(?:from|import|require)\s*\(?\s*["']([^"'\n]+)["']/g;
const COMMENT_LINE = /^[ \t]*(#|\/\/|\*).*/gm;
/** A larger file is a bundle or a program. */
const LARGEST_SCRIPT_BYTES = 200_000;
/** These bound the time that `serein run` spends before its command starts. */
const MOST_SCRIPTS = 60;
const MOST_FOLDERS = 400;

/** `npm` for `C:\tools\npm.cmd`. */
export const programOf = (word: string): string =>
  baseName(word.replaceAll('\\', '/')).replace(/\.(cmd|exe|bat)$/i, '');

/** The word after the first of these flags. */
export const valueAfter = (words: readonly string[], flags: readonly string[]): string | undefined =>
  words.find((_, at) => flags.includes(words[at - 1] ?? ''));

/** `--flag=value` and `NAME=value` give two words each. */
const splitAtSign = (word: string): string[] => /^([\w-]+)=(.*)$/s.exec(word)?.slice(1) ?? [word];

function simpleCommands(line: string): string[][] {
  const commands: string[][] = [[]];
  const text = line.replace(COMMENT_LINE, '').replace(CONTINUED_LINE, ' ');
  for (const word of text.match(WORD_OR_BREAK) ?? []) {
    if (BREAK.test(word)) commands.push([]);
    else commands.at(-1)?.push(word.replace(QUOTED, '$1$2'));
  }
  return commands.filter((words) => words.length > 0);
}

/** `NAME=value` has been split in two by now, so its value is told by the name before it. */
const canPrecedeProgram = (words: readonly string[], at: number): boolean =>
  BEFORE_A_PROGRAM.has(words[at] ?? '') || /^[A-Z][A-Z\d_]*$/.test(words[at - 1] ?? '');

/** The folders whose package scripts these words can start. */
function packagesOf(folder: string, words: readonly string[]): string[] {
  const nearest = ancestorsOf(folder).find((one) => statOf(childOf(one, 'package.json'))) ?? folder;
  const picked = valueAfter(words, PACKAGE_FLAGS);
  if (!picked && !words.some((word) => IN_EVERY_PACKAGE.has(word))) return [nearest];
  const all = [...walk(nearest, MOST_FOLDERS)]
    .filter(({ files }) => files.some(({ name }) => name === 'package.json'))
    .map((visit) => visit.folder);
  const named = all.filter(
    (one) => picked && (dig(manifestOf(one), 'name') === picked || baseName(one) === baseName(picked)),
  );
  return named.length > 0 ? named : all;
}

/** A target's rule in a Makefile or a justfile: its line, and the indented lines below it. */
function ruleFor(target: string, text: string): { prerequisites: string[]; recipe: string } | undefined {
  const head = `^${escapeRegExp(target)}(?: [^:\\n]*)?:(.*)`;
  const indentedLines = '((?:\\r?\\n[ \\t].*)*)';
  const [found, prerequisites = '', recipe = ''] = new RegExp(head + indentedLines, 'm').exec(text) ?? [];
  if (!found) return undefined;
  return { prerequisites: prerequisites.trim().split(/\s+/), recipe: recipe.replace(RECIPE_PREFIX, '\n') };
}

class StepFinder {
  readonly steps: Step[] = [];
  readonly #seen = new Set<string>();

  /** True the first time for each script, and never once enough have been read. */
  #claim(script: string): boolean {
    if (this.#seen.size >= MOST_SCRIPTS || this.#seen.has(script)) return false;
    this.#seen.add(script);
    return true;
  }

  #addStep(step: Omit<Step, 'packageLoaders'>, packages: readonly PackageUse[]): void {
    this.steps.push({ ...step, packageLoaders: packages.flatMap(({ loaders }) => loaders) });
    for (const { ownFile } of packages) if (ownFile) this.#followModule(step.folder, ownFile);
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
    const moved = resolvePath(start, valueAfter(words, FOLDER_FLAGS) ?? '.');
    const folder = isFolder(moved) ? moved : start;
    if (/^@?(echo|printf)$/.test(words[0] ?? '')) return;
    const packages = words.flatMap((word, at) => {
      if (PRELOAD_FLAGS.includes(words[at - 1] ?? '')) return importedPackage(folder, word);
      return at === 0 || canPrecedeProgram(words, at - 1) ? programPackage(folder, programOf(word)) : [];
    });
    this.#addStep({ folder, words }, packages);
    for (const [at, word] of words.entries()) {
      const program = programOf(word);
      const recipeFiles = RECIPE_FILES.get(program);
      if (SCRIPT_RUNNERS.has(program)) this.#followPackageScripts(folder, words.slice(at));
      else if (recipeFiles) this.#followRecipes(folder, recipeFiles, words.slice(at + 1));
      else if (/\s/.test(word) && this.#claim(`${folder} ${word}`)) this.#followLine(folder, word);
      if (/[./]/.test(word)) this.#followFile(folder, resolvePath(folder, word));
    }
  }

  #followPackageScripts(start: string, words: readonly string[]): void {
    const names = words.slice(1).map((word) => (word === 't' ? 'test' : word.replace(/^npm:/, '')));
    for (const folder of packagesOf(start, words)) {
      const scripts = dig(manifestOf(folder), 'scripts');
      for (const name of names.flatMap((one) => [`pre${one}`, one, `post${one}`])) {
        const script = asText(dig(scripts, name));
        if (script && this.#claim(`${folder} ${name}`)) this.#followLine(folder, script);
      }
    }
  }

  #followRecipes(folder: string, fileNames: readonly string[], targets: readonly string[]): void {
    const text = fileNames.map((name) => readText(childOf(folder, name))).find(Boolean) ?? '';
    if (this.#claim(`${folder} ${fileNames[0]}`)) this.#followLine(folder, text.match(INCLUDE_LINE)?.join('\n') ?? '');
    for (const target of targets.filter((one) => /^\w/.test(one))) {
      const rule = ruleFor(target, text);
      if (!rule || !this.#claim(`${folder} recipe ${target}`)) continue;
      this.#followRecipes(folder, fileNames, rule.prerequisites);
      this.#followLine(folder, rule.recipe);
    }
  }

  #followFile(folder: string, path: string): void {
    const canBeScript =
      (CODE_FILE.test(path) || SHELL_FILE_OR_NO_ENDING.test(path)) && !path.includes('/node_modules/');
    const stats = canBeScript ? statOf(path) : undefined;
    if (!stats?.isFile() || stats.size > LARGEST_SCRIPT_BYTES || !this.#claim(path)) return;
    const text = readText(path) ?? '';
    if (path.endsWith('sh') || /^#!.*sh\b/.test(text)) this.#followLine(folder, text);
    else if (CODE_FILE.test(path) || text.startsWith('#!'))
      this.#followCode(folder, path, text.replace(COMMENT_LINE, ''));
  }

  /** An import may leave out the file's ending. */
  #followModule(folder: string, path: string): void {
    const candidates = CODE_ENDINGS.map((ending) => path + ending).filter((one) => CODE_FILE.test(one));
    for (const candidate of candidates) this.#followFile(folder, candidate);
  }

  #followCode(folder: string, path: string, code: string): void {
    const firstGroups = (pattern: RegExp): string[] => Array.from(code.matchAll(pattern), ([, text = '']) => text);
    const literals = firstGroups(STRING_LITERAL);
    const relative = literals.filter((one) => one.startsWith('.')).map((one) => resolvePath(parentOf(path), one));
    const packages = unique(firstGroups(IMPORT)).map((specifier) => importedPackage(parentOf(path), specifier));
    this.#addStep({ folder, words: [...literals, ...relative, ...firstGroups(LOADER_CALL)], isCode: true }, packages);
    for (const imported of relative) this.#followModule(folder, imported);
  }
}

export function stepsOf(folder: string, command: readonly string[]): Step[] {
  const finder = new StepFinder();
  finder.followCommand(folder, command);
  return finder.steps;
}
