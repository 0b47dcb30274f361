// Which files are secret, going by their paths alone.

import { bracesExpanded } from '../core/braces';
import { escapeGlob, globSource } from '../core/glob';
import { unique } from '../core/text';
import { baseName, expandHome, withSlashes } from '../platform/paths';
import type { Policy } from '../policy/policy';

const TEMPLATE_WORDS = ['example', 'sample', 'template', 'dist', 'schema(?![_-])', 'tpl', 'tmpl', 'j2'];
const BACKUP_ENDINGS = ['bak', 'backup', 'old', 'orig', 'save', 'swp', 'tmp'];
const MODES = ['local', 'dev', 'development', 'prod', 'production', 'staging', 'preview', 'test'];

const anyOf = (words: string[]): string => `(?:${words.join('|')})`;

const BACKUP = new RegExp(
  `(?:[._-]${anyOf(BACKUP_ENDINGS)}[._-]?[\\d_-]*|\\.[\\d_-]+|~| copy(?: \\d+)?| \\(?\\d+\\)?)$`,
  'i',
);
const FAMILY = new RegExp(`^\\.(?:env|envrc|dev\\.vars|flaskenv)(?:$|[._ -])|\\.env(?:\\.${anyOf(MODES)})?$`, 'i');
const TEMPLATE = new RegExp(`(?:^|[._-])${anyOf(TEMPLATE_WORDS)}(?:$|[._-])`, 'i');
const SOURCE = /\.([cm]?[jt]s|[jt]sx|md)$/i;
const ENV_FOLDER = /^.*\/\.env(s|\.d)?(?=\/)/i;

export const isBackupName = (name: string): boolean => BACKUP.test(name);

/** `.env.example.bak` is none: people back a template up after they have filled it in. */
export const isTemplateName = (name: string): boolean => TEMPLATE.test(name) && !isBackupName(name);

/** Where a template of this file would be. */
export const templatesFor = (path: string): string[] =>
  ['example', 'sample', 'template', 'dist'].map((ending) => `${path}.${ending}`);

const isFamilyName = (name: string): boolean =>
  FAMILY.test(name) || (isBackupName(name) && isFamilyName(name.replace(BACKUP, '')));

function anchored(pattern: string, home: string): string {
  const glob = expandHome(pattern, escapeGlob(withSlashes(home))).replace(/^\.\/|\/$/g, '');
  if (/^[a-z]:\\/i.test(glob)) return withSlashes(glob);
  return /^(\/|[a-z]:\/|\*\*\/)/i.test(glob) ? glob : `**/${glob}`;
}

/** The user's patterns as globs over whole paths. One that starts at neither `/` nor `~/` matches at any depth. */
export const globsOf = (patterns: readonly string[], home: string): string[] =>
  patterns
    .flatMap((pattern) => unique([pattern.trim(), ...bracesExpanded(pattern.trim())]))
    .filter(Boolean)
    .map((pattern) => anchored(pattern, home));

export function matchesAny(patterns: readonly string[], home: string): (path: string) => boolean {
  const sources = globsOf(patterns, home).map((glob) => globSource(glob));
  const expression = new RegExp(`^${anyOf(sources)}(?:/|$)`, 'is');
  return (path) => sources.length > 0 && expression.test(path.startsWith('/') || path[1] === ':' ? path : `/${path}`);
}

/** Tells whether the policy protects a file. `isVirtualenv` is asked only about folders named like `.env/`. */
export function protectedBy(
  policy: Policy,
  home: string,
  isVirtualenv: (folder: string) => boolean,
): (path: string) => boolean {
  const isAdded = matchesAny(policy.protectedFiles, home);
  const isReadable = matchesAny(policy.readableFiles, home);
  const isDotenv = (path: string): boolean => {
    const name = baseName(path);
    const envFolder = ENV_FOLDER.exec(path)?.[0];
    const named = envFolder ? !isVirtualenv(envFolder) : isFamilyName(name);
    return named && !isTemplateName(name) && !SOURCE.test(name);
  };
  return (path) => ((/env|\.vars/i.test(path) && isDotenv(path)) || isAdded(path)) && !isReadable(path);
}
