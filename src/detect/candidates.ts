import { once } from '../core/text';
import type { Candidate } from './candidate';
import { type Hints, perList } from './hints';
import { labelledValuesIn } from './labels';
import { type Survey, surveyOf } from './long-runs';
import { NAME_PARTS } from './name-words';
import { PLACES, valuesInPlaces } from './places';
import { tokensIn } from './tokens';
import { WordSearch } from './word-search';

const longestFixedPart = (name: string): string => name.split('*').sort((a, b) => b.length - a.length)[0] ?? '';

const searchFor = (secretNames: readonly string[]): WordSearch =>
  new WordSearch(
    [...NAME_PARTS, ...secretNames.map(longestFixedPart)],
    PLACES.flatMap(({ anchors }) => anchors),
  );

const builtInSearch = once(() => searchFor([]));
const searchWith = perList(searchFor);

/** Everything in a text that stands where a secret would. Named values come first, so that a mask takes their name. */
export function candidatesIn(text: string, hints?: Hints, survey: Survey = surveyOf(text)): Candidate[] {
  const search = hints?.secretNames?.length ? searchWith(hints.secretNames) : builtInSearch();
  const [nameParts, anchors] = search.placesIn(survey.bytes);
  return labelledValuesIn(text, nameParts, hints).concat(valuesInPlaces(text, anchors), tokensIn(text, survey));
}
