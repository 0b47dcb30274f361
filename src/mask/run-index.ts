// Finds, in one pass, where some bytes agree with any of many search terms for long enough. Such a place is a run.
//
// It indexes every gram of every term, where a gram is 4 or 8 bytes in a row. A run of `gram + stride - 1` bytes holds
// a gram that starts at a multiple of the stride, so only those grams are looked up. A comparison confirms each one.
import { viewOf } from '../detect/bytes';
import type { Range } from '../detect/ranges';

/** A search term. */
export interface Sought<T> {
  /** What a run of this term carries. */
  readonly item: T;
  readonly bytes: Uint8Array;
  /** A run must cover `least` bytes between `from` and `to`. It then reaches as far as the two agree. */
  readonly from: number;
  readonly to: number;
  readonly least: number;
}

export interface Run<T> extends Range {
  readonly item: T;
}

/** A term whose bytes are in the pool, from `start` to `end`. */
interface PooledTerm<T> extends Omit<Sought<T>, 'bytes'>, Range {}

function hashAt(view: DataView, at: number, gram: number): number {
  const last = gram === 8 ? view.getInt32(at + 4, true) : 0;
  return Math.imul(Math.imul(view.getInt32(at, true), 0x85ebca6b) ^ last, 0x9e3779b1);
}

/** A table's length is a power of two, and the top bits of a hash pick its slot. */
const shiftFor = (length: number): number => Math.clz32(length) + 1;

/** Two of the 32 flags in a slot of the filter. */
function flagsOf(hash: number): number {
  return (1 << (hash >>> 3)) | (1 << (hash >>> 8));
}

/** The hot loop: the next sampled offset whose gram may be an indexed one, or -1. */
function nextLikelyGram(view: DataView, from: number, stride: number, gram: number, filter: Int32Array): number {
  const shift = shiftFor(filter.length);
  const last = view.byteLength - gram;
  for (let at = from; at <= last; at += stride) {
    const hash = hashAt(view, at, gram);
    if ((flagsOf(hash) & ~(filter[hash >>> shift] as number)) === 0) return at;
  }
  return -1;
}

const LEAST_CAPACITY = 4096;
/** A small integer to V8, unlike Infinity, so that the hot loop stays in integers. */
const LONGER_THAN_ANY_TEXT = 0x3fff_ffff;

export class RunIndex<T> {
  readonly #terms: PooledTerm<T>[] = [];
  /** The bytes of all terms, end to end. Offset 0 stays empty, so that it can mean "none". */
  #pool = new Uint8Array(0);
  #poolSize = 1;
  /** For each offset in the pool, the index of its term. */
  #termAt = new Uint32Array(0);
  /** A Bloom filter of the grams, which turns away all but 1 in 200 of the others. */
  #filter = new Int32Array(0);
  /** For each hash, the newest offset in the pool where such a gram starts. `#older` chains the others. */
  #newest = new Uint32Array(0);
  #older = new Uint32Array(0);
  /** The shortest run that any term asks for. The longer it is, the more bytes a search skips. */
  #shortestRun = LONGER_THAN_ANY_TEXT;

  constructor(
    private readonly gram: 4 | 8,
    /** The shortest run that it is sure to find. */
    readonly shortest: number,
  ) {}

  get isEmpty(): boolean {
    return this.#terms.length === 0;
  }

  add(terms: readonly Sought<T>[]): void {
    const needed = terms.reduce((size, { bytes }) => size + bytes.length, this.#poolSize);
    if (terms.length > 0 && needed > this.#pool.length) this.#grow(needed);
    for (const { item, bytes, from, to, least } of terms) {
      const start = this.#poolSize;
      this.#pool.set(bytes, start);
      this.#poolSize += bytes.length;
      this.#terms.push({ item, from, to, least, start, end: this.#poolSize });
      this.#indexGrams(this.#terms.length - 1);
      this.#shortestRun = Math.max(this.shortest, Math.min(this.#shortestRun, least));
    }
  }

  #grow(needed: number): void {
    const capacity = Math.max(LEAST_CAPACITY, 2 ** Math.ceil(Math.log2(needed)));
    const pool = new Uint8Array(capacity);
    pool.set(this.#pool);
    this.#pool = pool;
    this.#termAt = new Uint32Array(capacity);
    this.#filter = new Int32Array(capacity);
    this.#newest = new Uint32Array(capacity);
    this.#older = new Uint32Array(capacity);
    for (const term of this.#terms.keys()) this.#indexGrams(term);
  }

  #indexGrams(term: number): void {
    const { start, from, to } = this.#terms[term] as PooledTerm<T>;
    const pool = viewOf(this.#pool);
    const shift = shiftFor(this.#pool.length);
    for (let offset = start + from; offset + this.gram <= start + to; offset++) {
      const hash = hashAt(pool, offset, this.gram);
      const slot = hash >>> shift;
      this.#filter[slot] = (this.#filter[slot] as number) | flagsOf(hash);
      this.#termAt[offset] = term;
      this.#older[offset] = this.#newest[slot] as number;
      this.#newest[slot] = offset;
    }
  }

  /** The longest run that holds the gram at `at`. */
  #runAround(bytes: Uint8Array, at: number, hash: number): Run<T> | undefined {
    const pool = this.#pool;
    let best: Run<T> | undefined;
    for (let offset = this.#newest[hash >>> shiftFor(pool.length)]; offset; offset = this.#older[offset]) {
      if (pool[offset] !== bytes[at] || pool[offset + 1] !== bytes[at + 1]) continue;
      const { item, start, end, from, to, least } = this.#terms[this.#termAt[offset] as number] as PooledTerm<T>;
      const mostAhead = Math.min(end - offset, bytes.length - at);
      let ahead = 0;
      while (ahead < mostAhead && bytes[at + ahead] === pool[offset + ahead]) ahead++;
      if (ahead < this.gram) continue;
      const mostBack = Math.min(offset - start, at);
      let back = 0;
      while (back < mostBack && bytes[at - back - 1] === pool[offset - back - 1]) back++;
      const covered = Math.min(start + to, offset + ahead) - Math.max(start + from, offset - back);
      // The chain runs from the newest, so of two equal runs the older term wins.
      if (covered >= least && (!best || back + ahead >= best.end - best.start))
        best = { item, start: at - back, end: at + ahead };
    }
    return best;
  }

  find(bytes: Uint8Array): Run<T>[] {
    if (bytes.length < this.#shortestRun) return [];
    const { gram } = this;
    const view = viewOf(bytes);
    const stride = this.#shortestRun - gram + 1;
    const runs: Run<T>[] = [];
    let lastEnd = 0;
    for (let at = 0; ; at += stride) {
      at = nextLikelyGram(view, at, stride, gram, this.#filter);
      if (at < 0) return runs;
      // A run that goes on past the last one has a gram that ends within a stride of its own end.
      if (at + gram + stride - 1 <= lastEnd) continue;
      const run = this.#runAround(bytes, at, hashAt(view, at, gram));
      if (!run || run.end <= lastEnd) continue;
      lastEnd = run.end;
      runs.push(run);
    }
  }

  /** The length of the longest end of `bytes`, up to `most`, that more bytes could turn into a run. */
  unfinishedRunLength(bytes: Uint8Array, most: number): number {
    const pool = this.#pool;
    const last = bytes.length - 1;
    let longest = 0;
    for (const { start, end } of this.#terms) {
      for (let offset = start; offset < end - 1; offset++) {
        let back = 0;
        while (back < most && offset - back >= start && bytes[last - back] === pool[offset - back]) back++;
        longest = Math.max(longest, back);
      }
    }
    return longest;
  }
}
