// Finds known values in a text, in all their forms.
import { lowBytes, withBuffer } from '../detect/bytes';
import { anyOf } from '../detect/patterns';
import type { Range } from '../detect/ranges';
import type { Secret } from '../detect/secret';
import { foldBytes, foldText } from './folding';
import { type Form, FRAGMENT, SHORT_FRAGMENT } from './forms';
import { RunIndex, type Sought } from './run-index';

/** A place in a text where a secret stands. */
export interface Occurrence extends Range {
  readonly secret: Secret;
}

interface SecretForm {
  readonly secret: Secret;
  readonly form: Form;
}

const SHORTEST_INDEXED = 6;
/** An output that ends in this many characters of a value may be about to go on with it. */
const UNFINISHED_FRAGMENT = 5;
/** Where only the whole value counts, its first few characters are enough for that. */
const UNFINISHED_START = 3;

/** A flag or an escape is no part of the word after it: `-phunter2`, `\nhunter2`, `%20hunter2`. */
const ENDS_IN_FLAG_OR_ESCAPE = anyOf([/(?:^|[\s"'])-[a-zA-Z]$/, /\\[nrt]$/, /%[\dA-F]{2}$/]);

function standsAlone(text: string, { start, end }: Range): boolean {
  const before = text.slice(Math.max(0, start - 4), start);
  const continuesWord = /\w$/.test(before) && !ENDS_IN_FLAG_OR_ESCAPE.test(before);
  return !continuesWord && !/\w/.test(text.charAt(end));
}

function searchTermOf(item: SecretForm): Sought<SecretForm> {
  const { text, comparison, fragments } = item.form;
  const bytes = comparison === 'exact' ? lowBytes(text) : foldText(text, comparison === 'folded').bytes;
  if (!fragments) return { item, bytes, from: 0, to: bytes.length, least: bytes.length };
  const { sharedStart = 0, sharedEnd = 0, shortest = FRAGMENT } = fragments;
  return { item, bytes, from: sharedStart, to: bytes.length - sharedEnd, least: shortest };
}

export class ValueFinder {
  readonly #longFolded = new RunIndex<SecretForm>(8, FRAGMENT);
  /** A still shorter folded form would match by chance, and is not sought. */
  readonly #shortFolded = new RunIndex<SecretForm>(4, SHORT_FRAGMENT);
  readonly #exact = new RunIndex<SecretForm>(4, SHORTEST_INDEXED);
  readonly #exactForms: SecretForm[] = [];
  /** The exact forms that are too short for an index. */
  readonly #tinyForms: SecretForm[] = [];

  add(secrets: readonly Secret[], formsOf: (secret: Secret) => Form[]): void {
    const terms = secrets.flatMap((secret) => formsOf(secret).map((form) => searchTermOf({ secret, form })));
    for (const index of [this.#longFolded, this.#shortFolded, this.#exact])
      index.add(terms.filter((term) => this.#indexFor(term) === index && term.least >= index.shortest));
    for (const { item, least } of terms) {
      if (item.form.comparison !== 'exact') continue;
      this.#exactForms.push(item);
      if (least < SHORTEST_INDEXED) this.#tinyForms.push(item);
    }
  }

  #indexFor({ item, least }: Sought<SecretForm>): RunIndex<SecretForm> {
    if (item.form.comparison === 'exact') return this.#exact;
    return least >= FRAGMENT ? this.#longFolded : this.#shortFolded;
  }

  find(text: string, bytes: Uint8Array = lowBytes(text)): Occurrence[] {
    return this.#findFolded(bytes).concat(this.#findExact(text, bytes));
  }

  #findFolded(bytes: Uint8Array): Occurrence[] {
    if (bytes.length < SHORT_FRAGMENT || (this.#longFolded.isEmpty && this.#shortFolded.isEmpty)) return [];
    return withBuffer(bytes.length, (buffer) => {
      const folded = foldBytes(bytes, buffer);
      const runs = this.#longFolded.find(folded.bytes).concat(this.#shortFolded.find(folded.bytes));
      return runs.map(({ item, start, end }) => ({
        secret: item.secret,
        start: folded.originOf(start).start,
        end: folded.originOf(end - 1).end,
      }));
    });
  }

  #findExact(text: string, bytes: Uint8Array): Occurrence[] {
    const runs = this.#exact.find(bytes);
    for (const item of this.#tinyForms) {
      const tiny = item.form.text;
      for (let start = text.indexOf(tiny); start >= 0; start = text.indexOf(tiny, start + tiny.length))
        runs.push({ item, start, end: start + tiny.length });
    }
    return runs
      .filter((run) => !run.item.form.mustStandAlone || standsAlone(text, run))
      .map(({ item, start, end }) => ({ secret: item.secret, start, end }));
  }

  /** Where the end of the text starts to read like a value that has yet to be finished. */
  startOfUnfinishedValue(text: string): number | undefined {
    const starts = this.#exactForms.flatMap(({ form }) => {
      const start = text.lastIndexOf(form.text.slice(0, UNFINISHED_START));
      return start >= 0 && form.text.startsWith(text.slice(start)) ? [start] : [];
    });
    const folded = foldText(text);
    const length = Math.max(
      this.#longFolded.unfinishedRunLength(folded.bytes, FRAGMENT),
      this.#shortFolded.unfinishedRunLength(folded.bytes, FRAGMENT),
    );
    if (length >= UNFINISHED_FRAGMENT) starts.push(folded.originOf(folded.bytes.length - length).start);
    return starts.length > 0 ? Math.min(...starts) : undefined;
  }
}
