// What the catalogue says about a file, going by its path alone.
import { expandBraces } from '../core/braces';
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
import { matchesName } from './name-globs';

const anyOf = (words: readonly string[]): string => `(?:${words.map(escapeRegExp).join('|')})`;

const BACKUP_MARKS = [
  // `.bak`, `-old2` and `.backup_2024-01-01`
  String.raw`[._-]${anyOf([...BACKUP_ENDINGS, ...RARE_BACKUP_ENDINGS])}[._-]?[\d_-]*`,
  // `.20240101`
  String.raw`\.[\d_-]+`,
  '~',
  // ` copy`, ` copy 2`, ` 2` and ` (2)`, as file managers name a duplicate
  String.raw` copy(?: \d+)?`,
  String.raw` \(?\d+\)?`,
];
const BACKUP_MARK = new RegExp(`(?:${BACKUP_MARKS.join('|')})$`, 'i');

/** `.env.example` and `sample.env`. But `schema-registry.env` is a service's file. */
const TEMPLATE_WORD = new RegExp(`(?:^|[._-])(?!schema[_-])${anyOf(TEMPLATE_WORDS)}(?:$|[._-])`, 'i');
/** `.env.dist` and `config.tpl.json`, but not `dist-api.env`. */
const TEMPLATE_ENDING = new RegExp(`(?:^|[._-])${anyOf(TEMPLATE_ENDINGS)}(?:$|\\.)`, 'i');
/** The start of a path, up to its last folder of env files. */
const ENV_FOLDER = new RegExp(`^.*/${anyOf(['.env', ...ENV_FOLDERS])}(?=/)`, 'i');
/** Every name of an env file holds this. It spares the other files of a walk the globs. */
const ENV_CLUE = /env|\.vars/i;

export const isBackupName = (name: string): boolean => BACKUP_MARK.test(name);

/** The name of the file that this one is a backup of, or else its own. */
export const originalName = (name: string): string =>
  isBackupName(name) ? originalName(name.replace(BACKUP_MARK, '')) : name;

/** `.env.example.bak` is none: people back a template up after they have filled it in. */
export const isTemplateName = (name: string): boolean =>
  (TEMPLATE_WORD.test(name) || TEMPLATE_ENDING.test(name)) && !isBackupName(name);

const matchesAnyName = (globs: readonly string[], name: string): boolean =>
  globs.some((glob) => matchesName(glob, name));

const isEnvName = (name: string): boolean =>
  matchesAnyName(ENV_NAMES, name) ||
  matchesAnyName(RARE_ENV_NAMES, name) ||
  (isBackupName(name) && isEnvName(name.replace(BACKUP_MARK, '')));

/** `isVirtualenv` is asked only about folders named like `.env/`. */
export function isEnvFile(path: string, isVirtualenv: (folder: string) => boolean): boolean {
  if (!ENV_CLUE.test(path)) return false;
  const name = baseName(path);
  const envFolder = ENV_FOLDER.exec(path)?.[0];
  const isNamed = envFolder ? !isVirtualenv(envFolder) : ENV_CLUE.test(name) && isEnvName(name);
  return isNamed && !isTemplateName(name) && !matchesAnyName(CODE_NAMES, name);
}

/** `.env.example` and `env.sample`, but not `config.example.json`. */
export const isEnvTemplateName = (name: string): boolean =>
  ENV_CLUE.test(name) && isTemplateName(name) && !matchesAnyName(CODE_NAMES, name);

interface ProjectGlob {
  /** In lower case, from the file's name up to the outermost folder's. */
  readonly steps: readonly string[];
  /** The longest plain text in the file's name. It is empty for a glob such as `secrets/*`. */
  readonly clue: string;
  readonly role: Role;
}

function projectGlobOf(glob: string, role: Role): ProjectGlob {
  const steps = glob.toLowerCase().split('/').reverse();
  const pieces = (steps[0] as string).split(/[*?]/);
  return { steps, role, clue: pieces.reduce((longest, piece) => (piece.length > longest.length ? piece : longest)) };
}

/** A walk asks about every file. Two expressions rule nearly all of them out, before any glob is compiled. */
const projectGlobs = once(() => {
  const globs = globsWithRoles(PROJECT_SOURCES).flatMap(({ glob, role }) =>
    expandBraces(glob).map((one) => projectGlobOf(one, role)),
  );
  const nameClues = globs.map(({ clue }) => clue).filter(Boolean);
  const folderClues = globs.filter(({ clue }) => !clue).map(({ steps }) => `${steps.at(-1)}/`);
  return {
    globs,
    nameClue: new RegExp(anyOf(unique(nameClues))),
    folderClue: new RegExp(anyOf(unique(folderClues)), 'i'),
  };
});

/** The role of a file that a framework keeps credentials in. `path` is relative to its project. */
export function projectRoleOf(path: string): Role | undefined {
  const { globs, nameClue, folderClue } = projectGlobs();
  if (!nameClue.test(path.slice(path.lastIndexOf('/') + 1).toLowerCase()) && !folderClue.test(path)) return undefined;
  const names = originalName(path.toLowerCase()).split('/').reverse();
  const matches = ({ steps, clue }: ProjectGlob): boolean =>
    (names[0] as string).includes(clue) &&
    steps.every((step, at) => at < names.length && matchesName(step, names[at] as string));
  return globs.find(matches)?.role;
}
