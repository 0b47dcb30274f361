// Masks output that arrives in chunks, as `serein run` passes it on.
import type { Secret } from '../detect/secret';
import { applyMasks, type Masker, type Span } from './masker';

/** Text already passed on is searched again, so that a value split between chunks is still seen whole. */
const CONTEXT = 4096;
/** Held back while output flows: a wrapped or spaced-out value may only just have begun. */
const LOOKAHEAD = 128;
const LONGEST_LINE = 65_536;

const moveBack = (span: Span, by: number): Span => ({ ...span, start: span.start - by, end: span.end - by });

/** Each method returns what may be passed on now. */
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
    const settled = this.#held.length - LOOKAHEAD;
    const lineStart = settled > 0 ? this.#held.lastIndexOf('\n', settled) + 1 : 0;
    // Whole lines are passed on, since a name and its value share one, unless a line never ends.
    return this.#release(settled - lineStart > LONGEST_LINE ? settled - CONTEXT : lineStart);
  }

  /** For a pause in the output, such as a prompt: keeps only what reads like the start of a secret. */
  idle(): string {
    const tail = this.#held.slice(-LOOKAHEAD);
    return this.#release(this.#held.length - tail.length + (this.masker.startOfUnfinishedValue(tail) ?? tail.length));
  }

  end(): string {
    return this.#release(this.#held.length);
  }

  /** The spans that start in the first `count` held characters, or reach into them. Offsets count from the first. */
  #spansWithin(count: number): Span[] {
    const offset = this.#passed.length;
    return this.masker
      .find(this.#passed + this.#held)
      .map((span) => moveBack(span, offset))
      .filter(({ start, end }) => end > 0 && start < count);
  }

  /** Passes on `count` held characters, or more where a secret goes on past them. */
  #release(count: number): string {
    if (count <= 0) return '';
    const spans = this.#spansWithin(count);
    const cut = Math.max(count, spans.at(-1)?.end ?? 0);
    // The rest of a value whose mask is already out needs no second one.
    const continuesLastMask = this.#endsMasked && (spans[0]?.start ?? 0) < 0;
    const skipped = continuesLastMask ? (spans.shift()?.end ?? 0) : 0;
    const inReleased = spans.map((span) => moveBack({ ...span, start: Math.max(skipped, span.start) }, skipped));
    const released = applyMasks(this.#held.slice(skipped, cut), inReleased);
    for (const name of released.names) this.names.add(name);
    for (const secret of released.secrets) this.secrets.add(secret);
    this.#endsMasked = (spans.at(-1)?.end ?? skipped) === cut;
    this.#passed = (this.#passed + this.#held.slice(Math.max(0, cut - CONTEXT), cut)).slice(-CONTEXT);
    this.#held = this.#held.slice(cut);
    return released.text;
  }
}
