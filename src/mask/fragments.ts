// Finds runs of many secrets in one pass. Every run of FRAGMENT codes holds a gram that starts at a multiple of
// STRIDE, so only those are looked up; a comparison then confirms each candidate.
import type { Secret } from '../detect/classify';
import { SEPARATOR } from './fold-steps';
import { type Folded, folded } from './folding';
import { type Form, FRAGMENT } from './forms';

export interface Span {
  readonly start: number;
  readonly end: number;
  /** The name in its mask. */
  readonly name: string;
  readonly secret: Secret;
}

const GRAM = 8;
/** Folded, a shorter form would match by chance. */
const SHORTEST = 8;
/** Every character whose low byte is the separator's. */
const READS_AS_SEPARATOR = new RegExp(
  `[${String.fromCharCode(...Array.from({ length: 256 }, (_, high) => high * 256 + SEPARATOR))}]`,
  'g',
);
const STRIDE = FRAGMENT - GRAM + 1;

/** A form's place in the pool. A match must cover `least` codes between `from` and `to`. */
interface Entry {
  readonly secret: Secret;
  readonly from: number;
  readonly to: number;
  readonly least: number;
}

interface Match {
  readonly first: number;
  readonly last: number;
  readonly secret: Secret;
}

const viewOf = (codes: Uint8Array): DataView => new DataView(codes.buffer, codes.byteOffset, codes.length);

const slotAt = (view: DataView, at: number, shift: number): number =>
  Math.imul(Math.imul(view.getInt32(at, true), 0x85ebca6b) ^ view.getInt32(at + 4, true), 0x9e3779b1) >>> shift;

export class FragmentIndex {
  /** All forms, folded, with a zero before each and after the last. */
  readonly #pool: Uint8Array;
  readonly #poolView: DataView;
  readonly #entries: Entry[] = [];
  /** Whole forms that are too short to hold a sampled gram. Each is sought by itself. */
  readonly #short: { secret: Secret; codes: Uint8Array }[] = [];
  /** For each place in the pool, its entry. */
  readonly #owners: Uint32Array;
  /** For each hash slot, the newest place where a gram starts; `#older` chains the others. */
  readonly #newest: Uint32Array;
  readonly #older: Uint32Array;
  readonly #shift: number;

  constructor(forms: readonly Form[]) {
    // One call folds them all: a typed array for each form would cost more than the search.
    const separator = String.fromCharCode(SEPARATOR);
    const texts = forms.map(({ text }) => text.replace(READS_AS_SEPARATOR, ' '));
    const { codes } = folded(`${separator}${texts.join(` ${separator}`)} ${separator}`);
    const bits = Math.max(16, Math.ceil(Math.log2(codes.length)) + 1);
    this.#pool = codes;
    this.#poolView = viewOf(codes);
    this.#shift = 32 - bits;
    this.#owners = new Uint32Array(codes.length);
    this.#older = new Uint32Array(codes.length);
    this.#newest = new Uint32Array(1 << bits);
    codes[0] = 0;
    let start = 1;
    for (const { secret, telling } of forms) {
      const end = codes.indexOf(SEPARATOR, start);
      const [from, to] = [start + (telling?.after ?? 0), end - (telling?.before ?? 0)];
      codes[end] = 0;
      const least = telling ? FRAGMENT : Math.max(FRAGMENT, to - from);
      if (!telling && to - from >= SHORTEST && to - from < FRAGMENT)
        this.#short.push({ secret, codes: codes.subarray(from, to) });
      this.#owners.fill(this.#entries.push({ secret, from, to, least }) - 1, start, end);
      start = end + 1;
    }
    this.#chainGrams();
  }

  #chainGrams(): void {
    const pool = this.#poolView;
    const newest = this.#newest;
    const older = this.#older;
    const shift = this.#shift;
    for (let place = 1; place <= older.length - GRAM; place++) {
      const slot = slotAt(pool, place, shift);
      older[place] = newest[slot] as number;
      newest[slot] = place;
    }
  }

  /** The longest stretch around `at` that agrees with a form in the chain that starts at `newest`. */
  #confirm(codes: Uint8Array, at: number, newest: number): Match | undefined {
    const pool = this.#pool;
    let best: Match | undefined;
    for (let place = newest; place; place = this.#older[place] as number) {
      let ahead = 0;
      while (codes[at + ahead] === pool[place + ahead]) ahead++;
      if (ahead < GRAM) continue;
      let back = 0;
      while (codes[at - back - 1] === pool[place - back - 1]) back++;
      const { secret, from, to, least } = this.#entries[this.#owners[place] as number] as Entry;
      const counts = Math.min(to, place + ahead) - Math.max(from, place - back) >= least;
      if (counts && (!best || back + ahead > best.last - best.first))
        best = { first: at - back, last: at + ahead - 1, secret };
    }
    return best;
  }

  /** The hot loop: the next sampled place where one of the grams may start. It is small, so V8 optimises it early. */
  #nextCandidate(view: DataView, from: number): number {
    const pool = this.#poolView;
    const newest = this.#newest;
    const older = this.#older;
    const shift = this.#shift;
    const last = view.byteLength - GRAM;
    for (let at = from; at <= last; at += STRIDE) {
      for (let place = newest[slotAt(view, at, shift)]; place; place = older[place])
        if (pool.getInt32(place, true) === view.getInt32(at, true)) return at;
    }
    return -1;
  }

  #matches(codes: Uint8Array): Match[] {
    const view = viewOf(codes);
    const matches: Match[] = [];
    let covered = -1;
    for (let at = this.#nextCandidate(view, 0); at >= 0; at = this.#nextCandidate(view, at + STRIDE)) {
      // A run that goes on past the last match has a gram that ends within a stride of its own end.
      const match =
        at + GRAM + STRIDE - 2 > covered &&
        this.#confirm(codes, at, this.#newest[slotAt(view, at, this.#shift)] as number);
      if (!match || match.last <= covered) continue;
      covered = match.last;
      matches.push(match);
    }
    return matches;
  }

  *#shortMatches(codes: Buffer): Generator<Match> {
    for (const { secret, codes: form } of this.#short) {
      for (let first = codes.indexOf(form); first >= 0; first = codes.indexOf(form, first + form.length))
        yield { first, last: first + form.length - 1, secret };
    }
  }

  find({ codes, placeOf }: Folded): Span[] {
    return [...this.#matches(codes), ...this.#shortMatches(codes)].map(({ first, last, secret }) => ({
      start: placeOf(first).start,
      end: placeOf(last).end,
      name: secret.name,
      secret,
    }));
  }

  /** Where the longest end of `text` starts that more text could turn into a fragment, if it has `least` characters. */
  openEnd(text: string, least: number): number | undefined {
    const { codes, placeOf } = folded(text);
    const pool = this.#pool;
    let longest = 0;
    for (let place = 1; place < pool.length - 1; place++) {
      let back = 0;
      while (pool[place + 1] && back < FRAGMENT && codes[codes.length - 1 - back] === pool[place - back]) back++;
      longest = Math.max(longest, back);
    }
    return longest >= least ? placeOf(codes.length - longest).start : undefined;
  }
}
