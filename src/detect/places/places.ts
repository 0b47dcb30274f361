// All places, and how to read the value at one.
import { type Candidate, readValue, type WrittenValue } from '../candidate';
import { matchAt } from '../patterns';
import { PLACES_IN_CODE } from './in-code';
import { PLACES_IN_COMMANDS } from './in-commands';
import { PLACES_IN_OUTPUT } from './in-output';
import { PLACES_IN_URLS } from './in-urls';
import type { Place } from './place';

/** @public The tests run their examples. */
export const PLACES: readonly Place[] = [
  ...PLACES_IN_URLS,
  ...PLACES_IN_COMMANDS,
  ...PLACES_IN_CODE,
  ...PLACES_IN_OUTPUT,
];

/** A fixed text at which a place starts. */
export interface Anchor {
  readonly text: string;
  readonly place: Place;
}

export const ANCHORS: readonly Anchor[] = PLACES.flatMap((place) => place.anchors.map((text) => ({ text, place })));

function matchedValue(text: string, match: RegExpExecArray): WrittenValue {
  const [start] = match.indices?.[1] ?? [];
  if (start === undefined) return readValue(text, match.index + match[0].length);
  return { value: match[1] ?? '', start, isQuoted: true };
}

/** The word search, which gave `at`, ignores letter case. Here it counts. */
export function valueAtAnchor(anchor: Anchor, text: string, at: number): Candidate | undefined {
  const match = text.startsWith(anchor.text, at) ? matchAt(anchor.place.rest, text, at + anchor.text.length) : null;
  if (!match) return undefined;
  const { id, label, role, evidence } = anchor.place;
  const { value, start, isQuoted } = matchedValue(text, match);
  return { value, start, isQuoted, rule: id, evidence, role, label };
}
