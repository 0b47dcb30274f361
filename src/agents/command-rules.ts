// The user's own rules about commands, which `serein run` must not be a way around.
import { join } from 'node:path';
import { globToRegExp } from '../core/glob';
import { ancestorsOf, baseName, resolvePath } from '../platform/paths';
import { innerCommands } from '../rules/shell/inner-commands';

/** A file of this name in the folder and in each of its parents. */
export const upFrom = (folder: string, ...names: string[]): string[] =>
  ancestorsOf(resolvePath(folder, '.')).flatMap((ancestor) => names.map((name) => join(ancestor, name)));

/**
 * Whether a rule such as `git push`, `git push:*` or `git * main` names the command, or one that it wraps.
 * It errs towards yes: the only cost is that the command runs without `serein run`.
 */
export function namesCommand(rules: readonly string[], words: readonly string[]): boolean {
  const commands = innerCommands(words).map(([first = '', ...rest]) => `${[baseName(first), ...rest].join(' ')} `);
  return rules.some((rule) => {
    const pattern = globToRegExp(`${rule.replace(/[: ]\*$/, '')} *`, true);
    return commands.some((command) => pattern.test(command)) || pattern.test(`${words.join(' ')} `);
  });
}

/** The commands in rules that are written `Tool(command)`. */
export const commandsIn = (rules: readonly unknown[], tool: RegExp): string[] =>
  rules.flatMap((rule) => {
    const [, name = '', command] = /^(\w+)\((.+)\)$/s.exec(String(rule)) ?? [];
    return command && tool.test(name) ? [command] : [];
  });
