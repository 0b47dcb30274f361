// What a name says about its value.
import { type Hints, isListed } from './hints';
import * as lists from './name-words';
import { looksGenerated, oddness, VERY_ODD } from './randomness';
import type { PredicateRule } from './rule';
import { detachedCopy } from './secret';

/**
 * What kind of secret a name stands for.
 * - `password`: a person may have chosen the value.
 * - `secret`: a program made it, as a rule.
 * - `some-key`: a key of a kind that no list knows, such as `payKey`.
 * - `bare-key`: just "key", which most often is that of a table.
 */
export type Role = 'password' | 'secret' | 'some-key' | 'bare-key';

const PUBLIC_PREFIX = /^((NEXT|NUXT|EXPO)_PUBLIC|PUBLIC|VITE|REACT_APP|VUE_APP|GATSBY|STORYBOOK)_/;
/** That of `keys` and `ids`, but not of `pass` or `aws`. */
const PLURAL_ENDING = /(?<=..[^s])s$|(?<=^id)s$/;
/** A word in any style of name. `S3` and `i18n` keep their digits. */
const WORD = /(?:[sS]3|[iI]18[nN])(?![a-z])|[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+/g;

/** `dbAPIKeys2` gives db, api, key. */
export const wordsOf = (name: string): string[] =>
  (name.match(WORD) ?? []).map((word) => word.toLowerCase().replace(PLURAL_ENDING, ''));

const isAmong = (word: string | undefined, list: ReadonlySet<string>): boolean =>
  word !== undefined && (list.has(word) || list.has(`${word}s`));

const GLUED_KEYS = Array.from(lists.SECRET_KEY_KINDS, (kind) => `${kind}key`);

/** Parts a word such as `secretkey` or `pgpassword`, as its writer might have. */
function splitGluedWord(word: string): string[] {
  if (lists.FALSE_FRIENDS.has(word) || lists.PASSWORD_WORDS.has(word)) return [word];
  const isKey = word.endsWith('key') && GLUED_KEYS.some((key) => word.endsWith(key));
  if (isKey) return ['secret', 'key'];
  if (word.startsWith('csrf') && word.endsWith('token')) return ['csrf', 'token'];
  const ending = lists.GLUED_ENDINGS.find((one) => word.length > one.length && word.endsWith(one));
  return ending ? [word.slice(0, -ending.length), ending] : [word];
}

function roleOfKey(before: string | undefined, after: readonly string[]): Role | undefined {
  if (isAmong(before, lists.SECRET_KEY_KINDS)) return 'secret';
  if (isAmong(before, lists.OTHER_KEY_KINDS)) return undefined;
  if (before && !lists.AMBIGUOUS_KEY_KINDS.has(before)) return 'some-key';
  return after.every((word) => lists.NEUTRAL_SUFFIXES.has(word)) ? 'bare-key' : undefined;
}

function roleOfWord(words: readonly string[], at: number): Role | undefined {
  const [before, word = ''] = [words[at - 1], words[at]];
  const isLast = at === words.length - 1;
  if (isAmong(before, lists.DERIVED_WORDS)) return undefined;
  // As a first word, PW is Playwright.
  if (word === 'pw' && at === 0 && !isLast) return undefined;
  if (
    lists.PASSWORD_WORDS.has(word) ||
    (word === 'pin' && isLast && words[at - 2] !== 'public') ||
    (word === 'passe' && before === 'de')
  )
    return 'password';
  if (word === 'key' && words[at - 2] === 'public' && isAmong(before, lists.KEY_ALGORITHMS)) return undefined;
  if (word === 'key' && isLast && words.some((one) => lists.WIRELESS_WORDS.has(one))) return 'password';
  if (word === 'key') return roleOfKey(before, words.slice(at + 1));
  if (word === 'token' && isAmong(before, lists.OTHER_TOKEN_KINDS)) return undefined;
  // `authString` says no more than `auth`.
  const endsName = isLast || (at === words.length - 2 && /^(?:string|value)$/.test(words[at + 1] ?? ''));
  return lists.SECRET_WORDS.has(word) || (endsName && lists.SECRET_ENDINGS.has(word)) ? 'secret' : undefined;
}

function roleOfWords(written: readonly string[]): Role | undefined {
  const words = written.flatMap(splitGluedWord);
  if (lists.SECRET_PAIRS.has(words.slice(-2).join('_'))) return 'password';
  // DB_PASSWORD_READ_USER is that user's password.
  const isOfUser = words.at(-1) === 'user' && words.includes('password');
  if (isAmong(words.at(-1), lists.DESCRIBING_WORDS) && !isOfUser) return undefined;
  // TOKEN_STORAGE_KEY says where a token is kept.
  if (words.at(-1) === 'key' && isAmong(words.at(-2), lists.OTHER_KEY_KINDS) && !words.includes('secret'))
    return undefined;
  const roles = words.map((_, at) => roleOfWord(words, at));
  return (['password', 'secret', 'some-key', 'bare-key'] as const).find((role) => roles.includes(role));
}

/** Bundlers put the value of such a variable into what browsers get. */
export const hasPublicPrefix = (name: string): boolean => PUBLIC_PREFIX.test(name);

function isPublicByItsWords(name: string): boolean {
  if (/SECRET|PASSWORD|PRIVATE/i.test(name)) return false;
  const rest = name.replace(PUBLIC_PREFIX, '');
  const words = wordsOf(rest);
  const [before, last] = [words.at(-2), words.at(-1)];
  if (isAmong(last, lists.PUBLIC_ENDINGS) || before === 'commit') return true;
  if (last === 'key' && isAmong(before, lists.PUBLIC_KEY_KINDS)) return true;
  if (rest === name || words.some((word) => lists.KEYED_URL_WORDS.has(word))) return false;
  const isForBrowsers = words.some((word) => isAmong(word, lists.BROWSER_SERVICES));
  return !roleOfWords(words) || (isForBrowsers && !/ADMIN|AUTH_TOKEN/.test(name));
}

/** A name whose value is made to ship to browsers, or identifies a commit. */
export const isPublicName = (name: string, hints?: Hints): boolean =>
  !isListed(name, hints?.secretNames) && (isListed(name, hints?.publicNames) || isPublicByItsWords(name));

/** The password of Vault's AppRole. Elsewhere a secret's id is its name. */
const APP_ROLE_SECRET = /^secret_id$|(?:vault|role).*secret.?id$/i;

function roleOfName(name: string): Role | undefined {
  // A shell's PWD is its folder.
  if (name === 'PWD' || isPublicByItsWords(name)) return undefined;
  if (name.includes('.') && lists.FILE_ENDINGS.has(name.slice(name.lastIndexOf('.') + 1))) return undefined;
  const withoutAccents = name.normalize('NFD').replace(/[\u0300-\u036f]/g, '');
  return APP_ROLE_SECRET.test(name) ? 'secret' : roleOfWords(wordsOf(withoutAccents));
}

/** False for `PasswordResetResult` and `x-pw-overlay`, which are about a secret. In `DB_PW_ADMIN`, the last word says whose it is. */
function endsInSecretWord(name: string): boolean {
  if (/^[A-Z\d_]+$/.test(name) || APP_ROLE_SECRET.test(name)) return true;
  const words = wordsOf(name).flatMap(splitGluedWord);
  const last = words.findLastIndex((word) => !lists.NEUTRAL_SUFFIXES.has(word));
  return roleOfWords(words.slice(Math.max(0, last), last + 1)) !== undefined || !roleOfWords(words.slice(0, last));
}

interface NameVerdict {
  readonly role: Role | undefined;
  /** The role where the name stands in any text. There, `PasswordResetResult` is only about a password. */
  readonly roleAsLabel: Role | undefined;
}

/** Source code repeats a few hundred names many times over. */
const REMEMBERED_NAMES = 5000;
const verdicts = new Map<string, NameVerdict>();

function verdictOn(name: string): NameVerdict {
  const known = verdicts.get(name);
  if (known) return known;
  if (verdicts.size >= REMEMBERED_NAMES) verdicts.clear();
  const role = roleOfName(name);
  const verdict = { role, roleAsLabel: role && !endsInSecretWord(name) ? 'some-key' : role } as const;
  verdicts.set(detachedCopy(name), verdict);
  return verdict;
}

/** What kind of secret a name stands for, if any. */
export function roleOf(name: string, hints?: Hints): Role | undefined {
  if (isListed(name, hints?.secretNames)) return 'password';
  return isListed(name, hints?.publicNames) ? undefined : verdictOn(name).role;
}

/** As `roleOf`, for a name in a text that could be anything. It is stricter where the secret's word is not the last. */
export function roleOfLabel(name: string, hints?: Hints): Role | undefined {
  if (isListed(name, hints?.secretNames)) return 'password';
  return isListed(name, hints?.publicNames) ? undefined : verdictOn(name).roleAsLabel;
}

export const isSecretName = (name: string, hints?: Hints): boolean => roleOf(name, hints) !== undefined;

/** In a map of secrets, a key says whose the value is, unless it is a word such as "host" or "algorithm". */
export const mayNameOwner = (key: string): boolean => isSecretName(`secret_${key}`);

/** The name of an account's, a price's or a project's id, which source code holds too. */
export function isIdentifierName(name: string): boolean {
  const words = wordsOf(name);
  const namesAnId = isAmong(words.at(-1), lists.IDENTIFIER_ENDINGS) || words.slice(1).includes('id');
  const namesKey = words.some((word) => lists.NAMED_KEY_WORDS.has(word)) && !words.includes('access');
  const opensDoor = (word: string): boolean => lists.SECRET_ID_WORDS.has(word) && !(namesKey && word === 'key');
  return namesAnId && !words.flatMap(splitGluedWord).some(opensDoor);
}

/** The heading of a list of checksums, such as `SPEC CHECKSUMS:`. A lone `hash` may head a hasher's settings. */
export const namesDigests = (heading: string): boolean =>
  /(?:checksums?|hashes|digests|sha\d+(?:sum)?s)\W{0,8}$/i.test(heading);

export const isAccountNumberName = (name: string): boolean =>
  !/AWS|CDK/i.test(name) && wordsOf(name).some((word) => lists.ACCOUNT_NUMBER_WORDS.has(word));

/** True for a "name" that is really a key, or holds part of one. It must reach no mask, message or log. */
export function looksLikeValue(name: string): boolean {
  // Abbreviations make `B2C_JWT_HS256` odd as a whole, so a name in one letter case is judged word by word.
  const isJudgedWhole = /^[\da-f-]+$/.test(name) || (/[a-z][A-Z\d]/.test(name) && oddness(name) >= VERY_ODD);
  return (isJudgedWhole && looksGenerated(name)) || name.split(/[_.-]/).some(looksGenerated);
}

/** @public The tests run these examples. */
export const NAME_RULES: readonly PredicateRule[] = [
  {
    id: 'password-name',
    reason: 'A word for "password" anywhere in a name, also glued to another word.',
    holdsFor: (name) => roleOf(name) === 'password',
    matches: [
      'DB_PW_PROD',
      'PGPASSWORD',
      'dbpass',
      'storePassword',
      'MOT_DE_PASSE',
      'CONTRASEÑA',
      'DB_PASSWORD_READ_USER',
      'SIM_PIN',
    ],
    ignores: ['CACHE_BYPASS', 'PWD', 'OLDPWD', 'PASSWORD_FILE', 'passwordMinLength', 'hashed_password', 'passport'],
  },
  {
    id: 'secret-name',
    reason: 'A secret, a token or a key, unless the word before it or the last word says otherwise.',
    holdsFor: isSecretName,
    matches: [
      'SECRETKEY',
      'API_KEYS',
      'x-api-key',
      'payKey',
      'SECRET_KEY_BASE',
      'JIRA_PAT',
      '_authToken',
      'NEO4J_AUTH',
      'authString',
    ],
    ignores: [
      'TOKEN_TTL',
      'nextPageToken',
      'PublicKeyToken',
      'lookup_key',
      'secretName',
      'AUTH_DOMAIN',
      'monkey',
      'SUPublicEDKey',
    ],
  },
  {
    id: 'public-name',
    reason: "A bundler's prefix says that a value ships, but does not make a server's key public.",
    holdsFor: isPublicName,
    matches: [
      'VITE_SITE_URL',
      'NEXT_PUBLIC_SUPABASE_ANON_KEY',
      'VITE_FIREBASE_API_KEY',
      'GIT_SHA',
      'STRIPE_PUBLIC_KEY',
    ],
    ignores: ['VITE_GEMINI_API_KEY', 'NEXT_PUBLIC_OPENAI_KEY', 'VITE_ADMIN_PASSWORD', 'NEXT_PUBLIC_RPC_URL', 'API_URL'],
  },
  {
    id: 'identifier-name',
    reason: 'An id opens nothing by itself, and source code must hold it.',
    holdsFor: isIdentifierName,
    matches: [
      'STRIPE_PRO_PRICE_ID',
      'AZURE_TENANT_ID',
      'TWILIO_ACCOUNT_SID',
      'projectId',
      'PRICE_ID_YEARLY',
      'KMS_KEY_ID',
    ],
    ignores: ['VAULT_SECRET_ID', 'SESSION_ID', 'AWS_ACCESS_KEY_ID', 'KMS_ACCESS_KEY_ID', 'ID_TOKEN', 'ANDROID'],
  },
];
