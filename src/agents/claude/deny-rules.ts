// Claude Code reads these as gitignore patterns, in order and in any letter case.
import ignore from 'ignore';
import { globToRegExp, unescapeGlob } from '../../core/glob';
import { unique } from '../../core/text';
import { baseName, isInside, relativeTo, resolvePath } from '../../platform/paths';
import {
  BACKUP_ENDINGS,
  CODE_NAMES,
  ENV_FOLDERS,
  ENV_NAMES,
  TEMPLATE_ENDINGS,
  TEMPLATE_WORDS,
  UNMISTAKABLE_ENV_NAMES,
} from '../../sources/catalogue/env-files';
import { globsOf } from '../../sources/patterns';
import type { AgentConfig } from '../agent';

/** Folders, such as a virtualenv named `.env`, then templates and code. */
const USABLE_NAMES = [
  ...['.env*/', '*.env/'],
  ...TEMPLATE_WORDS.map((word) => `*${word}*`),
  ...TEMPLATE_ENDINGS.map((ending) => `*.${ending}`),
  ...CODE_NAMES,
];

const ENV_PATTERNS = [
  // These reach parent and sibling projects too, but cannot be negated.
  ...UNMISTAKABLE_ENV_NAMES.map((name) => `//**/${name}`),
  ...ENV_NAMES.map((name) => `**/${name}`),
  ...ENV_FOLDERS.map((folder) => `**/${folder}/**/*`),
  ...USABLE_NAMES.map((name) => `!**/${name}`),
  ...BACKUP_ENDINGS.map((ending) => `**/*.env*.${ending}`),
];

const rule =
  (tool: 'Read' | 'Edit') =>
  (pattern: string): string =>
    `${tool}(${pattern})`;

/** Claude Code writes an absolute path with two slashes, and a drive as a folder. */
const asRulePath = (glob: string): string =>
  glob.startsWith('**/') ? glob : `/${glob.replace(/^([a-z]):/i, (_, drive) => `/${drive.toLowerCase()}`)}`;

/** Serein's own copies: former versions of secret files, and of settings that may hold keys. */
const OWN_RULES = ['Read(~/.serein/undo/**)', 'Read(~/.serein/backups/**)', 'Edit(~/.serein/**)'];

/** Claude Code warns about a rule with a {a,b} in it. Each of its choices is in the list too. */
const globsFor = (patterns: readonly string[], { machine }: AgentConfig): string[] =>
  globsOf(patterns, machine.home).filter((glob) => !/\{.*,.*\}/.test(glob));

/**
 * Claude Code cannot except one path from a rule. So an exception for one file lifts the rules for every file of that
 * name, and the hook guards the others. Without the hook, the rules stay.
 */
function withException(patterns: readonly string[], glob: string, { policy, machine }: AgentConfig): string[] {
  const name = baseName(glob);
  const isAtAnyDepth = glob.startsWith('**/');
  const examplePath = unescapeGlob(isAtAnyDepth ? glob.slice('**'.length) : glob);
  const denies = (chosen: readonly string[]): boolean =>
    readDenied(chosen.map(rule('Read')), machine.home, examplePath.replace(/\/.*/s, '/'))(examplePath);
  const isLifted = isAtAnyDepth || (policy.layers.hook && !/^\**$/.test(name) && denies(patterns));
  if (!isLifted) return [...patterns];

  const negation = `!${isAtAnyDepth ? glob : `**/${name}`}`;
  // A negation undoes neither a rule that starts at the root, nor one for a folder above the file.
  const outlastsNegation = (pattern: string): boolean =>
    (pattern.startsWith('//**/') && globToRegExp(name).test(baseName(pattern))) ||
    (policy.layers.hook && denies([pattern, negation]));
  return [...patterns.filter((pattern) => !outlastsNegation(pattern)), negation];
}

export function denyRules(config: AgentConfig): string[] {
  const { protectedFiles, readableFiles, harmlessFiles, layers } = config.policy;
  const denied = [...ENV_PATTERNS, ...globsFor(protectedFiles, config).map(asRulePath)];
  const patternsWithout = (exceptions: readonly string[]): string[] => {
    const patterns = globsFor(exceptions, config).reduce((soFar, glob) => withException(soFar, glob, config), denied);
    // The last of two equal patterns is the one that decides.
    return unique(patterns.toReversed()).reverse();
  };
  // Only the hook can see that a harmless file has gained a secret.
  const harmless = layers.hook ? harmlessFiles : [];
  return [
    ...patternsWithout([...readableFiles, ...harmless]).map(rule('Read')),
    ...patternsWithout(harmless).map(rule('Edit')),
    ...OWN_RULES,
  ];
}

/** Whether a list of rules from the user settings stops a read. */
export function readDenied(rules: readonly string[], home: string, project: string): (path: string) => boolean {
  const patterns = rules.flatMap((text) => /^Read\((.+)\)$/.exec(text)?.[1] ?? []);
  const matcher = (base: string, chosen: string[]): ((path: string) => boolean) => {
    const list = ignore({ ignorecase: true }).add(chosen);
    return (path) => path !== base && isInside(path, base) && list.ignores(relativeTo(base, path));
  };
  const patternsUnder = (prefix: string): string[] =>
    patterns.filter((pattern) => pattern.startsWith(prefix)).map((pattern) => pattern.slice(1));
  // Any pattern that starts at neither the root nor the home counts from the project.
  const relative = patterns
    .filter((pattern) => !/^!?~?\//.test(pattern))
    .map((pattern) => pattern.replace(/^(!?)\.\//, '$1'));
  const inRoot = matcher('/', patternsUnder('//'));
  const others = [matcher(resolvePath(home, '.'), patternsUnder('~/')), matcher(resolvePath(project, '.'), relative)];
  return (path) => inRoot(path.replace(/^([a-z]):/i, '/$1')) || others.some((denies) => denies(path));
}
