// What a value looks like, where no name speaks for it.
import { isLookAlike } from '../detect/look-alikes';
import { isNumberedPhrase, isPlainPhrase, looksChosen, ownWordCount } from '../detect/passwords';
import { looksGenerated } from '../detect/randomness';

const LONG_TOKEN = /^[\w+/=.~-]{20,}$/;
/** 128 bits or more, bare or behind a short prefix such as `0x` or `key-`. A commit has 40 digits. */
const HEX_KEY = /^(?:0x|[a-z]{1,8}[-_])?(?![\da-f]{40}$)[\da-f]{32,128}$/i;
/** `ab-` and then a UUID. A bare one is an id. */
const PREFIXED_UUID = /^[a-z]{1,8}[-_][\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const URL_PATH = /^https?:\/\/[^/\s]+(\/[^\s?#]*)/;
/** A REST path gives an id after the name of a collection, as in `/zones/…`. */
const ID_IN_PATH = /\/(?:[a-z_-]+s|commit|blob|raw|avatar)\/[^/]+/g;
/** One word, with none of the signs of a path, an address or code. */
const PASSWORD_CHARACTERS = /^[^\s/\\:;|{}<>()[\]]{8,100}$/;
/** An e-mail address, a variable, or a range of versions such as `^1.2.0`. */
const ADDRESS_OR_REFERENCE = /@[\w-]+\.\w|^[$~^]/;

/** In Helm's values, `authSecret: basic-auth-ingress` is the name of a Kubernetes Secret. */
const WORDS_OF_CLUSTERS = /\b(?:tls|certs?|creds|credentials|secrets|ingress|webhook|registry|oidc|ldap)\b/g;

const hasBothCases = (value: string): boolean => /[a-z]/.test(value) && /[A-Z]/.test(value);

export const isGeneratedKey = (value: string): boolean => looksGenerated(value) && !isLookAlike(value);

/** Needs no name to be taken for a token: long, with both cases. Hashes and ids are hex, or have one case. */
export const isPlainlyGenerated = (value: string): boolean =>
  LONG_TOKEN.test(value) && hasBothCases(value) && isGeneratedKey(value);

/** The value itself if it is a key in hex, or such parts of a URL's path. */
export function hexKeysIn(value: string): string[] {
  const path = URL_PATH.exec(value)?.[1];
  const pieces = path ? path.replace(ID_IN_PATH, '').split('/') : [value];
  return pieces.filter((piece) => (HEX_KEY.test(piece) || PREFIXED_UUID.test(piece)) && isGeneratedKey(piece));
}

/** With no password's name beside it: `Marseille13` and `changeit2024!`, but not `eu-west-3` or `Standard_D2s_v3`. */
export function looksLikePassword(value: string): boolean {
  if (!PASSWORD_CHARACTERS.test(value) || ADDRESS_OR_REFERENCE.test(value) || !looksChosen(value)) return false;
  return /[!#%&*?@^~$]/.test(value) || (hasBothCases(value) && !/[_.+-]/.test(value));
}

/** `my-shop-velvet-harbor-2024`, or a word of another script with a number. A default has only stock words. */
export const isOwnPhrase = (value: string): boolean =>
  ownWordCount(value.replace(WORDS_OF_CLUSTERS, '')) >= 2 || (/\d/.test(value) && /[^ -~]/.test(value));

/** As dice or a password manager give it. A translation starts with a capital. */
export const isPassphrase = (value: string): boolean =>
  isNumberedPhrase(value) || (value === value.toLowerCase() && [...' ._'].some((sign) => isPlainPhrase(value, sign)));
