// What the catalogue says about a file, going by its path alone.
import { expandBraces } from '../core/braces';
import { anyGlobToRegExp, isGlob } from '../core/glob';
import { escapeRegExp, once, unique } from '../core/text';
import { baseName } from '../platform/paths';
import {
  BACKUP_ENDINGS,
  CODE_NAMES,
  ENV_FOLDERS,
  ENV_NAMES,
  RARE_BACKUP_ENDINGS,
  RARE_ENV_NAMES,
  TEMPLATE_ENDINGS,
  TEMPLATE_WORDS,
} from './catalogue/env-files';
import { PROJECT_SOURCES } from './catalogue/project';
import { globsWithRoles, type Role } from './catalogue/source';

const anyOf = (words: readonly string[]): string => `(?:${words.map(escapeRegExp).join('|')})`;

/** `.bak`, `-old2`, `.20240101`, `~`, ` copy` and ` (2)`. */
const BACKUP = new RegExp(
  `(?:[._-]${anyOf([...BACKUP_ENDINGS, ...RARE_BACKUP_ENDINGS])}[._-]?[\\d_-]*|\\.[\\d_-]+|~| copy(?: \\d+)?| \\(?\\d+\\)?)$`,
  'i',
);
/** `schema-registry.env` and `dist-api.env` are services' files, and no templates. */
const TEMPLATE = new RegExp(
  `(?:^|[._-])(?!schema[_-])${anyOf(TEMPLATE_WORDS)}(?:$|[._-])|(?:^|[._-])${anyOf(TEMPLATE_ENDINGS)}(?:$|\\.)`,
  'i',
);
const ENV_FOLDER = new RegExp(`^.*/${anyOf(['.env', ...ENV_FOLDERS])}(?=/)`, 'i');
const envName = once(() => anyGlobToRegExp([...ENV_NAMES, ...RARE_ENV_NAMES]));
const codeName = once(() => anyGlobToRegExp(CODE_NAMES));

export const isBackupName = (name: string): boolean => BACKUP.test(name);

/** The name of the file that this one is a backup of, or else its own. */
export const originalName = (name: string): string =>
  isBackupName(name) ? originalName(name.replace(BACKUP, '')) : name;

/** `.env.example.bak` is none: people back a template up after they have filled it in. */
export const isTemplateName = (name: string): boolean => TEMPLATE.test(name) && !isBackupName(name);

const isEnvName = (name: string): boolean =>
  envName().test(name) || (isBackupName(name) && isEnvName(name.replace(BACKUP, '')));

/** `isVirtualenv` is asked only about folders named like `.env/`. */
export function isEnvFile(path: string, isVirtualenv: (folder: string) => boolean): boolean {
  if (!/env|\.vars/i.test(path)) return false;
  const name = baseName(path);
  const envFolder = ENV_FOLDER.exec(path)?.[0];
  const isNamed = envFolder ? !isVirtualenv(envFolder) : isEnvName(name);
  return isNamed && !isTemplateName(name) && !codeName().test(name);
}

interface ProjectGlob {
  /** The longest plain text in the glob, in lower case. Only a path that holds it is worth a match. */
  readonly clue: string;
  readonly expression: () => RegExp;
  readonly role: Role;
}

const projectGlobs = once(() => {
  const globs = globsWithRoles(PROJECT_SOURCES).flatMap(({ glob, role }) =>
    expandBraces(glob).map((one): ProjectGlob => {
      const pieces = (isGlob(one) ? one : `/${one}`).toLowerCase().split(/[*?]/);
      const clue = pieces.reduce((longest, piece) => (piece.length > longest.length ? piece : longest));
      return { clue, role, expression: once(() => anyGlobToRegExp([`**/${one}`])) };
    }),
  );
  return { globs, anyClue: new RegExp(anyOf(unique(globs.map(({ clue }) => clue)))) };
});

/** The role of a file that a framework keeps credentials in. `path` is relative to its project. */
export function projectRoleOf(path: string): Role | undefined {
  const { globs, anyClue } = projectGlobs();
  const lowerCase = `/${path.toLowerCase()}`;
  if (!anyClue.test(lowerCase)) return undefined;
  const original = originalName(lowerCase);
  return globs.find(({ clue, expression }) => original.includes(clue) && expression().test(original))?.role;
}

/** `.env.example` and `env.sample`, but not `config.example.json`. */
export const isEnvTemplateName = (name: string): boolean =>
  /env|\.vars/i.test(name) && isTemplateName(name) && !codeName().test(name);
