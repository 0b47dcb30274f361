// Which secret files git would stage or clean away. Git is asked first, since only it knows what is tracked.
// Where it fails or is too slow, the ignore rules are read here, and no file is taken for tracked.
import { unique } from '../../../core/text';
import { baseName, isInside } from '../../../platform/paths';
import { UNKNOWN } from '../../parse/syntax';
import { asExclusions, filesInScope, isIgnored } from '../search';
import { holdsSecrets, protectedFilesAt } from '../secrets';
import type { Shell } from '../shell';

/** `:!PATH`, `:^PATH` or `:(exclude)PATH`. */
export const EXCLUDING_PATHSPEC = /^:(\(exclude\)|[!^])/;
export const WHOLE_TREE = ':/';
const WOULD_REMOVE = /^Would remove "?(.*?)"?$/;

/** Git's lines. Undefined where it gave no answer, and where a word is not known. */
export const askGit = ({ world, folder }: Shell, args: readonly string[]): string[] | undefined =>
  [folder, ...args].join('').includes(UNKNOWN) ? undefined : world.git(folder, args)?.split('\n');

export const rootOf = ({ world, folder }: Shell): string =>
  isInside(folder, world.projectRoot()) ? world.projectRoot() : folder;

/** Git's answer is out of date once an earlier command of the call has changed what is ignored. */
const changesIgnoreRules = ({ trace }: Shell): boolean =>
  trace.effects.some((one) => one.kind === 'write' && baseName(one.path) === '.gitignore');

function matchPathspecs(shell: Shell, pathspecs: readonly string[], files: readonly string[]): string[] {
  const { trace, folder } = shell;
  const included = pathspecs.filter((one) => !EXCLUDING_PATHSPEC.test(one));
  const excluded = pathspecs
    .filter((one) => !included.includes(one))
    .map((one) => one.replace(EXCLUDING_PATHSPEC, '!'));
  const matches = (included.length > 0 ? included : ['.']).flatMap((one) => {
    if (one.includes('*')) return filesInScope(trace, folder, { globs: [one] }, files);
    return files.filter((file) => isInside(file, one === WHOLE_TREE ? rootOf(shell) : shell.path(one)));
  });
  return filesInScope(trace, folder, { globs: excluded }, unique(matches));
}

/** How far a command reaches: the tracked files, the new ones too, or even the ignored ones. */
export type Reach = 'tracked' | 'new' | 'ignored';

const LISTING_FLAGS: Record<Reach, string[]> = {
  tracked: [],
  new: ['--others', '--exclude-standard'],
  ignored: ['--others'],
};

/** Whether git would take the file if it were not tracked. */
const takesUntracked = ({ trace }: Shell, reach: Reach, path: string): boolean =>
  reach === 'ignored' || (reach === 'new' && !isIgnored(trace, path));

/** The secret files that git would stage, by its own word. Undefined where it gives none. */
function listedByGit(shell: Shell, pathspecs: readonly string[], reach: Reach): string[] | undefined {
  const { trace, world } = shell;
  const lines = askGit(shell, ['ls-files', '-t', '--modified', ...LISTING_FLAGS[reach], '--', ...pathspecs]);
  // A new file is listed as `? NAME`, and a changed one as `C NAME`.
  return lines?.filter(Boolean).flatMap((line) => {
    const path = shell.path(line.slice(2).replace(/^"|"$/g, ''));
    if (!world.hasProtectedName(path)) return [];
    const isNew = line.startsWith('?');
    const isOutdated = isNew ? changesIgnoreRules(shell) : trace.untracked.some((one) => isInside(path, one));
    return !isOutdated || takesUntracked(shell, reach, path) ? path : [];
  });
}

export function stagedFiles(shell: Shell, pathspecs: readonly string[], reach: Reach): string[] {
  const { trace, world } = shell;
  const listed = listedByGit(shell, pathspecs, reach);
  // Git knows neither the files that this call writes, nor those that it stops ignoring.
  const written = [...trace.written].flatMap(([path, { secret }]) => (secret && world.isProtected(path) ? path : []));
  const onDisk = !listed || changesIgnoreRules(shell) ? world.secretFilesUnder(rootOf(shell)) : [];
  const mayBeTracked = (path: string): boolean => !listed && !isIgnored(trace, path);
  const unlisted = matchPathspecs(shell, pathspecs, [...onDisk, ...written]).filter(
    (path) => takesUntracked(shell, reach, path) || mayBeTracked(path),
  );
  const files = unique([...(listed ?? []), ...unlisted]).flatMap((path) => protectedFilesAt(world, path));
  return files.filter((path) => written.includes(path) || holdsSecrets(world, path));
}

/** `flags` are those of `git clean`. */
export function cleanedPaths(shell: Shell, pathspecs: string[], flags: string[], excluded: string[] = []): string[] {
  const { trace, world } = shell;
  const dryRun = ['clean', '--dry-run', ...flags, ...excluded.map((glob) => `--exclude=${glob}`), '--', ...pathspecs];
  const lines = changesIgnoreRules(shell) ? undefined : askGit(shell, dryRun);
  if (lines) return lines.flatMap((line) => WOULD_REMOVE.exec(line)?.[1] ?? []).map((name) => shell.path(name));
  const files = matchPathspecs(shell, pathspecs, world.secretFilesUnder(rootOf(shell)));
  if (flags.includes('-X')) return files.filter((path) => isIgnored(trace, path));
  return filesInScope(
    trace,
    shell.folder,
    { globs: asExclusions(excluded), skipsIgnored: !flags.includes('-x') },
    files,
  );
}
