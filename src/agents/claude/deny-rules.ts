// Claude Code reads these as gitignore patterns, in order and in any letter case.
import ignore from 'ignore';
import { globToRegExp } from '../../core/glob';
import { unique } from '../../core/text';
import { baseName, isInside, relativeTo, resolvePath } from '../../platform/paths';
import { globsOf } from '../../sources/file-names';
import type { Site } from '../agent';

/** Denied in parent and sibling projects too. Such a rule cannot be negated, so `.env`, which can be a virtualenv, has none. */
const EVERYWHERE = ['.env.local', '.env.development', '.env.production', '.env.staging', '.envrc', '.dev.vars'];
const FAMILY = [
  '.env',
  '.env[._~ -]*',
  '*.env',
  '*.env~',
  '*.env.local',
  '.envrc',
  '.envrc[._~ -]*',
  '.dev.vars*',
  '.flaskenv',
];
const ENV_FOLDERS = ['.envs/**/*', '.env.d/**/*'];
const USABLE = [
  ...['.env*/', '*.env/'],
  ...['*example*', '*sample*', '*template*', '*schema*', '*.dist', '*.tpl', '*.tmpl', '*.j2'],
  ...['*.[jt]s', '*.[cm][jt]s', '*.[jt]sx', '*.md'],
];
const BACKUPS = ['*.env*.bak', '*.env*.backup', '*.env*.old'];

/** Claude Code writes an absolute path with two slashes, and a drive as a folder. */
const rooted = (glob: string): string =>
  glob.startsWith('**/') ? glob : `/${glob.replace(/^([a-z]):/i, (_, drive) => `/${drive.toLowerCase()}`)}`;

export function denyRules({ policy, machine }: Site): string[] {
  // Claude Code warns about a rule with a {a,b} in it.
  const globs = (patterns: readonly string[]): string[] =>
    globsOf(patterns, machine.home).filter((glob) => !/\{.*,.*\}/.test(glob));
  const readable = globs(policy.readableFiles).filter((glob) => glob.startsWith('**/'));
  const hasException = (name: string): boolean => readable.some((glob) => globToRegExp(baseName(glob)).test(name));
  const patterns = [
    ...EVERYWHERE.filter((name) => !hasException(name)).map((name) => `//**/${name}`),
    ...[...FAMILY, ...ENV_FOLDERS].map((glob) => `**/${glob}`),
    ...USABLE.map((glob) => `!**/${glob}`),
    ...BACKUPS.map((glob) => `**/${glob}`),
    ...globs(policy.protectedFiles).map(rooted),
    ...readable.map((glob) => `!${glob}`),
  ];
  // The last of two equal patterns is the one that decides.
  const ordered = unique(patterns.reverse()).reverse();
  return [...['Read', 'Edit'].flatMap((tool) => ordered.map((pattern) => `${tool}(${pattern})`)), 'Edit(~/.serein/**)'];
}

/** Whether a list of rules from the user settings stops a read. */
export function readDenied(rules: readonly string[], home: string, project: string): (path: string) => boolean {
  const patterns = rules.flatMap((rule) => /^Read\((.+)\)$/.exec(rule)?.[1] ?? []);
  const matcher = (base: string, chosen: string[]): ((path: string) => boolean) => {
    const rule = ignore({ ignorecase: true }).add(chosen);
    return (path) => path !== base && isInside(path, base) && rule.ignores(relativeTo(base, path));
  };
  const starting = (prefix: string): string[] => patterns.filter((p) => p.startsWith(prefix)).map((p) => p.slice(1));
  const relative = patterns.filter((p) => !/^!?~?\//.test(p)).map((p) => p.replace(/^(!?)\.\//, '$1'));
  const inRoot = matcher('/', starting('//'));
  const others = [matcher(resolvePath(home, '.'), starting('~/')), matcher(resolvePath(project, '.'), relative)];
  return (path) => inRoot(path.replace(/^([a-z]):/i, '/$1')) || others.some((denies) => denies(path));
}
