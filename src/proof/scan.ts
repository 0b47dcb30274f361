// Searches the agents' saved conversations for a project's current values. It only reads.
import { closeSync, createReadStream, openSync, readSync } from 'node:fs';
import type { Agent } from '../agents/agent';
import { AGENTS } from '../agents/setups';
import { unique } from '../core/text';
import { type Provider, providerOf } from '../detect/providers';
import { siteOf } from '../install/plan';
import { type Masker, strongMasker } from '../mask/masker';
import { attempt, isFolder, realPath, statOf } from '../platform/files';
import type { Machine } from '../platform/machine';
import { childOf } from '../platform/paths';
import { isAgentOn, type Policy } from '../policy/policy';
import { secretsOfFile } from '../sources/secret-files';
import { walk } from '../sources/walk';
import { readRecord } from '../state/record';

export interface Leak {
  readonly variable: string;
  /** The secret file that holds the value. */
  readonly file: string;
  readonly agent: string;
  readonly date: string;
  /** False where the agent keeps raw text that was, or may have been, masked on the wire. */
  readonly sent: boolean;
  readonly provider?: Pick<Provider, 'name' | 'rotateAt'>;
  /** Where it was found. With it a finding can be checked again, though no value or hash is kept. */
  readonly place: { readonly path: string; readonly start: number; readonly length: number };
}

export interface ScanOptions {
  readonly signal?: AbortSignal;
  readonly onProgress?: (share: number) => void;
}

export interface Scan {
  readonly leaks: Leak[];
  readonly searched: number;
  readonly unreadable: string[];
}

const CHUNK = 128 * 1024;
/** More than the longest spelling of a fragment, or of a short value. */
const OVERLAP = 2048;
const LINE_START = 600;
const TIMESTAMP = /"timestamp": ?"(\d{4}-[\d-]+T[\d:.]+Z)"/;

function historyFiles(agent: Agent, machine: Machine, policy: Policy): string[] {
  const folders = unique([
    agent.folder(machine),
    ...readRecord(machine).installs.flatMap((install) => (install.agent === agent.id ? install.folder : [])),
  ]);
  const places = unique(
    folders.flatMap((folder) => agent.history?.places({ ...siteOf(agent, machine, policy), folder }) ?? []),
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

interface Hit {
  readonly index: number;
  readonly start: number;
  readonly length: number;
  readonly lineStart: string;
  readonly time?: string;
}

/** Reads bytes as characters, so that offsets in the text are offsets in the file. */
async function* hitsIn(
  path: string,
  masker: Masker,
  onChunk: (bytes: number) => void,
  signal?: AbortSignal,
): AsyncGenerator<Hit> {
  let [tail, offset, openLine] = ['', 0, ''];
  for await (const chunk of createReadStream(path, { encoding: 'latin1', highWaterMark: CHUNK, signal })) {
    const text = tail + chunk;
    for (const { start, end, name } of masker.find(text)) {
      const from = text.lastIndexOf('\n', start) + 1;
      const line = text.slice(from, text.indexOf('\n', end) >>> 0);
      const lineStart = from === 0 && offset > 0 ? openLine : line.slice(0, LINE_START);
      yield {
        index: Number(name),
        start: offset + start,
        length: end - start,
        lineStart,
        time: TIMESTAMP.exec(lineStart + line)?.[1],
      };
    }
    const kept = Math.max(0, text.length - OVERLAP);
    const lastLine = text.lastIndexOf('\n', kept) + 1;
    if (lastLine > 0 || offset === 0) openLine = text.slice(lastLine, lastLine + LINE_START);
    [tail, offset] = [text.slice(kept), offset + kept];
    onChunk(chunk.length);
  }
}

export async function scanHistory(
  machine: Machine,
  policy: Policy,
  secretFiles: readonly string[],
  options: ScanOptions = {},
): Promise<Scan> {
  const secrets = unique(secretFiles.map(realPath)).flatMap((file) =>
    secretsOfFile(file).map((secret) => ({ ...secret, file })),
  );
  const masker = strongMasker(secrets.map((secret, index) => ({ ...secret, name: String(index) })));
  const files =
    secrets.length > 0
      ? AGENTS.flatMap((agent) => historyFiles(agent, machine, policy).map((path) => ({ agent, path })))
      : [];
  const total = files.reduce((sum, { path }) => sum + (statOf(path)?.size ?? 0), 0);
  const { installs } = readRecord(machine);
  const leaks = new Map<string, Leak>();
  const unreadable: string[] = [];
  let done = 0;
  const onChunk = (bytes: number): void => {
    done += bytes;
    options.onProgress?.(Math.min(1, done / total));
  };

  function note(agent: Agent, path: string, { index, start, length, lineStart, time }: Hit): void {
    const date = time ?? statOf(path)?.mtime.toISOString() ?? '';
    const masked =
      policy.layers.masking &&
      isAgentOn(policy, agent.id) &&
      installs.some((install) => install.agent === agent.id && install.since < date);
    const sent = agent.history?.wasSent(path, lineStart, masked) ?? true;
    for (const { name: variable, file, value } of secrets.filter((secret) => secret.value === secrets[index]?.value)) {
      const key = JSON.stringify([variable, file, agent.id]);
      const known = leaks.get(key);
      // The first time that it was sent tells the user most.
      if (known && (known.sent === sent ? known.date <= date : known.sent)) continue;
      const found = providerOf(value);
      const provider = found && { name: found.name, rotateAt: found.rotateAt };
      leaks.set(key, { variable, file, agent: agent.id, date, sent, provider, place: { path, start, length } });
    }
  }

  for (const { agent, path } of files) {
    try {
      for await (const hit of hitsIn(path, masker, onChunk, options.signal)) note(agent, path, hit);
    } catch {
      options.signal?.throwIfAborted();
      unreadable.push(path);
    }
  }
  return { leaks: [...leaks.values()], searched: files.length - unreadable.length, unreadable };
}

/** False once the value has changed. Where the conversation is gone, nothing shows that it has. */
export function isStillOpen({ variable, file, place }: Leak): boolean {
  const current = secretsOfFile(file).filter(({ name }) => name === variable);
  const bytes = Buffer.alloc(place.length);
  const read = attempt(() => {
    const descriptor = openSync(place.path, 'r');
    const count = readSync(descriptor, bytes, 0, place.length, place.start);
    closeSync(descriptor);
    return count;
  });
  return current.length > 0 && (!read || strongMasker(current).find(bytes.toString('latin1')).length > 0);
}
