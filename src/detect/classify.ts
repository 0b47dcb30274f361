// Which parts of a named value are secret, where a file or the environment is known to hold it.
import { unique } from '../core/text';
import { textInBase64 } from './base64-text';
import { candidatesIn } from './candidates';
import { credential, decodePercents } from './credential';
import { isCredible } from './credible';
import { type Hints, isListed } from './hints';
import { namesLogin, passphraseOfConnection, passwordOfLogin, passwordsOfLogins } from './logins';
import { ANY_MASK, isHostOrAddress, isMeantToBeSeen, isPath, itemsOfList, REFERENCE } from './look-alikes';
import { isNotation } from './notations';
import { isMarkedName, looksChosen } from './passwords';
import { anyOf } from './patterns';
import { privateKeysIn } from './private-keys';
import { looksGenerated, looksRandom, readsAsWords, SHORTEST_KEY } from './randomness';
import { maskName } from './safe-names';
import { distinct, type Secret } from './secret';
import { settingsInside, valuesByOwner } from './structures';
import { isAccountNumberName, isIdentifierName, isPublicName, roleOf } from './variable-names';

/**
 * In a protected `file`, a random-looking value is secret under any name but a public one or an id's. Among `settings`
 * and in the `environment`, it takes a secret's name, a known shape, or a credential inside the value.
 */
export type ValueSource = 'file' | 'settings' | 'environment';

/** `https://…`, `${HOST}/…` or `$HOST/…`. A password can start like the last, and goes on with other signs. */
const URL = anyOf([/^(?!base64:)[a-z][\w+.:-]*:\/\//, /^\$\{\w+\}[/:?]/, /^\$\w+[/:?][\w/:?&=.@%${}+-]*$/], 'i');
/** The user, and all that follows the host. */
const URL_PARTS = /:\/\/(?:([^/:@]*)(?::.*)?@)?[^/?;]*(.*)/s;
const URL_PARAMETER = /[?&;]([\w-]+)=([^&;]*)/g;
const SECRET_MANAGER_ADDRESS = /^(op|vault):\/\//;
/** `${API_KEY:-value}`, and Spring's `${API_KEY:value}`. */
const FALLBACK = /\$\{(\w+)(?::[-=]|[-=]|:(?![?+]))([^{}]+)\}/g;
/** The second's signs can be part of an item too. A mask's brackets open no list. */
const LIST_SEPARATORS = [/[\s,;'"]+/, anyOf([ANY_MASK, /[\s,|[\]]/])];
/** Nobody keeps a password's file at the top of the disk, and a route such as `/forgot-password` has only words. */
const NEITHER_FILE_NOR_ROUTE = /^\/(?![a-z][A-Za-z_-]*$)[^/.]+$/;
/** `JWTAuthentication`. Any other long run of letters may be a key that reads as words by chance. */
const NAME_OF_CLASS = /^[a-z]*(?:[A-Z]+[a-z]{2,})+[A-Z]*$/;
const ONE_WORD = /^\w+$/;
/** As sites show the seed of one-time codes. */
const KEY_IN_GROUPS = /^[A-Za-z\d]{4}(?:\s[A-Za-z\d]{4}){3,}$/;
const IBAN = /^[A-Z]{2}\d\d(?: ?[A-Z\d]){11,30}$/;
const ACCOUNT_NUMBER = anyOf([IBAN, /^\d(?:[ -]?\d){7,}$/]);
/** Base64 of a JSON document or of a key's armour. */
const ENCODED_DOCUMENT = /^(eyJ|ewo|ew0K|LS0tLS1CRUdJT)[\w+/=-]{60,}$/;

/** Credentials that a label, a place or a shape marks inside the value, under any name. */
function secretsMarkedInside(name: string, value: string, hints?: Hints): Secret[] {
  if (value.length < 8) return [];
  return candidatesIn(value, hints).flatMap((candidate) => {
    // Google gives one shape to a server's keys and to those of maps and Firebase.
    if (candidate.value.startsWith('AIza') && isPublicName(name, hints)) return [];
    const isSurelyCredential =
      candidate.evidence === 'place' || (candidate.evidence === 'syntax' && candidate.role === 'password');
    const isSecret = isSurelyCredential
      ? !isPath(candidate.value) && !isMeantToBeSeen(candidate.value)
      : isCredible(candidate, value);
    if (!isSecret) return [];
    return [candidate.value, decodePercents(candidate.value)].flatMap((reading) => credential(name, reading, hints));
  });
}

const isRandomPiece = (piece: string): boolean =>
  piece.length >= SHORTEST_KEY &&
  (looksRandom(piece) || /^\d+$/.test(piece)) &&
  !isPath(piece) &&
  !isHostOrAddress(piece) &&
  !isMeantToBeSeen(piece);

const secretsAmongPieces = (name: string, pieces: string[], hints?: Hints): Secret[] =>
  pieces.filter(isRandomPiece).flatMap((piece) => credential(name, piece, hints));

/** Webhook paths, signed queries and DSN users. The host is no secret, and helps the agent to debug. */
function secretsInUrl(name: string, url: string, hints?: Hints): Secret[] {
  const [, user = '', rest = url] = URL_PARTS.exec(url) ?? [];
  const parameters = [...rest.matchAll(URL_PARAMETER)].filter(([, key = '']) => roleOf(key, hints));
  const pieces = [user, ...rest.replace(REFERENCE, '/').split(/[/?&;=#]/)].filter((piece) => !/^\d+$/.test(piece));
  return [
    ...secretsAmongPieces(name, pieces, hints),
    ...parameters.flatMap(([, , text = '']) => credential(name, text, hints)),
  ];
}

/** Under a secret's name, these still are settings: a file, a limit, or the name of a cookie such as `connect.sid`. */
function isSetting(name: string, value: string, hints?: Hints): boolean {
  if (isListed(name, hints?.secretNames)) return false;
  const role = roleOf(name, hints);
  if (isPath(value) && !(role === 'password' && NEITHER_FILE_NOR_ROUTE.test(value))) return true;
  if (role === 'password') return /pin$/i.test(name) && !/^\d{4,}$/.test(value);
  const isDottedName = /^[a-z_]+([.:][a-z_]+)+$/i.test(value) && readsAsWords(value);
  return /^\d{1,7}$/.test(value) || (isDottedName && role !== 'secret');
}

function secretsUnderSecretName(name: string, value: string, hints?: Hints): Secret[] {
  const login = namesLogin(name) ? (passwordOfLogin(value) ?? '') : '';
  const items = unique(LIST_SEPARATORS.flatMap((separator) => value.split(separator))).filter(
    (item) => item !== value && item.length >= 8 && !/"|^'|'$/.test(item) && looksChosen(item),
  );
  const secrets = [value, login, ...items].flatMap((text) => credential(name, text, hints));
  // Only a password is a plain word on purpose. Under another name, a word is more often a setting.
  const isWord =
    /^[A-Za-z_-]{1,20}$/.test(value) &&
    (!/^[A-Za-z]{16}/.test(value) || NAME_OF_CLASS.test(value)) &&
    readsAsWords(value) &&
    roleOf(name, hints) !== 'password' &&
    !/secret$/i.test(name);
  return isWord ? secrets.map((secret) => ({ ...secret, kind: 'weak' })) : secrets;
}

/** What is no single random word, and is a secret under any name: a key in groups, or the passwords in a list. */
function secretsByShape(value: string): string[] {
  const joined = value.replace(/\s/g, '');
  if (KEY_IN_GROUPS.test(value) && !IBAN.test(joined) && looksGenerated(joined)) return [value, joined];
  return value.split(/[\s,;:|'"]+/).filter(isMarkedName);
}

function secretsInPlainValue(name: string, value: string, hints?: Hints): Secret[] {
  const isNamedSecret = roleOf(name, hints) !== undefined && !isSetting(name, value, hints);
  const list = itemsOfList(value);
  const inItems = (list ?? valuesByOwner(name, value, hints)).flatMap((item) => secretsIn(name, item, 'file', hints));
  // JSON and connection strings hold several settings, of which only some are secret.
  const settings = settingsInside(value);
  const inSettings = settings.flatMap(({ key, text }) => secretsIn(key, text, 'file', hints));
  const isStructure = list !== undefined || settings.length > 0;
  if (inSettings.length > 0 || (isStructure && !isNamedSecret)) return [...inItems, ...inSettings];

  const pieces = [
    ...secretsAmongPieces(name, value.replace(REFERENCE, ' ').split(/[\s,'"]+/), hints),
    ...[...secretsByShape(value), ...passwordsOfLogins(name, value)].flatMap((one) => credential(name, one, hints)),
  ];
  if (isNamedSecret) return [...inItems, ...secretsUnderSecretName(name, value, hints), ...pieces];
  if (isIdentifierName(name)) return [];
  if (isAccountNumberName(name) && ACCOUNT_NUMBER.test(value)) return credential(name, value, hints);
  return pieces.filter((piece) => !isNotation(name, piece.value));
}

/** The program that uses an encoded service account, key or login prints it decoded. */
function secretsOnceDecoded(name: string, value: string, isSecret: boolean, hints?: Hints): Secret[] {
  if (ENCODED_DOCUMENT.test(value)) return secretsIn(name, Buffer.from(value, 'base64').toString(), 'file', hints);
  const text = isSecret && value.length >= SHORTEST_KEY ? (textInBase64(value) ?? '') : '';
  const password = URL.test(text) ? undefined : passwordOfLogin(text);
  return password && text.includes(':') ? credential(name, password, hints) : secretsIn(name, text, 'file', hints);
}

function secretsByName(name: string, value: string, source: ValueSource, hints?: Hints): Secret[] {
  if (isListed(name, hints?.secretNames) && URL.test(value)) return credential(name, value, hints);
  if (isPublicName(name, hints) || value.includes('-----BEGIN')) return [];
  if (source !== 'file' && !roleOf(name, hints) && !/webhook/i.test(name)) return [];
  if (isMeantToBeSeen(value) && !isListed(name, hints?.secretNames)) return [];
  if (SECRET_MANAGER_ADDRESS.test(value)) return [];
  if (URL.test(value)) return secretsInUrl(name, value, hints);
  const secrets = secretsInPlainValue(name, value, hints);
  return [...secrets, ...secretsOnceDecoded(name, value, secrets.length > 0, hints)];
}

/** Each part of a value is judged by itself: a reference or a public prefix exempts nothing that stands beside it. */
export function secretsIn(name: string, text: string, source: ValueSource, hints?: Hints): Secret[] {
  const value = text.trim();
  if (!value || (isListed(name, hints?.publicNames) && !isListed(name, hints?.secretNames))) return [];
  const fallbacks = [...value.matchAll(FALLBACK)].flatMap(([reference, variable = '', fallback = '']) =>
    secretsIn(reference === value && !roleOf(variable, hints) ? name : variable, fallback, source, hints),
  );
  const byName = secretsByName(name, value, source, hints);
  // The search inside a value is slow at its first use, and has nothing to add where one word is secret as a whole.
  const isSettled = ONE_WORD.test(value) && byName.some((secret) => secret.value === value);
  const inside = isSettled ? [] : secretsMarkedInside(name, value, hints);
  const phrase = credential(name, passphraseOfConnection(value) ?? '', hints);
  const secrets = distinct([...privateKeysIn(value, name), ...fallbacks, ...phrase, ...inside, ...byName]);
  return secrets.map((secret) => ({ ...secret, name: maskName(name) }));
}

export const environmentSecrets = (env: Readonly<Record<string, string | undefined>>, hints?: Hints): Secret[] =>
  Object.entries(env).flatMap(([name, value = '']) => secretsIn(name, value, 'environment', hints));
