import type { Secret } from '../detect/classify';
import { applyMasks, type Masker } from './masker';

/** Text already passed on is searched again, so that a value split between chunks is still seen whole. */
const CONTEXT = 4096;
/** Held back while output flows: a wrapped or spaced-out value may only just have begun. */
const LOOKAHEAD = 128;
const LONGEST_LINE = 65_536;

/** Masks text that arrives in chunks. Each method returns what may be passed on now. */
export class MaskingStream {
  /** The variables masked so far. */
  readonly names = new Set<string>();
  /** The values masked so far, found ones included. */
  readonly secrets = new Set<Secret>();
  #passed = '';
  #held = '';
  /** True when what was passed on ends in a mask. */
  #endsMasked = false;

  constructor(private readonly masker: Masker) {}

  push(chunk: string): string {
    this.#held += chunk;
    const safe = this.#held.length - LOOKAHEAD;
    const lineStart = safe > 0 ? this.#held.lastIndexOf('\n', safe) + 1 : 0;
    return this.#release(safe - lineStart > LONGEST_LINE ? safe - CONTEXT : lineStart);
  }

  /** For a pause in the output, such as a prompt: keeps only what reads like the start of a secret. */
  idle(): string {
    const tail = this.#held.slice(-LOOKAHEAD);
    return this.#release(this.#held.length - tail.length + (this.masker.startOfUnfinishedValue(tail) ?? tail.length));
  }

  end(): string {
    return this.#release(this.#held.length);
  }

  #release(count: number): string {
    if (count <= 0) return '';
    const from = this.#passed.length;
    const text = this.#passed + this.#held;
    const spans = this.masker
      .find(text)
      .map((span) => ({ ...span, start: span.start - from, end: span.end - from }))
      .filter(({ start, end }) => end > 0 && start < count);
    const cut = Math.max(count, spans.at(-1)?.end ?? 0);
    // The rest of a value whose mask is already out needs no second one.
    const skip = this.#endsMasked && spans[0] && spans[0].start < 0 ? (spans.shift()?.end ?? 0) : 0;
    const shifted = spans.map((span) => ({ ...span, start: Math.max(0, span.start - skip), end: span.end - skip }));
    const released = applyMasks(this.#held.slice(skip, cut), shifted);
    for (const name of released.names) this.names.add(name);
    for (const secret of released.secrets) this.secrets.add(secret);
    this.#endsMasked = (spans.at(-1)?.end ?? skip) === cut;
    this.#passed = text.slice(Math.max(0, from + cut - CONTEXT), from + cut);
    this.#held = this.#held.slice(cut);
    return released.text;
  }
}
