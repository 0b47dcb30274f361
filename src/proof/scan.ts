// Searches the agents' saved conversations for a project's current values. It only reads.
import type { Agent } from '../agents/agent';
import { AGENTS } from '../agents/setups';
import { unique } from '../core/text';
import type { Secret } from '../detect/classify';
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

export async function scanHistory(
  machine: Machine,
  policy: Policy,
  secretFiles: readonly SourceFile[],
  options: ScanOptions = {},
): Promise<Scan> {
  const holders = new Map<string, { variable: string; file: string }[]>();
  const secrets: Secret[] = [];
  for (const file of secretFiles) {
    for (const secret of file.secrets) {
      holders.set(secret.value, [...(holders.get(secret.value) ?? []), { variable: secret.name, file: file.path }]);
      secrets.push(secret);
    }
  }
  const search = new FileSearch(secrets);
  const files =
    secrets.length > 0
      ? AGENTS.flatMap((agent) => historyFiles(agent, machine, policy).map((path) => ({ agent, path })))
      : [];
  const total = files.reduce((sum, { path }) => sum + (statOf(path)?.size ?? 0), 0);
  const { installs } = readRecord(machine);
  const leaks = new Map<string, Leak>();
  const values = new Map<string, string>();
  const unreadable: string[] = [];
  let done = 0;
  const onChunk = (bytes: number): void => {
    done += bytes;
    options.onProgress?.(Math.min(1, done / total));
  };

  function note(agent: Agent, path: string, { value, start, length, lineStart, time }: Hit): void {
    const date = time ?? statOf(path)?.mtime.toISOString() ?? '';
    const masked =
      policy.layers.masking &&
      isAgentOn(policy, agent.id) &&
      installs.some((install) => install.agent === agent.id && install.since < date);
    const sent = agent.history?.wasSent(path, lineStart, masked) ?? true;
    for (const { variable, file } of holders.get(value) ?? []) {
      const key = JSON.stringify([variable, file, agent.id]);
      const known = leaks.get(key);
      // The first time that it was sent tells the user most.
      if (known && (known.sent === sent ? known.date <= date : known.sent)) continue;
      const found = providerOf(value);
      const provider = found && { name: found.name, rotateAt: found.rotateAt };
      const id = JSON.stringify([variable, file, path, start]);
      leaks.set(key, { id, variable, file, agent: agent.id, date, sent, provider, place: { path, start, length } });
      values.set(id, value);
    }
  }

  for (const { agent, path } of files) {
    try {
      for await (const hit of search.hitsIn(path, onChunk, options.signal)) note(agent, path, hit);
    } catch {
      options.signal?.throwIfAborted();
      unreadable.push(path);
    }
  }
  const found = [...leaks.values()];
  const fingerprints = Object.fromEntries(found.map(({ id }) => [id, fingerprintOf(values.get(id) ?? '')]));
  return { leaks: found, fingerprints, searched: files.length - unreadable.length, unreadable };
}
