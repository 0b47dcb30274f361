// Values that only git's history still holds.
import { expandBraces } from '../core/braces';
import type { Secret } from '../detect/classify';
import { discoverSecrets } from '../detect/discover';
import { runGit } from '../platform/lookups';
import { ENV_FOLDERS, ENV_NAMES, RARE_ENV_NAMES } from './catalogue/env-files';
import { PROJECT_SOURCES } from './catalogue/project';
import type { Context } from './followed-paths';
import { globsOf } from './patterns';

const MILLISECONDS = 1000;
const LOG = 'log --all --patch --format= --no-ext-diff --no-textconv --no-color --no-renames'.split(' ');

const PRINTS_OBJECTS = /\bgit\b[^|;&\n]{0,200}\b(cat-file|archive|rev-list)/;
const PRINTS_PATCHES =
  /\bgit\b[^|;&\n]{0,200}\b(?:show|diff|format-patch|log\b[^|;&\n]{0,200} (?:-p|--patch))\b([^|;&\n]{0,200})(\|(?!\|)[^\n]{0,400})?/g;
const KEEPS_HEADERS = /^\| *(head|cat|less|wc)\b[^|]*$/;

/** True for a command that shows old files without the diff headers by which the masker tells an env file's lines. */
export const scramblesHistory = (command: string): boolean =>
  PRINTS_OBJECTS.test(command) ||
  [...command.matchAll(PRINTS_PATCHES)].some(
    ([, options = '', pipe]) => /--word-diff|--color-words/.test(options) || (!!pipe && !KEEPS_HEADERS.test(pipe)),
  );

/** What git gives in a second. The env files get a search of their own, so that the others cannot use up its time. */
export async function secretsInHistory({ machine, policy, files }: Context, folder: string): Promise<Secret[]> {
  const anywhere = (glob: string): string => `**/${glob}`;
  const refused = [
    ...[...ENV_NAMES, ...RARE_ENV_NAMES, ...ENV_FOLDERS.map((name) => `${name}/**`)].map(anywhere),
    ...globsOf(policy.protectedFiles, machine.home).filter((glob) => glob.startsWith('**/')),
  ];
  const masked = PROJECT_SOURCES.flatMap((source) => source.files.secrets ?? [])
    .flatMap(expandBraces)
    .map(anywhere);
  const patches = await Promise.all(
    [refused, masked].map((globs) =>
      runGit(machine, folder, [...LOG, '--', ...globs.map((glob) => `:(top,glob,icase)${glob}`)], {
        timeout: MILLISECONDS,
      }),
    ),
  );
  return patches.flatMap(({ stdout }) => discoverSecrets(stdout, files.isProtectedName));
}
