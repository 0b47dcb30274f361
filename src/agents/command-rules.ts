// The user's own rules about commands, which `serein run` must not be a way around.
import { join } from 'node:path';
import { globToRegExp } from '../core/glob';
import { ancestorsOf, baseName, resolvePath } from '../platform/paths';
import { innerCommands } from '../rules/shell/inner-commands';

/** A file of this name in the folder and in each of its parents. */
export const pathsInAncestors = (folder: string, ...names: string[]): string[] =>
  ancestorsOf(resolvePath(folder, '.')).flatMap((ancestor) => names.map((name) => join(ancestor, name)));

/** The end of `git push:*` and of `git push *`. */
const ANY_ARGUMENTS = /[: ]\*$/;

/**
 * Whether a rule such as `git push`, `git push:*` or `git * main` names the command, or one that it wraps.
 * It errs towards yes: the only cost is that the command runs without `serein run`.
 */
export function namesCommand(rules: readonly string[], words: readonly string[]): boolean {
  const withoutFolders = innerCommands(words).map(([program = '', ...args]) => [baseName(program), ...args]);
  // With a space after the last word, `git push *` matches `git push`, and still not `git pushed`.
  const lines = [words, ...withoutFolders].map((command) => `${command.join(' ')} `);
  return rules.some((rule) => {
    const pattern = globToRegExp(`${rule.replace(ANY_ARGUMENTS, '')} *`, true);
    return lines.some((line) => pattern.test(line));
  });
}

/** `Bash(git push:*)`. */
const TOOL_RULE = /^(\w+)\((.+)\)$/s;

/** The commands in rules that are written `Tool(command)`. */
export const commandsIn = (rules: readonly unknown[], tool: RegExp): string[] =>
  rules.flatMap((rule) => {
    const [, name = '', command] = TOOL_RULE.exec(String(rule)) ?? [];
    return command && tool.test(name) ? [command] : [];
  });
