// What the name of a setting says about its value.
import { type Hints, isListed } from '../detect/hints';
import { isSecretName, wordsOf } from '../detect/variable-names';

export interface KeyFacts {
  /** `clientSecret`, `client-secret` and `Client.Secret` give `client_secret`. */
  readonly snakeCase: string;
  /** True where the name alone would have a value masked in any text. */
  readonly isSecret: boolean;
  /** True where a random-looking value is a credential, as under `jwt` and `github-oauth`. */
  readonly isSecretPlace: boolean;
  /** True where the same goes for the values just inside it, as in a program's `env` or `headers`. */
  readonly holdsSecrets: boolean;
  readonly isPassword: boolean;
  /** True for `routing_key`, but not for a key that is known to be public or made up by a program. */
  readonly isSomeKey: boolean;
  readonly isPublicOrDerived: boolean;
  /** True for a name that says who or where, for a public or derived value, and for one that the user calls public. */
  readonly isHarmless: boolean;
  /** True for things that go by an id or a hash in hex, though their name does not say so. */
  readonly isKnownByHex: boolean;
}

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;
const endingIn = (words: string): RegExp => new RegExp(`(?:^|_)${anyOf(words)}s?$`);
const holding = (words: string): RegExp => new RegExp(`(?:^|_)${anyOf(words)}(?:_|$)`);

const SECRET_PLACE = endingIn(`secret token auth auth_ident oauth authorization credential cred password bearer jwt
  pwd cookie setcookie access refresh key_data api_key webhook connection_string`);
const HOLDS_SECRETS = endingIn('env environment header');
const IDENTIFIER = endingIn(`id uid uuid guid sid name user username account email arn ref reference path file dir host
  hostname region version tag image context cluster namespace project lineage commit time at`);
/** Git's `signingkey` is the id of a public key. */
const PUBLIC_OR_DERIVED = holding(String.raw`public pub cert certificate checksum sha\d* hash digest fingerprint
  thumbprint etag integrity signingkey`);
const KNOWN_BY_HEX = endingIn(`id md page rev revision release build key cache zone tenant subscription org
  organization team workspace database client app application machine device instance container trace tx transaction
  block address signature`);
const PASSWORD = /(?:pass|password|passwd|passphrase|pwd|(?:^|_)pw)$/;
const SOME_KEY = /(?<!cache|idempotency|build|gpg|publishable|anon|site)_key$/;

/** People make these up, often as a phrase. Under other names, such as `existingSecret`, a phrase is a secret's name. */
const MADE_UP_SECRET = endingIn(String.raw`jwt\w*_(?:secret|key) (?:secret|signing|encryption)_key(?:_base)? salt pepper
  (?:session|cookie|signing|auth|nextauth|app|hmac|webhook|client|api|token)_secret`);

const toSnakeCase = (name: string): string => wordsOf(name).join('_').toLowerCase();

/** True for a name that says who or where, or that its value is public or derived. */
export function namesNoSecret(name: string): boolean {
  const snakeCase = toSnakeCase(name);
  return IDENTIFIER.test(snakeCase) || PUBLIC_OR_DERIVED.test(snakeCase);
}

/** The last two keys count, as in `Jwt` and `Key`. */
export const namesMadeUpSecret = (keys: readonly string[]): boolean =>
  MADE_UP_SECRET.test(toSnakeCase(keys.slice(-2).join('_')));

export function factsOfKey(name: string, hints?: Hints): KeyFacts {
  const snakeCase = toSnakeCase(name);
  const isSecretPlace = SECRET_PLACE.test(snakeCase);
  // Vault's `secret_id` is the secret itself.
  const isHarmless = (namesNoSecret(name) && !snakeCase.endsWith('secret_id')) || isListed(name, hints?.publicNames);
  return {
    snakeCase,
    isSecret: isSecretName(name, hints),
    isSecretPlace,
    holdsSecrets: isSecretPlace || HOLDS_SECRETS.test(snakeCase),
    isPassword: PASSWORD.test(snakeCase),
    isSomeKey: SOME_KEY.test(snakeCase),
    isPublicOrDerived: PUBLIC_OR_DERIVED.test(snakeCase),
    isHarmless,
    isKnownByHex: KNOWN_BY_HEX.test(snakeCase),
  };
}
