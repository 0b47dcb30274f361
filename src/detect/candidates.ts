import type { Candidate } from './candidate';
import type { Hints } from './hints';
import { labelledValuesIn } from './labels';
import { valuesInPlaces } from './places';
import { tokensIn } from './tokens';

/** Everything in a text that stands where a secret would. Named values come first, so that a mask takes their name. */
export const candidatesIn = (text: string, hints?: Hints): Candidate[] =>
  labelledValuesIn(text, hints).concat(valuesInPlaces(text), tokensIn(text));
