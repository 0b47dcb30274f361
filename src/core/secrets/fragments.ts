// Finds runs of many secrets in one pass: a rolling hash picks the candidates, and a comparison confirms them.
import { endOf, folded } from './folding';
import { type Form, FRAGMENT } from './forms';

export interface Span {
  readonly start: number;
  readonly end: number;
  readonly name: string;
}

/** Each step shifts three bits out, so the hash forgets all but the last 11 codes. */
const roll = (hash: number, code: number): number => ((hash << 3) + code) | 0;

export class FragmentIndex {
  /** All forms, folded, with a zero between them. */
  readonly #pool: Uint8Array;
  /** For each place in the pool, its form. */
  readonly #owners: Uint32Array;
  /** For each hash slot, the newest place where a fragment ends; `#older` chains the others. */
  readonly #newest: Uint32Array;
  readonly #older: Uint32Array;
  readonly #shift: number;
  readonly #forms: readonly Form[];

  constructor(forms: readonly Form[]) {
    const size = forms.reduce((sum, { text }) => sum + text.length + 1, 1);
    const bits = Math.max(16, Math.ceil(Math.log2(size)) + 2);
    this.#forms = forms;
    this.#shift = 32 - bits;
    this.#pool = new Uint8Array(size);
    this.#owners = new Uint32Array(size);
    this.#older = new Uint32Array(size);
    this.#newest = new Uint32Array(1 << bits);
    // One call folds them all: a typed array for each form would cost more than the search.
    const { codes, offsets } = folded(forms.map(({ text }) => text).join(' '));
    let [next, place, base] = [0, 1, 0];
    forms.forEach(({ text, telling }, owner) => {
      const [from, to] = telling ?? [0, text.length];
      let [hash, run] = [0, 0];
      for (; next < codes.length && (offsets[next] as number) < base + text.length; next++, place++) {
        const offset = (offsets[next] as number) - base;
        this.#pool[place] = codes[next] as number;
        this.#owners[place] = owner;
        hash = roll(hash, codes[next] as number);
        if (offset >= from && offset < to && (telling ? ++run >= FRAGMENT : ++run === FRAGMENT)) this.#add(hash, place);
      }
      base += text.length + 1;
      place++;
    });
  }

  #slot(hash: number): number {
    return Math.imul(hash, 0x9e3779b1) >>> this.#shift;
  }

  #add(hash: number, place: number): void {
    const slot = this.#slot(hash);
    this.#older[place] = this.#newest[slot] as number;
    this.#newest[slot] = place;
  }

  /** The longest stretch around `at` that agrees with a form in the chain that starts at `newest`. */
  #confirm(codes: Uint8Array, at: number, newest: number): { first: number; last: number; name: string } | undefined {
    const pool = this.#pool;
    let best: { first: number; last: number; name: string } | undefined;
    for (let place = newest; place; place = this.#older[place] as number) {
      let [back, ahead] = [0, 1];
      while (codes[at - back] === pool[place - back]) back++;
      if (back < FRAGMENT) continue;
      while (ahead + at < codes.length && codes[at + ahead] === pool[place + ahead]) ahead++;
      const { name, telling } = this.#forms[this.#owners[place] as number] as Form;
      const counts = telling || (!pool[place - back] && !pool[place + ahead]);
      const [first, last] = [at - back + 1, at + ahead - 1];
      if (counts && (!best || last - first >= best.last - best.first)) best = { first, last, name };
    }
    return best;
  }

  find(text: string): Span[] {
    if (this.#forms.length === 0) return [];
    const { codes, offsets } = folded(text);
    const spans: Span[] = [];
    let [hash, covered] = [0, -1];
    for (let at = 0; at < codes.length; at++) {
      hash = roll(hash, codes[at] as number);
      const place = this.#newest[this.#slot(hash)] as number;
      const match = place && at > covered && this.#confirm(codes, at, place);
      if (!match) continue;
      covered = match.last;
      spans.push({
        start: offsets[match.first] as number,
        end: endOf(text, offsets[match.last] as number),
        name: match.name,
      });
    }
    return spans;
  }

  /** Where the longest end of `text` starts that more text could turn into a fragment, if it has `least` characters. */
  openEnd(text: string, least: number): number | undefined {
    const { codes, offsets } = folded(text);
    const pool = this.#pool;
    let longest = 0;
    for (let place = 1; place < pool.length - 1; place++) {
      let back = 0;
      while (pool[place + 1] && back < FRAGMENT && codes[codes.length - 1 - back] === pool[place - back]) back++;
      longest = Math.max(longest, back);
    }
    return longest >= least ? offsets[codes.length - longest] : undefined;
  }
}
