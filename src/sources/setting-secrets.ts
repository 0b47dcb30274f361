// Which values of a masked source are secret. They are then masked in every output, so a word must not pass for one.
import { memoize } from '../core/text';
import { credential, distinct, type Secret, secretsIn } from '../detect/classify';
import { secretsInText } from '../detect/discover';
import { type Hints, isListed } from '../detect/hints';
import { isLookAlike } from '../detect/look-alikes';
import { looksChosen } from '../detect/passwords';
import { looksGenerated } from '../detect/randomness';
import { maskName } from '../detect/safe-names';
import { isPublicName, isSecretName, namesDigests, wordsOf } from '../detect/variable-names';
import type { Role } from './catalogue/source';
import type { Setting } from './formats/setting';

export interface Trust extends Pick<Role, 'contents' | 'isShared'> {
  /** True for a format that people write. Programs keep their state, which is full of ids, in JSON. */
  readonly isHandWritten?: boolean;
  /** True for private settings with few hex values, where one is more likely a key than a hash or an id. */
  readonly mayHoldHexKeys?: boolean;
}

const endingIn = (words: string): RegExp => new RegExp(`(?:^|_)(?:${words.split(' ').join('|')})s?$`);

/** A random-looking value under such a key, or just inside it, is a credential: `jwt`, `github-oauth`. */
const SECRET_PLACE = endingIn(
  'secret token auth auth_ident oauth authorization credential cred password bearer jwt cookie access refresh key_data api_key webhook connection_string',
);
/** So is one in a program's `env` or `headers`, whatever its name. */
const HOLDS_SECRETS = endingIn('env environment header');
/** These say who or where, however random they look. */
const IDENTIFIER = endingIn(
  'id uid uuid guid sid name user username account email arn ref reference path file dir host hostname region version tag image context cluster namespace project lineage time at',
);
/** Git's `signingkey` is the id of a public key. */
const PUBLIC_OR_DERIVED =
  /(?:^|_)(?:public|pub|cert|certificate|checksum|sha\d*|hash|digest|fingerprint|thumbprint|etag|integrity|signingkey)(?:_|$)/;
const PASSWORD_NAME = /(?:pass|password|passwd|passphrase|pwd|(?:^|_)pw)$/;
/** Ciphertext is meant to be committed. SOPS, Sealed Secrets and Pulumi keep it under these keys. */
const CIPHERTEXT_KEYS = ['sops', 'encryptedData', 'secure'];
/** Under an ordinary key, a value needs a label inside it, a login, or a token's long run of letters and digits. */
const MAY_HOLD_CREDENTIAL =
  /secret|token|pass|pw|key|bearer|:\S+@| -[a-z]|[A-Za-z\d]{15}|-[\da-f]{12}|[a-z]_[\w-]{20}/i;
/** A cloud's name for a thing, such as `vpc-0a1b2c3d4e5f67890`. */
const RESOURCE_ID = /^[a-z]{1,12}-(?:0[\da-f]{16}|[\da-f]{8})$/;
const ANY_KEY = /(?<!cache|idempotency|build|gpg|publishable|anon|site)_key$/;
const MCP_SERVERS = /^(?:mcp_?servers|mcp|servers|context_servers)$/i;

/** `clientSecret`, `client-secret` and `Client.Secret` give `client_secret`. */
const snakeCase = (name: string): string => wordsOf(name).join('_').toLowerCase();

/** True for a name that says who or where, or that its value is public or derived. */
export const namesNoSecret = (name: string): boolean =>
  IDENTIFIER.test(snakeCase(name)) || PUBLIC_OR_DERIVED.test(snakeCase(name));

/** Needs no name to be taken for a token: long, with both cases. Hashes and ids are hex, or have one case. */
export const isPlainlyGenerated = (value: string): boolean =>
  /^(?=.*[A-Z])(?=.*[a-z])[\w+/=.~-]{20,}$/.test(value) && looksGenerated(value) && !isLookAlike(value);

/** 128 bits or more, bare or behind a short prefix. A commit has 40 digits, and a bare UUID is an id. */
const HEX_KEY =
  /^(?:0x|[a-z]{1,8}[-_])?(?![\da-f]{40}$)[\da-f]{32,128}$|^[a-z]{1,8}[-_][\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
/** Things that go by an id or a hash in hex, though their name does not say so. A `key` has its own rule. */
const KNOWN_BY_HEX =
  /(?:^|_)(?:id|md|commit|rev|revision|release|build|key|cache|zone|tenant|subscription|org|organization|team|workspace|database|client|app|application|machine|device|instance|container|trace|tx|transaction|block|address|signature)$/;
/** A REST path gives an id after the name of a collection, as in `/zones/…`. */
const ID_IN_PATH = /\/(?:[a-z_-]+s|commit|blob|raw|avatar)\/[^/]+/g;

/** Hex keys under a name that says nothing: the value itself, or a part of a URL's path. */
function hexKeysIn(name: string, key: string, value: string, hints?: Hints): Secret[] {
  if (KNOWN_BY_HEX.test(key) || name.includes('/')) return [];
  const path = /^https?:\/\/[^/\s]+(\/[^\s?#]*)/.exec(value)?.[1];
  const pieces = path ? path.replace(ID_IN_PATH, '').split('/') : [value];
  return pieces
    .filter((piece) => HEX_KEY.test(piece) && looksGenerated(piece) && !isLookAlike(piece))
    .flatMap((piece) => credential(name, piece, hints));
}

/** With no password's name beside it: `Marseille13` and `changeit2024!`, but not `eu-west-3` or `Standard_D2s_v3`. */
function looksLikePassword(value: string): boolean {
  if (!/^[^\s/\\:;|{}<>()[\]]{8,100}$/.test(value) || /@[\w-]+\.\w|^[$~^]/.test(value)) return false;
  const hasBothCases = /[a-z]/.test(value) && /[A-Z]/.test(value);
  return looksChosen(value) && (/[!#%&*?@^~$]/.test(value) || (hasBothCases && !/[_.+-]/.test(value)));
}

/** The text in a base64 value, as Kubernetes and Docker store theirs. */
function decodedText(value: string): string | undefined {
  if (!/^[A-Za-z\d+/]{6,}={0,2}$/.test(value) || value.length % 4 !== 0) return undefined;
  const text = Buffer.from(value, 'base64').toString('latin1');
  return /^[\s\x20-\x7e]+$/.test(text) ? text.trim() : undefined;
}

/** A value whose place says that it is secret, unless it is plainly a setting. */
function inSecretPlace(name: string, value: string, hints?: Hints): Secret[] {
  const isTelling = (text: string): boolean => looksLikePassword(text) || looksGenerated(text);
  const [, user = '', password = ''] = /^([\w.@-]+):(?!\/\/)(\S+)$/.exec(value) ?? [];
  if (isTelling(password) && !isTelling(user)) return credential(name, password, hints);
  const chosen = [...(looksLikePassword(value) ? [value] : []), ...(isTelling(password) ? [password] : [])];
  return [...secretsIn(name, value, 'file', hints), ...chosen.flatMap((text) => credential(name, text, hints))];
}

function isConvincing(secret: Secret, { value, isSensitive }: Setting, key: string, trust: Trust): boolean {
  const isTrusted = isSensitive || (trust.contents !== 'unknown' && !trust.isShared);
  // A secret that is only a part of its value was found by its own label, as in a URL or a connection string.
  const isPassword = PASSWORD_NAME.test(key) || secret.value !== value.trim();
  if (secret.kind === 'weak') return false;
  const isWordOfSentence = value.split(' ').length > 4 && !/^(?=.*\d)[\w+/=.~-]+$/.test(secret.value);
  if (isWordOfSentence && !isTrusted) return false;
  if (key === 'key' && !isSensitive && !/^(?=.*\d)[\w+/=.:~-]{16,}$/.test(secret.value)) return false;
  if (looksGenerated(secret.value) || looksLikePassword(secret.value)) return true;
  if (isPassword) return isTrusted || looksChosen(secret.value);
  return isTrusted && looksChosen(secret.value) && !/[_.+-]/.test(secret.value);
}

/** What a key's name says. A large file repeats the same few keys. */
type KeyJudge = (name: string) => {
  key: string;
  isSecretPlace: boolean;
  holdsSecrets: boolean;
  isHarmless: boolean;
  isSecret: boolean;
};

function keyJudge(hints?: Hints): KeyJudge {
  return memoize((name: string) => {
    const key = snakeCase(name);
    return {
      key,
      isSecretPlace: SECRET_PLACE.test(key),
      holdsSecrets: SECRET_PLACE.test(key) || HOLDS_SECRETS.test(key),
      isHarmless: (namesNoSecret(name) && !key.endsWith('secret_id')) || isListed(name, hints?.publicNames),
      isSecret: isSecretName(name, hints),
    };
  });
}

function secretsOfSetting(setting: Setting, trust: Trust, judge: KeyJudge, hints?: Hints): Secret[] {
  const { keys, value, isSensitive } = setting;
  // Where secrets are kept, `SecretID` is the secret, as in Consul. Elsewhere it is a secret's name.
  const name = withoutAddress(keys.at(-1) ?? '').replace(/^SecretID$/, 'secret_id');
  if (isListed(name, hints?.secretNames)) return secretsIn(name, value, 'settings', hints);
  if (value.length < 4 || RESOURCE_ID.test(value) || keys.some((key) => CIPHERTEXT_KEYS.includes(key))) return [];
  if (namesDigests(keys.at(-2) ?? '') && /^[\da-f]+$/.test(value)) return [];
  const { key, isSecretPlace, isHarmless, isSecret } = judge(name);
  const holdsOnlySecrets = trust.contents === 'secrets' && !trust.isShared && isSensitive !== false;
  const isPlaced =
    !isHarmless && (isSensitive || holdsOnlySecrets || isSecretPlace || judge(keys.at(-2) ?? '').holdsSecrets);
  if (!isPlaced && !isSecret && !MAY_HOLD_CREDENTIAL.test(value)) return [];

  const decoded = isPlaced ? decodedText(value) : undefined;
  if (decoded) {
    const inner = distinct([...inSecretPlace(name, decoded, hints), ...secretsInText(decoded, hints)]);
    const strong = inner.filter(({ kind }) => kind !== 'weak');
    if (strong.length > 0) return [{ name, value, kind: 'whole' }, ...strong];
  }
  const isPrivate = !trust.isShared && trust.contents !== 'unknown';
  const isSure = isPlaced && (isSensitive || holdsOnlySecrets || (isSecretPlace && isPrivate));
  const found = isSure
    ? inSecretPlace(name, value, hints)
    : secretsIn(PUBLIC_OR_DERIVED.test(key) ? '' : name, value, isPlaced ? 'file' : 'settings', hints);
  // Where credentials are kept, and in an MCP server's arguments and address, a token often has no telling name.
  const takesAnyToken =
    !isPlaced &&
    !isHarmless &&
    isSensitive !== false &&
    (isPrivate || (trust.isHandWritten && !trust.isShared) || keys.some((one) => MCP_SERVERS.test(one)));
  const tokens = takesAnyToken
    ? secretsIn(name, value, 'file', hints).filter((secret) => isPlainlyGenerated(secret.value))
    : [];
  // In code a `routing_key` is an address. With a generated value, in a file that is kept private, it is a credential.
  const isSomeKey =
    !trust.isShared && !isHarmless && ANY_KEY.test(key) && /^[\w+/=-]{20,}$/.test(value) && looksGenerated(value);
  const anyKey = isSomeKey && !isLookAlike(value) ? credential(name, value, hints) : [];
  const takesHex = trust.mayHoldHexKeys && !isHarmless && isSensitive !== false && !isPublicName(name, hints);
  const hexKeys = takesHex ? hexKeysIn(name, key, value, hints) : [];
  return [...found.filter((secret) => isConvincing(secret, setting, key, trust)), ...tokens, ...anyKey, ...hexKeys];
}

/** `//registry.example.com/:_authToken` gives `_authToken`. */
const withoutAddress = (key: string): string => key.replace(/^\/\/.*:(?=\D)/, '');

/** Two settings with one key are told apart by what holds them, as in `staging.password`. */
export function secretsOfSettings(settings: readonly Setting[], trust: Trust, hints?: Hints): Secret[] {
  const holders = new Map<string, string>();
  const judge = keyJudge(hints);
  return distinct(
    settings.flatMap((setting) =>
      secretsOfSetting(setting, trust, judge, hints).map((secret) => {
        const [name, holder] = [maskName(secret.name), setting.keys.at(-2) ?? ''];
        if (!holders.has(name)) holders.set(name, holder);
        return { ...secret, name: holder && holders.get(name) !== holder ? `${maskName(holder)}.${name}` : name };
      }),
    ),
  );
}
