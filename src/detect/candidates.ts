// Gathers the candidates of a text from all searches: by a name, by a place, by a column in SQL, and by a token's shape.
import { once } from '../core/text';
import type { Candidate } from './candidate';
import { cachedPerList, type Hints } from './hints';
import { labelledValuesIn } from './labels';
import { NAME_ENDINGS } from './name-words';
import { ANCHORS, type Anchor, valueAtAnchor } from './places/places';
import { type ScannedText, withScan } from './scanned-text';
import { SQL_STATEMENTS, valuesInSqlRows } from './sql-rows';
import { tokensIn } from './tokens';
import { SHORTEST_WORD, WordSearch } from './word-search';

const ANY_NAME = /[\w.-]+/g;

/** What a word of the search is. A `listed-part` is that of a name in the user's `secretNames`. */
type Clue = 'name-ending' | 'listed-part' | 'sql-statement' | Anchor;

const longestFixedPart = (name: string): string =>
  name
    .trim()
    .split('*')
    .sort((a, b) => b.length - a.length)[0] ?? '';

interface Search {
  readonly words: WordSearch<Clue>;
  /** The user has listed a name such as `K*`, which has too little to search for. */
  readonly triesEveryName: boolean;
}

function buildSearch(secretNames: readonly string[]): Search {
  const words: Search['words'] = new WordSearch();
  const listedParts = secretNames.map(longestFixedPart);
  const searchable = listedParts.filter((part) => part.length >= SHORTEST_WORD);
  for (const ending of NAME_ENDINGS) words.add(ending, 'name-ending');
  for (const part of searchable) words.add(part, 'listed-part');
  for (const statement of SQL_STATEMENTS) words.add(statement, 'sql-statement');
  for (const anchor of ANCHORS) words.add(anchor.text, anchor);
  return { words, triesEveryName: searchable.length < listedParts.length };
}

const builtInSearch = once(() => buildSearch([]));
const searchWithNames = cachedPerList(buildSearch);

const SMALL_A = 0x61;
const SMALL_S = 0x73;
const SMALL_Z = 0x7a;

/** True after the `pass` of `passFile` and `pass_2`, and after the `key` of `keys`, but not in `passed` or `keyword`. */
function endsWord(bytes: Uint8Array, end: number): boolean {
  const next = bytes[bytes[end] === SMALL_S ? end + 1 : end] ?? 0;
  return next < SMALL_A || next > SMALL_Z;
}

/** Everything in a text that stands where a secret would. Named values come first, so that a mask takes their name. */
export function candidatesInScan(scan: ScannedText, hints?: Hints): Candidate[] {
  const { text, bytes } = scan;
  const { words, triesEveryName } = hints?.secretNames?.length ? searchWithNames(hints.secretNames) : builtInSearch();
  const nameParts: number[] = [];
  const inPlaces: Candidate[] = [];
  words.forEachHit(bytes, (clue, start, end) => {
    if (typeof clue !== 'string') {
      const candidate = valueAtAnchor(clue, text, start);
      if (candidate) inPlaces.push(candidate);
    } else if (clue === 'sql-statement') {
      for (const candidate of valuesInSqlRows(text, end, hints)) inPlaces.push(candidate);
    } else if (clue === 'listed-part' || endsWord(bytes, end)) nameParts.push(start);
  });
  const names = triesEveryName ? Array.from(text.matchAll(ANY_NAME), ({ index }) => index) : nameParts;
  return labelledValuesIn(text, names, hints).concat(inPlaces, tokensIn(scan));
}

export const candidatesIn = (text: string, hints?: Hints): Candidate[] =>
  withScan(text, (scan) => candidatesInScan(scan, hints));
