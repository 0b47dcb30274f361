// The commands that the user's own settings and policies in Gemini CLI deny, or ask about.
import { join } from 'node:path';
import { asList, asText, dig } from '../../core/json';
import { attempt, entriesOf, readJson, readText } from '../../platform/files';
import { innerCommands } from '../../rules/shell/inner-commands';
import { commandsIn, namesCommand } from '../command-rules';

/** Gemini CLI passes over a policy file that does not parse. The parser is loaded late, as few calls need it. */
function rulesInPolicy(path: string): unknown[] {
  const { parse } = require('smol-toml') as typeof import('smol-toml');
  return asList(attempt(() => parse(readText(path) ?? '').rule));
}

function restrictingRules(configFolder: string): unknown[] {
  const folder = join(configFolder, 'policies');
  return entriesOf(folder)
    .flatMap(({ name }) => rulesInPolicy(join(folder, name)))
    .filter((rule) => dig(rule, 'decision') !== 'allow');
}

const excludedTools = (configFolder: string): unknown[] =>
  asList(dig(readJson(join(configFolder, 'settings.json')), 'tools', 'exclude'));

/** Gemini CLI tries a rule's `commandRegex` on the start of a command, as that stands in JSON. */
function matchesRegex(rule: unknown, words: readonly string[]): boolean {
  const source = asText(dig(rule, 'commandRegex'));
  const pattern = source ? attempt(() => new RegExp(`^"(?:${source})`)) : undefined;
  return pattern !== undefined && innerCommands(words).some((inner) => pattern.test(JSON.stringify(inner.join(' '))));
}

export function isRestrictedBy(configFolders: readonly string[], words: readonly string[]): boolean {
  const rules = configFolders.flatMap(restrictingRules);
  const prefixes = rules.flatMap((rule) => dig(rule, 'commandPrefix') ?? []).map((prefix) => asText(prefix).trim());
  const excluded = commandsIn(configFolders.flatMap(excludedTools), /shell/i);
  return namesCommand([...excluded, ...prefixes], words) || rules.some((rule) => matchesRegex(rule, words));
}
