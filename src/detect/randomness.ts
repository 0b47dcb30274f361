// Tells generated tokens from words, host names and versions.
import { wordSet } from './rule';

/** For each letter from a to z, the letters that commonly follow it in English and in code. */
const FOLLOWERS = (
  'bcdfgiklmnprstuvwxyz aeilorsuy acehiklortuy abdegilorsuy abcdefgilmnpqrstvwxy aefilortuy aeghilnorsu ' +
  'aeiortuy abcdefglmnoprstvxz aeosu aeiosu adeilopstuy abeimopsuy acdefgiknostuvy abcdfgiklmnoprstuvwxy ' +
  'aehiloprstu lu acdegiklmnorstuvy acehiklopqstuwy acehiloprstuwy abcdegilmnprst aeio aehinors aeipt elmnops aeio'
).split(' ');
const CODE_OF_A = 97;
/** The same as a table, with a bit for each follower. */
const FOLLOWER_BITS = FOLLOWERS.map((letters) =>
  [...letters].reduce((bits, letter) => bits | (1 << (letter.charCodeAt(0) - CODE_OF_A)), 0),
);

/** Takes two ASCII codes, in any letter case: `| 32` lowers a capital. */
function commonlyFollows(first: number, second: number): boolean {
  const row = (first | 32) - CODE_OF_A;
  const column = (second | 32) - CODE_OF_A;
  return (
    row >= 0 && row < FOLLOWER_BITS.length && column >= 0 && (((FOLLOWER_BITS[row] as number) >> column) & 1) === 1
  );
}

const [OTHER, SEPARATOR, DIGIT, CAPITAL] = [0, 1, 2, 3];
const KINDS = new Uint8Array(128).fill(DIGIT, 48, 58).fill(CAPITAL, 65, 91);
for (const separator of '-_./:@, ') KINDS[separator.charCodeAt(0)] = SEPARATOR;

/** The share of neighbouring characters that words seldom put side by side: about 0.1 in prose, 0.7 in a token. */
export function oddness(text: string): number {
  let odd = 0;
  for (let at = 1; at < text.length; at++) {
    const first = text.charCodeAt(at - 1);
    const second = text.charCodeAt(at);
    const firstKind = KINDS[first] ?? OTHER;
    const secondKind = KINDS[second] ?? OTHER;
    if (firstKind === SEPARATOR || secondKind === SEPARATOR) continue;
    if (firstKind === DIGIT || secondKind === DIGIT) odd += firstKind === secondKind ? 0 : 1;
    else if (firstKind !== CAPITAL && secondKind === CAPITAL) odd++;
    else if ((first | second) < 128 && !commonlyFollows(first, second)) odd++;
  }
  return odd / Math.max(text.length - 1, 1);
}

/** Prose and code measure about 0.1 and tokens 0.5 to 0.7. The tests measure how many of each fall on the wrong side. */
export const ODD_ENOUGH = 0.3;
/** Few words of any language reach this, and few tokens of 24 characters or more stay under it. */
export const VERY_ODD = 0.42;
/** The shortest keys in use. Short commit and container ids stay under it. */
export const SHORTEST_KEY = 16;
/** In a shorter text, a few odd pairs prove nothing. */
const SHORTEST_RANDOM = 12;
/** `abcabcabcab`. */
const REPEATED = /^(.{1,6}?)\1+.{0,5}$/s;

/** Hex has too few kinds of character to measure as odd, so it counts by its alphabet. */
export const isHexKey = (text: string): boolean =>
  /^[\da-f-]{16,}$/i.test(text) && /[a-f]/i.test(text) && /\d/.test(text);

/** A UUID is one run, in spite of its dashes. */
const RUN = /[A-Za-z\d]{16,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g;

const isRandomRun = (text: string): boolean => (oddness(text) >= ODD_ENOUGH || isHexKey(text)) && !REPEATED.test(text);

/** Words or digits beside a random part, as in `shpat_…` and `…-us12`, do not make it any less so. */
function hasRun(text: string, isRandom: (run: string) => boolean): boolean {
  if (text.length < SHORTEST_RANDOM) return false;
  return isRandom(text) || (text.match(RUN)?.some(isRandom) ?? false);
}

/** For a value that is likely to be a secret already. In doubt, it says yes. */
export const looksRandom = (text: string): boolean => hasRun(text, isRandomRun);

const CAMEL_WORD = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g;
const SHORT_WORDS = wordSet(
  'id db to of is in on by as at or my no up js io ui os api url jwt aws ssl tls ssh sql xml rsa',
);

/** It has a vowel, and one odd pair in four at most. */
const isWord = (letters: string): boolean =>
  SHORT_WORDS.has(letters.toLowerCase()) ||
  (letters.length >= 3 && /[aeiouy]/i.test(letters) && oddness(letters) <= 1 / 4);

/** True for `OAuth2ClientSecret` and `color-brand-500`: words make up three quarters of its letters, and digits are few. */
export function readsAsWords(text: string): boolean {
  const pieces = text.match(CAMEL_WORD) ?? [];
  const letters = pieces.join('').length;
  const numbers = text.match(/\d+/g)?.length ?? 0;
  const words = pieces.filter(isWord);
  return words.join('').length >= 0.75 * letters && numbers <= Math.max(1, words.length - 1) && letters > 0;
}

/** True for `abcdef123456`, and for an alphabet: over half of its characters follow the one before. */
function isCounting(text: string): boolean {
  let steps = 0;
  for (let at = 1; at < text.length; at++) {
    const step = text.charCodeAt(at) - text.charCodeAt(at - 1);
    if (step === 0 || step === 1 || text.charCodeAt(at) - text.charCodeAt(at - 2) === 1) steps++;
  }
  return steps >= text.length * 0.55;
}

/** For a text that could be anything, such as a name in code or an example in a manual. In doubt, it says no. */
export const looksGenerated = (text: string): boolean =>
  hasRun(text, (run) => isRandomRun(run) && !isCounting(run) && (isHexKey(run) || !readsAsWords(run)));

/** Code has no long random run of letters and digits. */
export const hasGeneratedRun = (text: string): boolean => text.match(/[A-Za-z\d]{16,}/g)?.some(looksGenerated) ?? false;
