// Searches the agents' saved conversations for a project's current values. It only reads.
import type { Agent } from '../agents/agent';
import { AGENTS } from '../agents/setups';
import { unique } from '../core/text';
import { providerOf } from '../detect/providers';
import { configOf } from '../install/plan';
import { isFolder, realPath, statOf } from '../platform/files';
import type { Machine } from '../platform/machine';
import { childOf } from '../platform/paths';
import { isAgentOn, type Policy } from '../policy/policy';
import { PROTECTED_FILES } from '../sources/catalogue/env-files';
import type { SourceFile } from '../sources/source-file';
import { ownFiles, viewWithoutExceptions } from '../sources/sources';
import { walk } from '../sources/walk';
import { readRecord } from '../state/record';
import { FileSearch, type Hit } from './file-search';
import { fingerprintOf, type Leak } from './leaks';

export interface ScanOptions {
  readonly signal?: AbortSignal;
  readonly onProgress?: (share: number) => void;
}

export interface Scan {
  readonly leaks: Leak[];
  /** By each leak's id. Kept somewhere private, they tell its value from others once the conversation is gone. */
  readonly fingerprints: Record<string, string>;
  readonly searched: number;
  readonly unreadable: string[];
}

function historyFiles(agent: Agent, machine: Machine, policy: Policy): string[] {
  const folders = unique([
    agent.folder(machine),
    ...readRecord(machine).installs.flatMap((install) => (install.agent === agent.id ? install.folder : [])),
  ]);
  const places = unique(
    folders.flatMap((folder) => agent.history?.places({ ...configOf(agent, machine, policy), folder }) ?? []),
  );
  const filesUnder = (place: string): string[] =>
    [...walk(place)].flatMap(({ folder, files }) => files.map(({ name }) => childOf(folder, name)));
  // The walk gives a link to a folder as a file. People link a project's history to another disk.
  const paths = [
    ...places,
    ...places.flatMap(filesUnder).flatMap((path) => (isFolder(path) ? filesUnder(path) : path)),
  ];
  return paths.filter((path) => statOf(path)?.isFile());
}

/** The files whose values are looked for: those of the projects, and the credentials in the home. */
export async function filesToScan(
  machine: Machine,
  policy: Policy,
  projects: readonly string[],
): Promise<SourceFile[]> {
  const files = new Map<string, SourceFile>();
  for (const project of projects) {
    const view = await viewWithoutExceptions(machine, policy, project);
    const isChosen = ({ source }: SourceFile): boolean => source.scope === 'home' || source.id === PROTECTED_FILES.id;
    for (const file of [...ownFiles(view), ...view.files.filter(isChosen)]) files.set(realPath(file.path), file);
  }
  return [...files.values()];
}

/** For each value, the variables and files that hold it. */
function holdersByValue(secretFiles: readonly SourceFile[]): Map<string, Pick<Leak, 'variable' | 'file'>[]> {
  const holders = new Map<string, Pick<Leak, 'variable' | 'file'>[]>();
  for (const { path, secrets } of secretFiles) {
    for (const { name, value } of secrets)
      holders.set(value, [...(holders.get(value) ?? []), { variable: name, file: path }]);
  }
  return holders;
}

/** The first time that a value was sent tells the user most, and then the first time that it was stored. */
const tellsMore = (leak: Leak, than: Leak): boolean => (leak.sent === than.sent ? leak.date < than.date : leak.sent);

export async function scanHistory(
  machine: Machine,
  policy: Policy,
  secretFiles: readonly SourceFile[],
  { signal, onProgress }: ScanOptions = {},
): Promise<Scan> {
  const holders = holdersByValue(secretFiles);
  const { installs } = readRecord(machine);
  const wasMasking = ({ id }: Agent, date: string): boolean =>
    policy.layers.masking && isAgentOn(policy, id) && installs.some(({ agent, since }) => agent === id && since < date);

  /** One leak for each variable, file and agent. */
  const found = new Map<string, { leak: Leak; value: string }>();
  function noteHit(agent: Agent, path: string, { value, start, length, lineStart, time }: Hit): void {
    const date = time ?? statOf(path)?.mtime.toISOString() ?? '';
    const sent = agent.history?.wasSent(path, lineStart, wasMasking(agent, date)) ?? true;
    for (const { variable, file } of holders.get(value) ?? []) {
      const id = JSON.stringify([variable, file, path, start]);
      const leak = { id, variable, file, agent: agent.id, date, sent, place: { path, start, length } };
      const key = JSON.stringify([variable, file, agent.id]);
      const known = found.get(key);
      if (!known || tellsMore(leak, known.leak)) found.set(key, { leak, value });
    }
  }

  const agents = holders.size > 0 ? AGENTS : [];
  const files = agents.flatMap((agent) => historyFiles(agent, machine, policy).map((path) => ({ agent, path })));
  const totalBytes = files.reduce((sum, { path }) => sum + (statOf(path)?.size ?? 0), 0);
  let doneBytes = 0;
  const onBytes = (count: number): void => {
    doneBytes += count;
    onProgress?.(Math.min(1, doneBytes / totalBytes));
  };

  const search = new FileSearch(secretFiles.flatMap(({ secrets }) => secrets));
  const unreadable: string[] = [];
  for (const { agent, path } of files) {
    try {
      for await (const hit of search.hitsIn(path, onBytes, signal)) noteHit(agent, path, hit);
    } catch {
      signal?.throwIfAborted();
      unreadable.push(path);
    }
  }

  const results = [...found.values()];
  return {
    leaks: results.map(({ leak, value }) => {
      const provider = providerOf(value);
      return { ...leak, provider: provider && { name: provider.name, rotateAt: provider.rotateAt } };
    }),
    fingerprints: Object.fromEntries(results.map(({ leak, value }) => [leak.id, fingerprintOf(value)])),
    searched: files.length - unreadable.length,
    unreadable,
  };
}
