import { unique } from '../core/text';
import { candidatesIn } from '../detect/candidates';
import { withoutColours } from '../detect/colours';
import { secretsAmong } from '../detect/discover';
import type { IsProtected } from '../detect/env-diffs';
import type { Hints } from '../detect/hints';
import { type Survey, surveyOf } from '../detect/long-runs';
import { valuesInSentences } from '../detect/prompts';
import type { Secret } from '../detect/secret';
import { encodedBlocks } from './encoded-blocks';
import { Memory } from './memory';
import { outsidePublicParts } from './public-parts';
import type { Sighting } from './value-finder';
import { weakValuesAmong } from './weak-values';

export interface Span extends Sighting {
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
  /** The values that a mask's name stands for. Two files can give one name to two values. */
  secretsNamed(name: string): Secret[];
  mask(text: string, options?: MaskOptions): Masked;
  /** Where secrets stand in the text, in order and without overlap. */
  find(text: string, options?: MaskOptions): Span[];
  /** Where the end of the text starts to read like a secret that has yet to be finished. */
  openEnd(text: string): number | undefined;
}

export const MASK = /\[serein:([\w.-]+)\]/g;
/** No value that is masked outside a credential's place is shorter. */
const SHORTEST_TEXT = 4;
// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes begin with the escape character
const UNFINISHED_COLOUR = /\x1b(?:\[[\d;]*)?$/;

/** Takes sightings that are in order. */
function merged(sightings: Sighting[]): Sighting[] {
  const result: Sighting[] = [];
  for (const next of sightings) {
    const last = result.at(-1);
    if (!last || next.start >= last.end) result.push(next);
    else if (next.end > last.end) result[result.length - 1] = { ...last, end: next.end };
  }
  return result;
}

export function applyMasks(text: string, spans: readonly Span[]): Masked {
  if (spans.length === 0) return { text, names: [], secrets: [] };
  const pieces = spans.map(({ start, name }, at) => `${text.slice(spans[at - 1]?.end ?? 0, start)}[serein:${name}]`);
  return {
    text: [...pieces, text.slice(spans.at(-1)?.end)].join(''),
    names: unique(spans.map(({ name }) => name)),
    secrets: unique(spans.map(({ secret }) => secret)),
  };
}

/**
 * With `isProtected`, it also masks and remembers values that it was not given: by their shape, by a name beside them,
 * or because the text shows them to come from a protected file.
 */
export function createMasker(secrets: readonly Secret[], isProtected?: IsProtected, hints?: Hints): Masker {
  const memory = new Memory();
  memory.add(secrets);

  function sightingsIn(text: string, survey: Survey, { isPrompt }: MaskOptions = {}): Sighting[] {
    const labelled = isProtected || memory.holdsWeakValues ? candidatesIn(text, hints, survey) : [];
    const candidates = isProtected && isPrompt ? labelled.concat(valuesInSentences(text)) : labelled;
    const overflow = isProtected ? memory.learn(secretsAmong(candidates, text, isProtected, hints), text) : [];
    const weak = memory.holdsWeakValues ? weakValuesAmong(candidates, text, memory, hints) : [];
    return memory.finder.find(text, survey.bytes).concat(overflow, weak);
  }

  function find(original: string, options?: MaskOptions): Span[] {
    if (original.length < SHORTEST_TEXT) return [];
    memory.tidy();
    const { text, originalOffset } = withoutColours(original);
    const survey = surveyOf(text);
    const encoded = encodedBlocks(text, survey.runs).flatMap(({ start, end, readings }) =>
      readings
        .flatMap((reading) => sightingsIn(reading, surveyOf(reading)))
        .map(({ secret }) => ({ secret, start, end })),
    );
    const sightings = sightingsIn(text, survey, options)
      .concat(encoded)
      .sort((a, b) => a.start - b.start || b.end - a.end);
    return merged(outsidePublicParts(sightings, text)).map((sighting) => {
      const secret = memory.withSafeName(sighting.secret);
      return {
        secret,
        name: secret.name,
        start: originalOffset(sighting.start),
        end: originalOffset(sighting.end - 1) + 1,
      };
    });
  }

  function openEnd(original: string): number | undefined {
    const { text, originalOffset } = withoutColours(original.replace(UNFINISHED_COLOUR, ''));
    const start = memory.finder.openEnd(text);
    return start === undefined ? undefined : originalOffset(start);
  }

  return {
    add: (more) => memory.add(more),
    secretsNamed: (name) => memory.named(name),
    mask: (text, options) => applyMasks(text, find(text, options)),
    find,
    openEnd,
  };
}

/** For judging whether a text holds a real value. A default such as `postgres` stands in many innocent places. */
export const strongMasker = (secrets: readonly Secret[]): Masker =>
  createMasker(secrets.filter(({ kind }) => kind !== 'weak'));
