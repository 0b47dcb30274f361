// The pipe by which `serein run` hands a guard the values that it has masked, which the guard never sees otherwise.
// It carries values to the guard only, and is read when the guard next has work, so it needs no event loop.
import { closeSync, readSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { isObject, parseOrUndefined } from '../../core/json';
import type { Secret } from '../../detect/classify';
import { attempt } from '../../platform/files';
import type { Machine } from '../../platform/machine';
import { holdPipe, INBOX_ENDING, makePipes, makeRunFolder, sweepRunFolder } from './run-folder';

/** What a pipe holds on Linux, and more than it does on macOS. */
const PIPE_SIZE = 65_536;

const isSecret = (value: unknown): value is Secret =>
  isObject(value) && [value.name, value.value, value.kind].every((field) => typeof field === 'string');

export class Inbox {
  readonly #buffer = Buffer.alloc(PIPE_SIZE);
  readonly #decoder = new StringDecoder();
  #unfinished = '';

  private constructor(
    private readonly path: string,
    private readonly descriptor: number,
  ) {
    process.once('exit', this.close);
  }

  static async open(machine: Machine): Promise<Inbox> {
    const name = `${process.pid}-${Math.random().toString(36).slice(2)}${INBOX_ENDING}`;
    const path = join(makeRunFolder(machine), name);
    sweepRunFolder(machine);
    await makePipes(machine, [path]);
    return new Inbox(path, holdPipe(path));
  }

  /** What has arrived since the last time. */
  take(): Secret[] {
    const length = attempt(() => readSync(this.descriptor, this.#buffer)) ?? 0;
    const lines = (this.#unfinished + this.#decoder.write(this.#buffer.subarray(0, length))).split('\n');
    this.#unfinished = lines.pop() ?? '';
    return lines.map(parseOrUndefined).filter(isSecret);
  }

  readonly close = (): void => {
    process.off('exit', this.close);
    closeSync(this.descriptor);
    attempt(() => rmSync(this.path));
  };
}
