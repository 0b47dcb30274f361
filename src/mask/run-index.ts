// Finds runs of many texts in one pass. A run of `gram + stride - 1` bytes holds a gram that starts at a multiple of
// the stride, so only those grams are looked up. A comparison then confirms each one.

import { viewOf } from '../detect/bytes';

export interface Sought<T> {
  readonly item: T;
  readonly bytes: Uint8Array;
  /** A match must cover `least` bytes between `from` and `to`. It then reaches as far as the two agree. */
  readonly from: number;
  readonly to: number;
  readonly least: number;
}

export interface Run<T> {
  readonly item: T;
  readonly start: number;
  readonly end: number;
}

interface Entry<T> extends Omit<Sought<T>, 'bytes'> {
  /** Where its bytes start and end in the pool. */
  readonly offset: number;
  readonly limit: number;
}

function hashAt(view: DataView, at: number, gram: number): number {
  const second = gram === 8 ? view.getInt32(at + 4, true) : 0;
  return Math.imul(Math.imul(view.getInt32(at, true), 0x85ebca6b) ^ second, 0x9e3779b1);
}

const LEAST_CAPACITY = 4096;

export class RunIndex<T> {
  readonly #entries: Entry<T>[] = [];
  /** All sought bytes, end to end. Place 0 stays empty, so that it can mean "none". */
  #pool = new Uint8Array(0);
  #size = 1;
  /** A Bloom filter of the grams, which turns away all but 1 in 200 of the others. */
  #flags = new Int32Array(0);
  /** For each hash, the newest place where such a gram starts. `#older` chains the others. */
  #newest = new Uint32Array(0);
  #older = new Uint32Array(0);
  /** For each place in the pool, its entry. */
  #owners = new Uint32Array(0);

  constructor(
    private readonly gram: 4 | 8,
    /** The shortest run that it is sure to find. */
    readonly shortest: number,
  ) {}

  get isEmpty(): boolean {
    return this.#entries.length === 0;
  }

  add(texts: readonly Sought<T>[]): void {
    const needed = texts.reduce((size, { bytes }) => size + bytes.length, this.#size);
    if (texts.length > 0 && needed > this.#pool.length) this.#grow(needed);
    for (const { item, bytes, from, to, least } of texts) {
      const offset = this.#size;
      this.#pool.set(bytes, offset);
      this.#size += bytes.length;
      this.#chain(this.#entries.push({ item, from, to, least, offset, limit: this.#size }) - 1);
    }
  }

  #grow(needed: number): void {
    const capacity = Math.max(LEAST_CAPACITY, 2 ** Math.ceil(Math.log2(needed)));
    const pool = new Uint8Array(capacity);
    pool.set(this.#pool);
    this.#pool = pool;
    this.#flags = new Int32Array(capacity);
    this.#newest = new Uint32Array(capacity);
    this.#older = new Uint32Array(capacity);
    this.#owners = new Uint32Array(capacity);
    for (const owner of this.#entries.keys()) this.#chain(owner);
  }

  #chain(owner: number): void {
    const { offset, from, to } = this.#entries[owner] as Entry<T>;
    const pool = viewOf(this.#pool);
    for (let place = offset + from; place + this.gram <= offset + to; place++) {
      const hash = hashAt(pool, place, this.gram);
      const slot = hash >>> shiftFor(this.#newest);
      this.#flags[slot] = (this.#flags[slot] as number) | flagsOf(hash);
      this.#owners[place] = owner;
      this.#older[place] = this.#newest[slot] as number;
      this.#newest[slot] = place;
    }
  }

  /** The longest run that holds the gram at `at`. */
  #confirm(bytes: Uint8Array, at: number, hash: number): Run<T> | undefined {
    const pool = this.#pool;
    let best: Run<T> | undefined;
    for (let place = this.#newest[hash >>> shiftFor(this.#newest)]; place; place = this.#older[place]) {
      if (pool[place] !== bytes[at] || pool[place + 1] !== bytes[at + 1]) continue;
      const { item, offset, limit, from, to, least } = this.#entries[this.#owners[place] as number] as Entry<T>;
      let back = 0;
      let ahead = 0;
      while (place + ahead < limit && bytes[at + ahead] === pool[place + ahead]) ahead++;
      if (ahead < this.gram) continue;
      while (place - back > offset && bytes[at - back - 1] === pool[place - back - 1]) back++;
      const covered = Math.min(offset + to, place + ahead) - Math.max(offset + from, place - back);
      // The chain runs from the newest, so of two equal runs the older entry wins.
      if (covered >= least && (!best || back + ahead >= best.end - best.start))
        best = { item, start: at - back, end: at + ahead };
    }
    return best;
  }

  find(bytes: Uint8Array): Run<T>[] {
    if (this.isEmpty || bytes.length < this.shortest) return [];
    const { gram } = this;
    const [view, stride, runs] = [viewOf(bytes), this.shortest - gram + 1, [] as Run<T>[]];
    let covered = 0;
    for (let at = 0; ; at += stride) {
      at = nextFlagged(view, at, stride, gram, this.#flags);
      if (at < 0) return runs;
      // A run that goes on past the last one has a gram that ends within a stride of its own end.
      const run = at + gram + stride - 1 > covered && this.#confirm(bytes, at, hashAt(view, at, gram));
      if (!run || run.end <= covered) continue;
      covered = run.end;
      runs.push(run);
    }
  }

  /** The length of the longest end of `bytes`, up to `most`, that more bytes could turn into a run. */
  openEnd(bytes: Uint8Array, most: number): number {
    const pool = this.#pool;
    const last = bytes.length - 1;
    let longest = 0;
    for (const { offset, limit } of this.#entries) {
      for (let place = offset; place < limit - 1; place++) {
        let back = 0;
        while (back < most && place - back >= offset && bytes[last - back] === pool[place - back]) back++;
        longest = Math.max(longest, back);
      }
    }
    return longest;
  }
}

/** A table's length is a power of two, and the top bits of a hash pick its slot. */
const shiftFor = (table: ArrayLike<number>): number => Math.clz32(table.length) + 1;

/** Two of a slot's 32 flags. */
function flagsOf(hash: number): number {
  return (1 << (hash >>> 3)) | (1 << (hash >>> 8));
}

/** The hot loop: the next sampled place whose gram may be a sought one, or -1. */
function nextFlagged(view: DataView, from: number, stride: number, gram: number, flags: Int32Array): number {
  const shift = shiftFor(flags);
  const last = view.byteLength - gram;
  for (let at = from; at <= last; at += stride) {
    const hash = hashAt(view, at, gram);
    if ((flagsOf(hash) & ~(flags[hash >>> shift] as number)) === 0) return at;
  }
  return -1;
}
