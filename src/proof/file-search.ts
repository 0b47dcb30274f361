// Finds known values in a large file. A quick pass over its raw bytes picks the few stretches that the masker reads.
import { open } from 'node:fs/promises';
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

const CHUNK = 512 * 1024;
/** More than the longest spelling of a fragment, or of a short value. */
const REACH = 2048;
const LINE_START = 600;
const NEW_LINE = 10;
const TIMESTAMP = /"timestamp": ?"(\d{4}-[\d-]+T[\d:.]+Z)"/;
const SHORTEST_INDEXED = 6;
/** Output that parts a value's characters: UTF-16, and the lines of `od` and `xxd`. Each is as JSON writes it, and raw. */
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

export class FileSearch {
  readonly #masker: Masker;
  readonly #indexes = [new RunIndex<null>(8, FRAGMENT), new RunIndex<null>(4, SHORTEST_INDEXED)] as const;
  readonly #tiny: Buffer[];
  readonly #buffer = Buffer.allocUnsafe(CHUNK);

  constructor(secrets: readonly Secret[]) {
    this.#masker = strongMasker(secrets);
    const texts = [...SIGNS_OF_SPACING, ...secrets.flatMap(formsOf).flatMap(({ text }) => spellingsOf(text))];
    const sought = unique(texts).map((text): Sought<null> => {
      const bytes = Buffer.from(text, 'latin1');
      // A line break may cut a short spelling in two, so its longer half is enough.
      const half = Math.max(SHORTEST_INDEXED, Math.ceil(bytes.length / 2));
      return { item: null, bytes, from: 0, to: bytes.length, least: Math.min(FRAGMENT, half, bytes.length) };
    });
    this.#indexes[0].add(sought.filter(({ least }) => least === FRAGMENT));
    this.#indexes[1].add(sought.filter(({ least }) => least < FRAGMENT && least >= SHORTEST_INDEXED));
    this.#tiny = sought.flatMap(({ least, bytes }) =>
      least < SHORTEST_INDEXED && least > 0 ? Buffer.from(bytes) : [],
    );
  }

  /** Reads bytes as characters, so that offsets in the text are offsets in the file. One file at a time. */
  async *hitsIn(path: string, onBytes: (count: number) => void, signal?: AbortSignal): AsyncGenerator<Hit> {
    const file = await open(path);
    try {
      let openLine = '';
      // Chunks overlap, so that one of them holds the whole of each value.
      for (let offset = 0; ; offset += CHUNK - REACH) {
        signal?.throwIfAborted();
        const { bytesRead } = await file.read(this.#buffer, 0, CHUNK, offset);
        const bytes = this.#buffer.subarray(0, bytesRead);
        const lineStartAt = (from: number): string =>
          from === 0 && offset > 0
            ? openLine
            : (bytes.toString('latin1', from, from + LINE_START).split('\n', 1)[0] ?? '');
        yield* this.#hitsInChunk(bytes, offset, lineStartAt);
        onBytes(bytesRead < CHUNK ? bytesRead : CHUNK - REACH);
        if (bytesRead < CHUNK) return;
        openLine = lineStartAt(bytes.lastIndexOf(NEW_LINE, CHUNK - REACH - 1) + 1);
      }
    } finally {
      await file.close();
    }
  }

  *#hitsInChunk(bytes: Buffer, offset: number, lineStartAt: (from: number) => string): Generator<Hit> {
    let line = { end: -1, lineStart: '', time: undefined as string | undefined };
    for (const stretch of this.#stretchesOf(bytes)) {
      for (const span of this.#masker.find(bytes.toString('latin1', stretch.start, stretch.end))) {
        const start = stretch.start + span.start;
        if (start > line.end) {
          const [from, next] = [bytes.lastIndexOf(NEW_LINE, start) + 1, bytes.indexOf(NEW_LINE, start)];
          const [end, lineStart] = [next < 0 ? bytes.length : next, lineStartAt(from)];
          line = { end, lineStart, time: TIMESTAMP.exec(lineStart + bytes.toString('latin1', from, end))?.[1] };
        }
        const { lineStart, time } = line;
        yield { value: span.secret.value, start: offset + start, length: span.end - span.start, lineStart, time };
      }
    }
  }

  /** The surroundings of each place where a value may stand, in order and merged. */
  #stretchesOf(bytes: Buffer): { start: number; end: number }[] {
    const runs: { start: number; end: number }[] = this.#indexes.flatMap((index) => index.find(bytes));
    for (const tiny of this.#tiny)
      for (let at = bytes.indexOf(tiny); at >= 0; at = bytes.indexOf(tiny, at + REACH))
        runs.push({ start: at, end: at + REACH });
    const stretches: { start: number; end: number }[] = [];
    for (const { start, end } of runs.sort((a, b) => a.start - b.start)) {
      const last = stretches.at(-1);
      if (last && start - REACH <= last.end) last.end = Math.max(last.end, end + REACH);
      else stretches.push({ start: Math.max(0, start - REACH), end: end + REACH });
    }
    return stretches;
  }
}
