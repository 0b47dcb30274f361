// Finds known values in a text, in all their forms.

import { lowBytes } from '../detect/bytes';
import type { Secret } from '../detect/secret';
import { fold } from './folding';
import { type Form, FRAGMENT, SHORT_FRAGMENT } from './forms';
import { RunIndex, type Sought } from './run-index';

export interface Sighting {
  readonly start: number;
  readonly end: number;
  readonly secret: Secret;
}

interface Target {
  readonly secret: Secret;
  readonly form: Form;
}

const SHORTEST_INDEXED = 6;
/** An output that ends in this many characters of a value may be about to go on with it. */
const [OPEN_FRAGMENT, OPEN_START] = [5, 3];

/** A flag or an escape is no part of the word after it: `-phunter2`, `\nhunter2`, `%20hunter2`. */
const JOINED_BEFORE = /\w$(?<!(?:^|[\s"'])-[a-zA-Z]|\\[nrt]|%[\dA-F]{2})/;

const standsAlone = (text: string, { start, end }: Sighting): boolean =>
  !JOINED_BEFORE.test(text.slice(Math.max(0, start - 4), start)) && !/\w/.test(text.charAt(end));

function soughtOf(item: Target): Sought<Target> {
  const { text, reading, telling } = item.form;
  const bytes = reading === 'exact' ? lowBytes(text) : fold(lowBytes(text), reading === 'decoded').codes;
  const [from, to] = [telling?.after ?? 0, bytes.length - (telling?.before ?? 0)];
  return { item, bytes, from, to, least: telling ? (telling.least ?? FRAGMENT) : bytes.length };
}

export class ValueFinder {
  readonly #long = new RunIndex<Target>(8, FRAGMENT);
  /** Folded, a still shorter form would match by chance. */
  readonly #short = new RunIndex<Target>(4, SHORT_FRAGMENT);
  readonly #exact = new RunIndex<Target>(4, SHORTEST_INDEXED);
  /** Those of `#exact`, and the few that are too short for it. */
  readonly #exactTargets: Target[] = [];
  readonly #tinyTargets: Target[] = [];

  add(secrets: readonly Secret[], formsOf: (secret: Secret) => Form[]): void {
    const sought = secrets.flatMap((secret) => formsOf(secret).map((form) => soughtOf({ secret, form })));
    for (const index of [this.#long, this.#short, this.#exact])
      index.add(sought.filter((one) => this.#indexFor(one) === index && one.least >= index.shortest));
    for (const { item, least } of sought) {
      if (item.form.reading !== 'exact') continue;
      this.#exactTargets.push(item);
      if (least < SHORTEST_INDEXED) this.#tinyTargets.push(item);
    }
  }

  #indexFor({ item, least }: Sought<Target>): RunIndex<Target> {
    if (item.form.reading === 'exact') return this.#exact;
    return least >= FRAGMENT ? this.#long : this.#short;
  }

  find(text: string, bytes: Uint8Array = lowBytes(text)): Sighting[] {
    return this.#findFolded(bytes).concat(this.#findExact(text, bytes));
  }

  #findFolded(bytes: Uint8Array): Sighting[] {
    if (bytes.length < SHORT_FRAGMENT || (this.#long.isEmpty && this.#short.isEmpty)) return [];
    const { codes, placeOf } = fold(bytes, true);
    const runs = this.#long.find(codes).concat(this.#short.find(codes));
    return runs.map(({ item, start, end }) => ({
      secret: item.secret,
      start: placeOf(start).start,
      end: placeOf(end - 1).end,
    }));
  }

  #findExact(text: string, bytes: Uint8Array): Sighting[] {
    const runs = this.#exact.find(bytes);
    for (const item of this.#tinyTargets) {
      const tiny = item.form.text;
      for (let start = text.indexOf(tiny); start >= 0; start = text.indexOf(tiny, start + tiny.length))
        runs.push({ item, start, end: start + tiny.length });
    }
    return runs.flatMap(({ item: { secret, form }, start, end }) => {
      const sighting = { secret, start, end };
      return !form.isWord || standsAlone(text, sighting) ? [sighting] : [];
    });
  }

  /** Where the end of the text starts to read like a value that has yet to be finished. */
  openEnd(text: string): number | undefined {
    const starts = this.#exactTargets.flatMap(({ form }) => {
      const start = text.lastIndexOf(form.text.slice(0, OPEN_START));
      return start >= 0 && form.text.startsWith(text.slice(start)) ? [start] : [];
    });
    const { codes, placeOf } = fold(lowBytes(text), true);
    const length = Math.max(this.#long.openEnd(codes, FRAGMENT), this.#short.openEnd(codes, FRAGMENT));
    if (length >= OPEN_FRAGMENT) starts.push(placeOf(codes.length - length).start);
    return starts.length > 0 ? Math.min(...starts) : undefined;
  }
}
