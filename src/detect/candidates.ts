// Gathers the candidates of a text from the three searches: by a name, by a place and by a token's shape.
import { once } from '../core/text';
import type { Candidate } from './candidate';
import { cachedPerList, type Hints } from './hints';
import { labelledValuesIn } from './labels';
import { NAME_PARTS } from './name-words';
import { ANCHORS, type Anchor, valueAtAnchor } from './places';
import { type ScannedText, withScan } from './scanned-text';
import { tokensIn } from './tokens';
import { SHORTEST_WORD, WordSearch } from './word-search';

const NAME_PART = 'name-part';
const ANY_NAME = /[\w.-]+/g;

const longestFixedPart = (name: string): string => name.split('*').sort((a, b) => b.length - a.length)[0] ?? '';

interface Search {
  readonly words: WordSearch<Anchor | typeof NAME_PART>;
  /** The user has listed a name such as `K*`, which has too little to search for. */
  readonly triesEveryName: boolean;
}

function buildSearch(secretNames: readonly string[]): Search {
  const words: Search['words'] = new WordSearch();
  const listedParts = secretNames.map(longestFixedPart);
  const searchable = listedParts.filter((part) => part.length >= SHORTEST_WORD);
  for (const part of [...NAME_PARTS, ...searchable]) words.add(part, NAME_PART);
  for (const anchor of ANCHORS) words.add(anchor.text, anchor);
  return { words, triesEveryName: searchable.length < listedParts.length };
}

const builtInSearch = once(() => buildSearch([]));
const searchWithNames = cachedPerList(buildSearch);

/** Everything in a text that stands where a secret would. Named values come first, so that a mask takes their name. */
export function candidatesInScan(scan: ScannedText, hints?: Hints): Candidate[] {
  const { text, bytes } = scan;
  const { words, triesEveryName } = hints?.secretNames?.length ? searchWithNames(hints.secretNames) : builtInSearch();
  const nameParts: number[] = [];
  const inPlaces: Candidate[] = [];
  for (const { start, item } of words.find(bytes)) {
    if (item === NAME_PART) nameParts.push(start);
    else {
      const candidate = valueAtAnchor(item, text, start);
      if (candidate) inPlaces.push(candidate);
    }
  }
  const names = triesEveryName ? Array.from(text.matchAll(ANY_NAME), ({ index }) => index) : nameParts;
  return labelledValuesIn(text, names, hints).concat(inPlaces, tokensIn(scan));
}

export const candidatesIn = (text: string, hints?: Hints): Candidate[] =>
  withScan(text, (scan) => candidatesInScan(scan, hints));
