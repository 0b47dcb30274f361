// Tells a password that a person chose from a default, an example and a name in code.
import { unique } from '../core/text';
import { looksGenerated, oddness, readsAsWords, VERY_ODD } from './randomness';
import { type PredicateRule, wordSet } from './rule';

/** What defaults and examples are made of, and words that any project's output is full of. */
const STOCK_WORDS = wordSet(`
  password passwd pass pwd pw secret key token auth api jwt session cookie salt hash access refresh client server
  admin administrator root user username guest default master super login welcome letmein qwerty azerty open sesame
  change changed me it this that not so very really top my your our the a an for in is to of and with at least do use
  dev develop development local localhost test testing tests demo example sample dummy fake mock temp tmp debug ci
  prod production stage staging sandbox insecure unsafe secure safe strong weak simple long short random characters
  new old wrong right correct incorrect valid invalid good bad some any other another same different only just here
  app application web site db data database mail email smtp service project system private public shared internal
  postgres postgresql pg mysql mariadb maria mongo mongodb redis rabbit rabbitmq minio elastic neo oracle sql sa mssql
  docker sail homestead vagrant laravel django rails symfony wordpress keycloak grafana airflow supabase prisma android
  node express next keyboard cat foo bar baz abc xyz hello world motdepasse bonjour toto
  string str text value name number object function return error required optional hidden empty unknown config
  bcrypt scrypt argon pbkdf sha md aes rsa hmac hs rs base utf uint int varchar char oauth id v x
  scram cram sasl plain gssapi enable enabled disable disabled allowed
`);
const LONGEST_STOCK_WORD = 13;
/** Signs and digits that stand for letters, as in `P@ssw0rd`. */
const LEET: Readonly<Record<string, string>> = { '@': 'a', '4': 'a', '3': 'e', '1': 'i', '0': 'o', $: 's', '5': 's' };
/** Digits that people add without a thought, and those of `sha256` and `base64`. */
const STOCK_NUMBER = /^(?:(\d)\1*|321|456|789|16|32|64|128|255|256|512)$/;

const isStockNumber = (number: string): boolean =>
  STOCK_NUMBER.test(number) || '1234567890'.repeat(4).startsWith(number.replace(/^0/, ''));

/** True if the letters can be cut into stock words. The shortest spell names too, as "an", "it" and "a" do. */
function isMadeOfStockWords(letters: string): boolean {
  const cuts = new Set([0]);
  let hasLongWord = false;
  for (const cut of cuts) {
    const lastEnd = Math.min(letters.length, cut + LONGEST_STOCK_WORD);
    for (let end = cut + 1; end <= lastEnd; end++) {
      if (!STOCK_WORDS.has(letters.slice(cut, end))) continue;
      cuts.add(end);
      hasLongWord ||= end - cut >= 3;
    }
  }
  return cuts.has(letters.length) && (hasLongWord || letters.length <= 4);
}

const LEET_INSIDE_WORD = /(?<=[a-z])[@43105$]{1,3}(?=[a-z])/g;

const withoutLeet = (text: string): string =>
  text.toLowerCase().replace(LEET_INSIDE_WORD, (signs) => Array.from(signs, (sign) => LEET[sign]).join(''));

const isStockPhrase = (text: string): boolean =>
  (text.match(/\d+/g) ?? []).every(isStockNumber) && (text.match(/\p{L}+/gu) ?? []).every(isMadeOfStockWords);

const LONGEST_STOCK_PHRASE = 80;

/** Anybody could guess it, and it stands in many innocent places. */
export function isWellKnownDefault(value: string): boolean {
  if (value.length > LONGEST_STOCK_PHRASE || !/[A-Za-z\d]/.test(value)) return false;
  return unique([value.toLowerCase(), withoutLeet(value)]).some(isStockPhrase);
}

/** Tests and manuals call their passwords what they are. */
const NAMES_ITSELF = /passw|pwd|secret|example|dummy|^test|^fake|^wrong|^invalid/;
const LATIN = /^[!-~¡-ÿ€]+$/;
const SIGN_AMONG_LETTERS = /[a-z][!@#$%^&*]+[a-z]/i;
const WORD_OF_PHRASE = /^[A-Za-z][a-z]{2,9}\d{0,4}$/;
const NUMBERED_NAME = /^[A-Z][a-z]+\d+$/;
/** Few sites take a shorter password, and few people type a longer one. */
export const SHORTEST_PASSWORD = 6;
const LONGEST_PASSWORD = 128;

/** No name of a product or a variable is like that. */
export const hasDigitAndSign = (value: string): boolean => /\d/.test(value) && /[!@#$%&*]/.test(value);

/** A sentence, a name in code and an example nearly always hold a stock word. */
const areUnusualWords = (words: readonly string[]): boolean =>
  words.every((word) => WORD_OF_PHRASE.test(word) && !STOCK_WORDS.has(word.toLowerCase().replace(/\d+/, '')));

/** How many words of a text are not among those that defaults and examples are made of. */
export const ownWordCount = (text: string): number =>
  (text.match(/\p{Lu}?\p{Ll}{2,}/gu) ?? []).filter((word) => word.length >= 3 && !STOCK_WORDS.has(word.toLowerCase()))
    .length;

/** As password managers make them: `Tango-River7-Maple`. */
export function isNumberedPhrase(value: string): boolean {
  const words = value.split(/[ ._-]/);
  return words.length >= 3 && words.some((word) => NUMBERED_NAME.test(word)) && areUnusualWords(words);
}

/** As dice give them: `tango river maple stone`. */
export function isPlainPhrase(value: string, separator: string): boolean {
  const words = value.split(separator);
  return words.length >= 4 && areUnusualWords(words);
}

/** `Marseille13`, where a name in code would be in small letters, or have several words. */
export const isNumberedName = (value: string): boolean => NUMBERED_NAME.test(value) && /\d\d$/.test(value);

/** `Marseille2024!`. No setting is like that, so it needs no name to be taken for a password. */
export const isMarkedName = (value: string): boolean =>
  hasDigitAndSign(value) && isNumberedName(value.replace(/[!@#$%&*]/g, ''));

/** A word with a digit or a sign, a phrase of four words, or a few random letters. */
function hasShapeOfPassword(value: string): boolean {
  if (isPlainPhrase(value, '-')) return true;
  if (/\d/.test(value)) return /[a-z].*[a-z]/i.test(value);
  if (SIGN_AMONG_LETTERS.test(value)) return true;
  return value.length >= 8 && /[a-z][A-Z]/.test(value) && oddness(value) >= VERY_ODD && !readsAsWords(value);
}

/** For a value beside a password's name in a text that could be anything. A plain word may be a translation. */
export function looksChosen(value: string): boolean {
  if (value.length < SHORTEST_PASSWORD || value.length > LONGEST_PASSWORD || !LATIN.test(value)) return false;
  if (looksGenerated(value) && (/\d|[a-z][A-Z]/.test(value) || oddness(value) >= VERY_ODD)) return true;
  return hasShapeOfPassword(value) && !NAMES_ITSELF.test(withoutLeet(value)) && !isWellKnownDefault(value);
}

/** @public The tests run these examples. */
export const PASSWORD_RULES: readonly PredicateRule[] = [
  {
    id: 'well-known-default',
    reason: 'Masking "postgres" everywhere would garble ordinary output, and tell the model the password besides.',
    holdsFor: isWellKnownDefault,
    matches: ['postgres', 'minioadmin', 'admin123', 'P@ssw0rd!', 'dev-secret-change-me', 'keyboard cat', '123456'],
    ignores: ['Marseille13', 'Anita123', 'hunter2', 'changeit2024!', 'sunshine', '{{alnum12}}'],
  },
  {
    id: 'chosen-password',
    reason: 'People add a digit or a sign to a word. Translations and the examples in tests must stay.',
    holdsFor: looksChosen,
    matches: ['Marseille13', 'hunter2', 'changeit2024!', 'Été#2031x', 'tango-river-maple-stone', '{{alnum16}}'],
    ignores: ['Wachtwoordbevestiging', 'Password123!', 'wrongPassword42', 'argon2id', 'forgot-your-password-evidence'],
  },
];
