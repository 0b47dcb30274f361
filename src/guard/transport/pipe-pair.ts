// A pair of pipes that serves one client at a time. The client takes it by creating the file `N.taken`, says
// `open PID`, sends one request to a line, and gives it back with `done`.
import { rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { statOf } from '../../platform/files';
import type { Machine } from '../../platform/machine';
import { isRunning } from '../../platform/processes';
import { onLines, type Responder } from './lines';
import { holdPipe, makePipes } from './run-folder';

export const pipesOf = (folder: string, number: number): string[] => [
  `${folder}/${number}.in`,
  `${folder}/${number}.out`,
];

export class PipePair {
  #sockets: Socket[] = [];
  #client: number | undefined;
  /** Whether the last check found a claim whose client had not yet said `open`. Twice in a row, that client is gone. */
  #wasClaimedInSilence = false;

  /** `folder` is where the pipes will stand, once the guard has published them. */
  constructor(
    private readonly folder: string,
    private readonly number: number,
    private readonly respond: Responder,
  ) {}

  get #claimFile(): string {
    return `${this.folder}/${this.number}.taken`;
  }

  listen(folder: string): void {
    const [input = '', output = ''] = pipesOf(folder, this.number);
    const requests = new Socket({ fd: holdPipe(input), readable: true, writable: false });
    const replies = new Socket({ fd: holdPipe(output), readable: false, writable: true });
    this.#sockets = [requests, replies.on('error', () => {})];
    onLines(requests, async (line) => {
      if (line.startsWith('open ')) this.#client = Number(line.slice('open '.length));
      else if (line === 'done') this.#giveBack();
      else replies.write(await this.respond(line));
    });
  }

  #giveBack(): void {
    this.#client = undefined;
    this.#wasClaimedInSilence = false;
    rmSync(this.#claimFile, { force: true });
  }

  /** A client that was killed may have left half a request, or an unread reply, so the next one gets new pipes. */
  async reclaimIfAbandoned(machine: Machine): Promise<void> {
    const isClaimedInSilence = this.#client === undefined && statOf(this.#claimFile) !== undefined;
    const isAbandoned = this.#client ? !isRunning(this.#client) : isClaimedInSilence && this.#wasClaimedInSilence;
    this.#wasClaimedInSilence = isClaimedInSilence;
    if (!isAbandoned) return;
    const pipes = pipesOf(this.folder, this.number);
    for (const socket of this.#sockets) socket.destroy();
    for (const pipe of pipes) rmSync(pipe, { force: true });
    await makePipes(machine, pipes);
    this.listen(this.folder);
    this.#giveBack();
  }
}
