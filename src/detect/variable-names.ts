// What a variable's name says about its value.
import { type Hints, isListed } from './hints';
import { looksRandom } from './randomness';

const PUBLIC_PREFIX = /^((NEXT|NUXT|EXPO)_PUBLIC|PUBLIC|VITE|REACT_APP|VUE_APP|GATSBY|STORYBOOK)_/;
const PUBLIC_ENDING =
  /(^|_)(SHA\d*|COMMIT(_HASH|_ID)?|REVISION|DIGEST|CHECKSUM|VERSION|(PUBLIC|PUBLISHABLE|ANON)_KEY)$/;
const SECRET_WORD = new RegExp(
  [
    String.raw`(SECRETS?|PASS(WORD|WD|WORT|PHRASE|CODE)|TOKEN|APIKEY|CREDENTIALS?|MNEMONIC)(_|\d*$)`,
    String.raw`(^|_)(PASS|PASSE|MDP|SENHA|CONTRASENA|PSK|CREDS|SALT|PEPPER|DSN)(_|\d*$)`,
    String.raw`^KEY$|_KEY(_|\d*$)|_(PW|PAT|AUTH)$|(SEED|RECOVERY)_PHRASE$|ERLANG_COOKIE$`,
    '(?<!BY|COM|SUR|OVER|MULTI)PASS$|.(?<!OLD)PWD$',
  ].join('|'),
);
/** TOKEN_TTL and PASSWORD_FILE describe a secret; they do not hold one. */
const DESCRIBES =
  /(?<!PASSWORD.*)_USER$|_(ID|NAME|USERNAME|HASHER|FIELD|PARAM|SCOPES?|(?<!ERLANG_)COOKIE|FILE|PATH|DIR|URL|URI|ENDPOINT|HOST|PORT|TYPE|HEADER|PREFIX|LENGTH|SIZE|LIMIT|COUNT|ROUNDS|TTL|TIMEOUT|LIFETIME|EXPIRY|EXPIRES|EXPIRATION|IN|AT|SECONDS|MINUTES|HOURS|DAYS|ENABLED|REQUIRED|ALGORITHM|MODE|PROVIDER|REGION|ISSUER|AUDIENCE|ARN|HELPER|STORE)$|(^|_)(CACHE|SORT|PARTITION|FOREIGN|IDEMPOTENCY|ROUTING|STORAGE_ITEM|(LOCAL|SESSION|TOKEN|AUTH)_STORAGE|OBJECT|GPG)_KEY$|^GIT_CONFIG_KEY/;

const shouted = (name: string): string =>
  name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/[.-]/g, '_')
    .toUpperCase();

/** A name whose value ships to browsers, or identifies a commit, unless it says that it is secret. */
export const isPublicName = (name: string, hints?: Hints): boolean =>
  !isListed(name, hints?.secretNames) &&
  (isListed(name, hints?.publicNames) ||
    ((PUBLIC_PREFIX.test(name) || PUBLIC_ENDING.test(shouted(name))) && !/SECRET|PASSWORD/i.test(name)));

/** True for a "name" that is really a key, or holds part of one. It must reach no mask, message or log. */
export const looksLikeValue = (name: string): boolean => name.split(/[_.-]/).some(looksRandom);

export function isSecretName(name: string, hints?: Hints): boolean {
  if (isListed(name, hints?.secretNames)) return true;
  const upper = shouted(name);
  return SECRET_WORD.test(upper) && !DESCRIBES.test(upper) && !isPublicName(name, hints);
}
