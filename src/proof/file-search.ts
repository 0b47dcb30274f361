// Finds known values in a large file. A quick pass over its raw bytes picks the few stretches that the masker reads.
import { type FileHandle, open } from 'node:fs/promises';
import { unique } from '../core/text';
import type { Secret } from '../detect/secret';
import { FRAGMENT, formsOf } from '../mask/forms';
import { type Masker, strongMasker } from '../mask/masker';
import { RunIndex, type Sought } from '../mask/run-index';

export interface Hit {
  readonly value: string;
  readonly start: number;
  readonly length: number;
  /** The start of its line, which says what kind of record it is in. */
  readonly lineStart: string;
  readonly time?: string;
}

interface Stretch {
  readonly start: number;
  end: number;
}

interface Chunk {
  readonly bytes: Buffer;
  /** Its place in the file. */
  readonly offset: number;
  /** The start of the line that runs into it from the chunk before. */
  readonly openLineStart?: string;
}

type Line = Pick<Hit, 'lineStart' | 'time'> & { readonly end: number };

const CHUNK_BYTES = 512 * 1024;
/** More than the longest spelling of a fragment, or of a short value. */
const REACH = 2048;
/** Chunks overlap, so that one of them holds the whole of each value. */
const CHUNK_STEP = CHUNK_BYTES - REACH;
const LINE_START_BYTES = 600;
const NEW_LINE = 10;
/** As in `"timestamp":"2026-03-01T09:30:00.000Z"`. */
const TIMESTAMP = /"timestamp": ?"(\d{4}-[\d-]+T[\d:.]+Z)"/;
const SHORTEST_INDEXED = 6;
/** Signs of output that spaces a value's characters out: UTF-16, and the lines of `od` and `xxd`. In JSON, and raw. */
const SIGNS_OF_SPACING = ['\\u0000', '\\n0000', '\\n0001', '\n00000', '\n00001', '\0=\0'];

const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);

/** The masker undoes escapes and letter case as it reads. The quick pass seeks each such spelling instead. */
const spellingsOf = (text: string): string[] =>
  unique([
    text,
    text.toLowerCase(),
    text.toUpperCase(),
    inJson(text),
    inJson(inJson(text)),
    encodeURIComponent(text.toWellFormed()),
  ]);

function soughtSpelling(text: string): Sought<null> {
  const bytes = Buffer.from(text, 'latin1');
  // A line break may cut a short spelling in two, so its longer half is enough.
  const half = Math.max(SHORTEST_INDEXED, Math.ceil(bytes.length / 2));
  return { item: null, bytes, from: 0, to: bytes.length, least: Math.min(FRAGMENT, half, bytes.length) };
}

/** The start of the line that holds the byte at `at`. */
function lineStartAt({ bytes, openLineStart }: Chunk, at: number): string {
  const from = bytes.lastIndexOf(NEW_LINE, at) + 1;
  if (from === 0 && openLineStart !== undefined) return openLineStart;
  return bytes.toString('latin1', from, from + LINE_START_BYTES).split('\n', 1)[0] ?? '';
}

function lineAround(chunk: Chunk, at: number): Line {
  const { bytes } = chunk;
  const lineStart = lineStartAt(chunk, at);
  const nextBreak = bytes.indexOf(NEW_LINE, at);
  const end = nextBreak < 0 ? bytes.length : nextBreak;
  const wholeLine = (): string => bytes.toString('latin1', bytes.lastIndexOf(NEW_LINE, at) + 1, end);
  return { end, lineStart, time: (TIMESTAMP.exec(lineStart) ?? TIMESTAMP.exec(wholeLine()))?.[1] };
}

export class FileSearch {
  readonly #masker: Masker;
  /** Long spellings can be sought in wider strides than short ones. The few tiny ones are sought one by one. */
  readonly #long = new RunIndex<null>(8, FRAGMENT);
  readonly #short = new RunIndex<null>(4, SHORTEST_INDEXED);
  readonly #tiny: Buffer[];
  /** One is searched while the other is filled. */
  #buffers = [Buffer.allocUnsafe(CHUNK_BYTES), Buffer.allocUnsafe(CHUNK_BYTES)] as const;

  constructor(secrets: readonly Secret[]) {
    this.#masker = strongMasker(secrets);
    const spellings = secrets.flatMap(formsOf).flatMap(({ text }) => spellingsOf(text));
    const sought = unique([...SIGNS_OF_SPACING, ...spellings]).map(soughtSpelling);
    this.#long.add(sought.filter(({ least }) => least === FRAGMENT));
    this.#short.add(sought.filter(({ least }) => least < FRAGMENT && least >= SHORTEST_INDEXED));
    this.#tiny = sought
      .filter(({ least }) => least < SHORTEST_INDEXED && least > 0)
      .map(({ bytes }) => Buffer.from(bytes));
  }

  /** Reads bytes as characters, so that offsets in the text are offsets in the file. One file at a time. */
  async *hitsIn(path: string, onBytes: (count: number) => void, signal?: AbortSignal): AsyncGenerator<Hit> {
    const file = await open(path);
    try {
      let openLineStart: string | undefined;
      let next: Promise<Buffer> | undefined = this.#read(file, 0);
      for (let offset = 0; next; offset += CHUNK_STEP) {
        const chunk: Chunk = { bytes: await next, offset, openLineStart };
        signal?.throwIfAborted();
        next = chunk.bytes.length < CHUNK_BYTES ? undefined : this.#read(file, offset + CHUNK_STEP);
        yield* this.#hitsInChunk(chunk);
        onBytes(next ? CHUNK_STEP : chunk.bytes.length);
        if (next) openLineStart = lineStartAt(chunk, CHUNK_STEP - 1);
      }
    } finally {
      await file.close();
    }
  }

  async #read(file: FileHandle, offset: number): Promise<Buffer> {
    const [free, other] = this.#buffers;
    this.#buffers = [other, free];
    const { bytesRead } = await file.read(free, 0, CHUNK_BYTES, offset);
    return free.subarray(0, bytesRead);
  }

  *#hitsInChunk(chunk: Chunk): Generator<Hit> {
    const { bytes, offset } = chunk;
    let line: Line | undefined;
    for (const stretch of this.#stretchesOf(bytes)) {
      for (const span of this.#masker.find(bytes.toString('latin1', stretch.start, stretch.end))) {
        const start = stretch.start + span.start;
        if (!line || start > line.end) line = lineAround(chunk, start);
        const { lineStart, time } = line;
        yield { value: span.secret.value, start: offset + start, length: span.end - span.start, lineStart, time };
      }
    }
  }

  /** The surroundings of each place where a value may stand, in order and merged. */
  #stretchesOf(bytes: Buffer): Stretch[] {
    const runs: Stretch[] = [...this.#long.find(bytes), ...this.#short.find(bytes)];
    for (const tiny of this.#tiny) {
      for (let at = bytes.indexOf(tiny); at >= 0; at = bytes.indexOf(tiny, at + REACH))
        runs.push({ start: at, end: at + REACH });
    }
    const stretches: Stretch[] = [];
    for (const { start, end } of runs.sort((a, b) => a.start - b.start)) {
      const last = stretches.at(-1);
      if (last && start - REACH <= last.end) last.end = Math.max(last.end, end + REACH);
      else stretches.push({ start: Math.max(0, start - REACH), end: end + REACH });
    }
    return stretches;
  }
}
