// Passes one stream of a command's output on, masked.
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { MaskingStream } from '../mask/stream';
import { warn } from './output';
import type { OutputMasking } from './output-masking';

/** After a pause this long, an unfinished line such as a prompt is passed on. */
const PAUSE_MILLISECONDS = 60;
/** How long the output of a secret manager may take to come whole. */
const WHOLE_OUTPUT_MILLISECONDS = 1000;
/** With more than this waiting to be masked, the command has to wait. */
const MOST_UNREAD = 1024 * 1024;
const READER_HAS_LEFT = ['EPIPE', 'ECONNRESET', 'EOF'];

/** Bytes are read as characters, so that whatever is not masked comes out byte for byte. */
export class Relay {
  readonly closed: Promise<void>;
  /** Such as ENOSPC. A reader that has left is no error. */
  writeError: string | undefined;
  #stream: MaskingStream | undefined;
  readonly #pause: NodeJS.Timeout;
  /** Output that has come, and is not yet masked. */
  #unread = '';
  #isStopped = false;
  /** Each step waits for the one before it, which keeps the output in order. */
  #work = Promise.resolve();

  constructor(
    readonly source: Readable,
    private readonly destination: Writable,
    private readonly masking: OutputMasking,
  ) {
    this.closed = new Promise((resolve) => source.once('close', resolve));
    this.#pause = setTimeout(() => {
      this.#enqueue(() => this.#write(this.#unread ? '' : this.#stream?.idle()));
    }, PAUSE_MILLISECONDS);
    // As with `| head`: the command learns that nobody reads on.
    destination.on('error', () => source.destroy());
    source.on('error', () => source.destroy()).on('data', (chunk: Buffer) => this.take(chunk.toString('latin1')));
  }

  take(text: string): void {
    if (!text) return;
    if (!this.#unread) this.#enqueue(() => this.#passOn());
    this.#unread += text;
    if (this.#unread.length > MOST_UNREAD) this.source.pause();
  }

  /** Resolves when all that has come so far is passed on, but for an unfinished line. */
  caughtUp(): Promise<void> {
    return this.#work;
  }

  async finish(): Promise<void> {
    await this.closed;
    await this.#settle();
    await this.#write(this.#stream?.end());
  }

  /** Stops reading, and gives what it holds back for whoever reads on: it may be the start of a secret. */
  async stop(): Promise<string> {
    this.source.removeAllListeners('data');
    this.#isStopped = true;
    this.source.pause();
    await this.#settle();
    await this.#write(this.#stream?.idle());
    return this.#stream?.end() ?? '';
  }

  async #settle(): Promise<void> {
    clearTimeout(this.#pause);
    await this.#work;
  }

  #enqueue(step: () => Promise<void>): void {
    this.#work = this.#work.then(step).catch(() => {
      // The error itself could quote a value.
      warn('Some output is withheld, because it could not be checked for secrets.');
    });
  }

  async #passOn(): Promise<void> {
    const isBareSecret = this.masking.printsSecret && this.destination === process.stdout;
    if (isBareSecret) await Promise.race([this.closed, sleep(WHOLE_OUTPUT_MILLISECONDS, undefined, { ref: false })]);
    const text = this.#unread;
    this.#unread = '';
    if (!this.#isStopped) this.source.resume();
    // After the text is taken: a key that it holds was saved before it was printed.
    const masker = await this.masking.currentMasker();
    this.#stream ??= new MaskingStream(masker);
    if (isBareSecret) this.masking.learnFromOutput(Buffer.from(text, 'latin1').toString());
    await this.#write(this.#stream.push(text));
    this.#pause.refresh();
  }

  async #write(text?: string): Promise<void> {
    if (!text || !this.#stream) return;
    this.masking.announce(this.#stream.secrets);
    const error = await new Promise<NodeJS.ErrnoException | null | undefined>((resolve) =>
      this.destination.write(text, 'latin1', resolve),
    );
    if (error?.syscall === 'write' && !READER_HAS_LEFT.includes(error.code ?? '')) this.writeError ??= error.code;
  }
}
