// The pipe by which `serein run` hands a guard the values that it has masked, which the guard never sees otherwise.
// It carries values to the guard only.

import { closeSync, readSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { isObject, parseOrUndefined } from '../../core/json';
import type { Secret } from '../../detect/secret';
import { attempt } from '../../platform/files';
import type { Machine } from '../../platform/machine';
import { isWindows } from '../../platform/system';
import { onLines } from './lines';
import { holdPipe, INBOX_ENDING, makePipes, makeRunFolder, sweepRunFolder } from './run-folder';
import { listenOnPipe } from './windows-pipes';

/** What a pipe holds on Linux, and more than it does on macOS. */
const PIPE_SIZE = 65_536;

const isSecret = (value: unknown): value is Secret =>
  isObject(value) && [value.name, value.value, value.kind].every((field) => typeof field === 'string');

export interface Inbox {
  /** What has arrived since the last time. */
  take(): Secret[];
  close(): void;
}

interface LineSource {
  takeLines(): string[];
  close(): void;
}

/** It is read when the guard next has work, so it asks nothing of an agent's own event loop. */
async function openFifo(machine: Machine, path: string): Promise<LineSource> {
  await makePipes(machine, [path]);
  const descriptor = holdPipe(path);
  const [buffer, decoder] = [Buffer.alloc(PIPE_SIZE), new StringDecoder()];
  let unfinished = '';
  return {
    takeLines() {
      const length = attempt(() => readSync(descriptor, buffer)) ?? 0;
      const lines = (unfinished + decoder.write(buffer.subarray(0, length))).split('\n');
      unfinished = lines.pop() ?? '';
      return lines;
    },
    close() {
      closeSync(descriptor);
      attempt(() => rmSync(path));
    },
  };
}

async function openWindowsPipe(path: string): Promise<LineSource> {
  const lines: string[] = [];
  const close = await listenOnPipe(path, (client) => onLines(client, async (line) => lines.push(line)));
  return { takeLines: () => lines.splice(0), close: () => close?.() };
}

export async function openInbox(machine: Machine): Promise<Inbox> {
  const path = join(makeRunFolder(machine), `${process.pid}-${Math.random().toString(36).slice(2)}${INBOX_ENDING}`);
  sweepRunFolder(machine);
  const source = await (isWindows(machine) ? openWindowsPipe(path) : openFifo(machine, path));
  process.once('exit', source.close);
  return {
    take: () => source.takeLines().map(parseOrUndefined).filter(isSecret),
    close() {
      process.off('exit', source.close);
      source.close();
    },
  };
}
