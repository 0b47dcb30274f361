// Values that only git's history still holds.
import { expandBraces } from '../core/braces';
import { discoverSecrets } from '../detect/discover';
import { distinct, type Secret } from '../detect/secret';
import { runGit } from '../platform/lookups';
import { ENV_FOLDERS, ENV_NAMES, RARE_ENV_NAMES } from './catalogue/env-files';
import { PROJECT_SOURCES } from './catalogue/project';
import type { Context } from './context';
import { globsOf } from './patterns';

const GIT_MILLISECONDS = 1000;
const REUSE_MILLISECONDS = 10_000;
const LOG = 'log --all --patch --format= --no-ext-diff --no-textconv --no-color --no-renames'.split(' ');

/** `git cat-file -p HEAD:.env`, and the like. */
const PRINTS_OBJECTS = /\bgit\b[^|;&\n]{0,200}\b(cat-file|archive|rev-list)/;
/** `git show` or `git log -p`. It captures the options, and the pipe that the output goes into. */
const PRINTS_PATCHES =
  /\bgit\b[^|;&\n]{0,200}\b(?:show|diff|format-patch|log\b[^|;&\n]{0,200} (?:-p|--patch))\b([^|;&\n]{0,200})(\|(?!\|)[^\n]{0,400})?/g;
/** One filter that leaves a diff's headers in place, such as `| head -50`. */
const KEEPS_HEADERS = /^\| *(head|cat|less|wc)\b[^|]*$/;

/** True for a command that shows old files without the diff headers by which the masker tells an env file's lines. */
export const scramblesHistory = (command: string): boolean =>
  PRINTS_OBJECTS.test(command) ||
  [...command.matchAll(PRINTS_PATCHES)].some(([, options = '', pipe]) => {
    const mergesLines = /--word-diff|--color-words/.test(options);
    return mergesLines || (pipe !== undefined && !KEEPS_HEADERS.test(pipe));
  });

/** What git gives in a second. The env files get a search of their own, so that the others cannot use up its time. */
async function secretsInHistory({ machine, policy, files }: Context, folder: string): Promise<Secret[]> {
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
        timeout: GIT_MILLISECONDS,
      }),
    ),
  );
  return patches.flatMap(({ stdout }) => discoverSecrets(stdout, files.isProtectedName));
}

export class HistorySecrets {
  /** The same list until a search finds more. */
  secrets: readonly Secret[] = [];
  #search: { readonly time: number; readonly found: Promise<Secret[]> } | undefined;

  constructor(
    private readonly context: Context,
    private readonly root: string,
  ) {}

  /** Calls that come close together share one search. */
  async refresh(): Promise<void> {
    if (!this.#search || Date.now() - this.#search.time > REUSE_MILLISECONDS)
      this.#search = { time: Date.now(), found: secretsInHistory(this.context, this.root) };
    const found = await this.#search.found;
    const all = distinct([...this.secrets, ...found]);
    if (all.length > this.secrets.length) this.secrets = all;
  }
}
