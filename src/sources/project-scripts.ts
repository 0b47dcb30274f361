// The shell text behind `npm run token`, `make token` or `./token.sh`.
import { asText, dig } from '../core/json';
import { readJson, readSmallText, statOf } from '../platform/files';
import { ancestorsOf, childOf, parentOf, resolvePath } from '../platform/paths';
import { programName } from './pipelines';

export interface Script {
  readonly text: string;
  /** Where it runs. */
  readonly folder: string;
}

const LARGEST_SCRIPT = 64 * 1024;
const PACKAGE_MANAGERS = ['npm', 'pnpm', 'yarn', 'bun'];
const SHELLS = ['sh', 'bash', 'zsh', 'dash', 'source', '.', 'pwsh', 'powershell'];
const RECIPE_FILES: Readonly<Record<string, readonly string[]>> = {
  make: ['GNUmakefile', 'makefile', 'Makefile'],
  just: ['justfile', 'Justfile', '.justfile'],
};
const FOLDER_OPTIONS = ['-C', '--prefix', '--dir', '--cwd', '--directory'];
/** `#!/bin/sh` and `#!/usr/bin/env bash`. */
const SHELL_HASHBANG = /^#!.*\b(?:ba|z|da)?sh\b/;
/** A line such as `token check: deps`, and the indented or empty lines under it. */
const RECIPE = /^@?([^\s#:][^\n#:]*):(?!=)([^\n]*)((?:\n(?:[ \t][^\n]*|(?=\n)))*)/gm;

const readScript = (path: string): string | undefined => readSmallText(path, LARGEST_SCRIPT)?.replaceAll('\r', '');

function packageScript(names: readonly string[], folder: string): Script | undefined {
  const name = names[0] === 'run' || names[0] === 'run-script' ? names[1] : names[0];
  const manifest = ancestorsOf(folder)
    .map((above) => childOf(above, 'package.json'))
    .find(statOf);
  if (!name || !manifest) return undefined;
  const scripts = dig(readJson(manifest), 'scripts');
  const lines = [`pre${name}`, name, `post${name}`].map((one) => asText(dig(scripts, one)));
  return { text: lines.join('\n'), folder: parentOf(manifest) };
}

/** The commands of the targets, after those of the targets that they name as needed first. */
function recipeScript(files: readonly string[], targets: readonly string[], folder: string): Script {
  const text = files.map((name) => readScript(childOf(folder, name))).find(Boolean) ?? '';
  const recipes = Array.from(text.matchAll(RECIPE), ([, names = '', needs = '', body = '']) => ({
    names: names.split(/\s+/),
    needs: needs.split(/\s+/),
    body,
  }));
  const recipesFor = (wanted: readonly string[]): typeof recipes =>
    recipes.filter(({ names }) => names.some((name) => name && wanted.includes(name)));
  const own = recipesFor(targets);
  const lines = [...recipesFor(own.flatMap(({ needs }) => needs)), ...own].map(({ body }) => body).join('');
  // Make's own spellings: `@` hides a command, `$$` is the shell's `$`, and `$(shell …)` captures.
  const shellText = lines
    .replace(/^[ \t]+[@+-]*/gm, '')
    .replaceAll('$$', '$')
    .replaceAll('$(shell ', '$(');
  return { text: shellText, folder };
}

function shellScript(file: string | undefined, folder: string, isRunByShell: boolean): Script | undefined {
  const text = file && readScript(resolvePath(folder, file));
  return text && (isRunByShell || SHELL_HASHBANG.test(text) || file.endsWith('.ps1')) ? { text, folder } : undefined;
}

/** What the command runs, where a file of the project says so. */
export function scriptRunBy([program = '', ...args]: readonly string[], folder: string): Script | undefined {
  const name = programName(program);
  const isFolderArgument = (_: string, at: number): boolean => FOLDER_OPTIONS.includes(args[at - 1] ?? '');
  const chosenFolder = resolvePath(folder, args.find(isFolderArgument) ?? '.');
  const operands = args.filter((arg, at) => !arg.startsWith('-') && !isFolderArgument(arg, at));
  if (PACKAGE_MANAGERS.includes(name)) return packageScript(operands, chosenFolder);
  if (Object.hasOwn(RECIPE_FILES, name)) return recipeScript(RECIPE_FILES[name] ?? [], operands, chosenFolder);
  if (SHELLS.includes(name)) return shellScript(operands[0], folder, true);
  return /[\\/]/.test(program) ? shellScript(program, folder, false) : undefined;
}
