// The masker: it finds the secrets in a text, known ones and new ones, and puts masks in their place.
import { unique } from '../core/text';
import { candidatesInScan } from '../detect/candidates';
import { withoutColours } from '../detect/colours';
import { secretsAmong } from '../detect/discover';
import type { IsProtected } from '../detect/env-diffs';
import type { Hints } from '../detect/hints';
import { valuesInSentences } from '../detect/prompts';
import { type ScannedText, withScan } from '../detect/scanned-text';
import type { Secret } from '../detect/secret';
import { encodedBlocksIn } from './encoded-blocks';
import { Memory } from './memory';
import { outsidePublicParts } from './public-parts';
import type { Occurrence } from './value-finder';
import { weakValuesAmong } from './weak-values';

/** A part of a text that a mask replaces. */
export interface Span extends Occurrence {
  /** The name in its mask. */
  readonly name: string;
}

export interface Masked {
  readonly text: string;
  readonly names: readonly string[];
  /** The values that were masked, found ones included. Each has the name that stands in its mask. */
  readonly secrets: readonly Secret[];
}

export interface MaskOptions {
  /** A person wrote the text, so a key or password that a sentence calls one is masked too. */
  readonly isPrompt?: boolean;
}

export interface Masker {
  /** Takes more values, at a cost that depends on them alone. A value that it has already keeps its name. */
  add(secrets: readonly Secret[]): void;
  /** From now on, finds new values by these, as `createMasker` describes. It keeps every value that it has. */
  detectWith(isProtected: IsProtected, hints?: Hints): void;
  /** The values that a mask's name stands for. Two files can give one name to two values. */
  secretsNamed(name: string): Secret[];
  mask(text: string, options?: MaskOptions): Masked;
  /** Where secrets stand in the text, in order and without overlap. */
  find(text: string, options?: MaskOptions): Span[];
  /** Where the end of the text starts to read like a secret that has yet to be finished. */
  startOfUnfinishedValue(text: string): number | undefined;
}

export const MASK = /\[serein:([\w.-]+)\]/g;
/** No value that is masked outside a credential's place is shorter. */
const SHORTEST_TEXT = 4;
// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes begin with the escape character
const UNFINISHED_COLOUR = /\x1b(?:\(|\[[\d;:]*)?$/;

/** Takes occurrences that are in order. Where two overlap, the first one's secret names both. */
function mergeOverlaps(occurrences: readonly Occurrence[]): Occurrence[] {
  const merged: Occurrence[] = [];
  for (const next of occurrences) {
    const last = merged.at(-1);
    if (!last || next.start >= last.end) merged.push(next);
    else if (next.end > last.end) merged[merged.length - 1] = { ...last, end: next.end };
  }
  return merged;
}

export function applyMasks(text: string, spans: readonly Span[]): Masked {
  if (spans.length === 0) return { text, names: [], secrets: [] };
  const pieces: string[] = [];
  let copied = 0;
  for (const { start, end, name } of spans) {
    pieces.push(text.slice(copied, start), `[serein:${name}]`);
    copied = end;
  }
  pieces.push(text.slice(copied));
  return {
    text: pieces.join(''),
    names: unique(spans.map(({ name }) => name)),
    secrets: unique(spans.map(({ secret }) => secret)),
  };
}

class RememberingMasker implements Masker {
  readonly #memory = new Memory();

  constructor(
    private isProtected?: IsProtected,
    private hints?: Hints,
  ) {}

  add(secrets: readonly Secret[]): void {
    this.#memory.add(secrets);
  }

  detectWith(isProtected: IsProtected, hints?: Hints): void {
    this.isProtected = isProtected;
    this.hints = hints;
  }

  secretsNamed(name: string): Secret[] {
    return this.#memory.secretsNamed(name);
  }

  mask(text: string, options?: MaskOptions): Masked {
    return applyMasks(text, this.find(text, options));
  }

  find(original: string, options?: MaskOptions): Span[] {
    if (original.length < SHORTEST_TEXT) return [];
    this.#memory.forgetOldestFoundValues();
    const { text, originalOffset } = withoutColours(original);
    const occurrences = withScan(text, (scan) => {
      // These come first, so that a value which they teach is also masked where it stands in the clear.
      const encoded = this.#findInEncodedBlocks(scan);
      return this.#findInText(scan, options).concat(encoded);
    });
    occurrences.sort((a, b) => a.start - b.start || b.end - a.end);
    return mergeOverlaps(outsidePublicParts(occurrences, text)).map(({ secret: found, start, end }) => {
      const secret = this.#memory.withSafeName(found);
      return { secret, name: secret.name, start: originalOffset(start), end: originalOffset(end - 1) + 1 };
    });
  }

  startOfUnfinishedValue(original: string): number | undefined {
    const { text, originalOffset } = withoutColours(original.replace(UNFINISHED_COLOUR, ''));
    const start = this.#memory.finder.startOfUnfinishedValue(text);
    return start === undefined ? undefined : originalOffset(start);
  }

  /** A block that holds a secret is masked whole. */
  #findInEncodedBlocks(scan: ScannedText): Occurrence[] {
    return encodedBlocksIn(scan).flatMap(({ start, end, readings }) =>
      readings
        .flatMap((reading) => withScan(reading, (decoded) => this.#findInText(decoded)))
        .map(({ secret }) => ({ secret, start, end })),
    );
  }

  #findInText(scan: ScannedText, { isPrompt }: MaskOptions = {}): Occurrence[] {
    const { text, bytes } = scan;
    const { isProtected, hints } = this;
    const memory = this.#memory;
    if (!isProtected && !memory.holdsWeakValues) return memory.finder.find(text, bytes);
    const candidates = candidatesInScan(scan, hints).concat(isProtected && isPrompt ? valuesInSentences(text) : []);
    const unremembered = isProtected ? memory.learn(secretsAmong(candidates, scan, isProtected, hints), text) : [];
    const weak = memory.holdsWeakValues ? weakValuesAmong(candidates, text, memory, hints) : [];
    return memory.finder.find(text, bytes).concat(unremembered, weak);
  }
}

/**
 * With `isProtected`, it also masks and remembers values that it was not given: by their shape, by a name beside them,
 * or because the text shows them to come from a protected file.
 */
export function createMasker(secrets: readonly Secret[], isProtected?: IsProtected, hints?: Hints): Masker {
  const masker = new RememberingMasker(isProtected, hints);
  masker.add(secrets);
  return masker;
}

/** For judging whether a text holds a real value. A default such as `postgres` stands in many innocent places. */
export const strongMasker = (secrets: readonly Secret[]): Masker =>
  createMasker(secrets.filter(({ kind }) => kind !== 'weak'));
