// Which values of a masked source are secret. They are then masked in every output, so a word must not pass for one.
import { memoize } from '../core/text';
import { textInBase64 } from '../detect/base64-text';
import { secretsIn } from '../detect/classify';
import { credential } from '../detect/credential';
import { secretsInText } from '../detect/discover';
import { type Hints, isListed } from '../detect/hints';
import { looksChosen } from '../detect/passwords';
import { looksGenerated } from '../detect/randomness';
import { maskName } from '../detect/safe-names';
import { distinct, type Secret } from '../detect/secret';
import { isPublicName, mayNameOwner, namesDigests } from '../detect/variable-names';
import { isCodeName, mayHoldText } from './catalogue/places';
import type { Role } from './catalogue/source';
import type { Setting } from './formats/setting';
import { factsOfKey, type KeyFacts, namesMadeUpSecret } from './setting-names';
import {
  hexKeysIn,
  isGeneratedKey,
  isOwnPhrase,
  isPassphrase,
  isPlainlyGenerated,
  looksLikePassword,
} from './setting-values';

/** How far the values of a file are believed to be secret. */
export interface Trust extends Pick<Role, 'contents' | 'isShared'> {
  /** True for settings that people write, unlike a program's state, which is full of ids. */
  readonly isHandWritten?: boolean;
  /** True for private settings with few hex values, where one is more likely a key than a hash or an id. */
  readonly mayHoldHexKeys?: boolean;
}

interface NamedSetting extends Setting {
  readonly name: string;
  readonly key: KeyFacts;
}

/** Ciphertext is meant to be committed. SOPS, Sealed Secrets and Pulumi keep it under these keys. */
const CIPHERTEXT_KEYS = ['sops', 'encryptedData', 'secure'];
/** Under an ordinary key, a value is judged only if it has one of these. */
const CREDENTIAL_CLUES = [
  // A label
  /secret|token|pass|pw|key|bearer/,
  // A login in an address
  /:\S+@/,
  // An option of a command
  / -[a-z]/,
  // A token's long run, the end of a UUID, or a prefixed token
  /[a-z\d]{15}|-[\da-f]{12}|[a-z]_[\w-]{20}/,
];
const CREDENTIAL_CLUE = new RegExp(CREDENTIAL_CLUES.map(({ source }) => source).join('|'), 'i');
/** A cloud's name for a thing, such as `vpc-0a1b2c3d4e5f67890`. */
const RESOURCE_ID = /^[a-z]{1,12}-(?:0[\da-f]{16}|[\da-f]{8})$/;
const MCP_SERVERS = /^(?:mcp_?servers|mcp|servers|context_servers)$/i;
/** `user:password`, but no address. */
const LOGIN = /^([\w.@-]+):(?!\/\/)(\S+)$/;
/** `account/user:token`, as one argument. */
const AFTER_ACCOUNT = /^(?!arn:|urn:|sha\d)[\w./@-]{1,100}:([A-Za-z\d]{20,})$/;
const TOKEN_WITH_DIGIT = /^(?=.*\d)[\w+/=.~-]+$/;
const LONG_TOKEN_WITH_DIGIT = /^(?=.*\d)[\w+/=.:~-]{16,}$/;
const LONG_KEY = /^[\w+/=-]{20,}$/;
const SHORTEST_VALUE = 4;
const SHORTEST_SENTENCE = 5;

/** True for a file that is known to hold credentials, and that is neither committed nor another project's. */
export const isPrivate = ({ contents, isShared }: Trust): boolean => contents !== 'unknown' && !isShared;

/** A list of hashes has its files for keys: `src/app`, `main.js` or `logo.png`. */
const isFileName = (name: string): boolean => name.includes('/') || isCodeName(name) || !mayHoldText(name);

function nameOf({ keys }: Setting): string {
  const key = keys.at(-1) ?? '';
  // A saved cookie is a login, even one that is called `sid` or `session_id`.
  if (/^cookies$/i.test(keys.at(-2) ?? '')) return 'cookie';
  if (/passwords$/i.test(keys.at(-2) ?? '') && mayNameOwner(key)) return `${key}_password`;
  // In Consul, `SecretID` is the secret. Elsewhere `SecretId` is a secret's name.
  if (key === 'SecretID') return 'secret_id';
  // `//registry.example.com/:_authToken` gives `_authToken`.
  return key.replace(/^\/\/.*:(?=\D)/, '');
}

function isNeverSecret({ keys, value }: Setting): boolean {
  if (value.length < SHORTEST_VALUE || RESOURCE_ID.test(value)) return true;
  const isDigest = /^[\da-f]+$/.test(value) && namesDigests(keys.at(-2) ?? '');
  return isDigest || keys.some((key) => CIPHERTEXT_KEYS.includes(key));
}

/** Judges the settings of one file. */
class SettingJudge {
  /** A large file repeats the same few keys. */
  readonly #factsOf = memoize((name: string) => factsOfKey(name, this.hints));

  constructor(
    private readonly trust: Trust,
    private readonly hints?: Hints,
  ) {}

  secretsOf(unnamed: Setting): Secret[] {
    const name = nameOf(unnamed);
    if (isListed(name, this.hints?.secretNames)) return secretsIn(name, unnamed.value, 'settings', this.hints);
    if (isNeverSecret(unnamed)) return [];
    const setting = { ...unnamed, name, key: this.#factsOf(name) };
    const place = this.#placeOf(setting);
    if (!place && !setting.key.isSecret && !CREDENTIAL_CLUE.test(setting.value)) return [];
    const encoded = place ? this.#encodedSecrets(setting) : [];
    if (encoded.length > 0) return encoded;
    return [
      ...this.#secretsByPlace(setting, place).filter((secret) => this.#isConvincing(secret, setting)),
      ...(place ? [] : this.#tokensUnderAnyName(setting)),
      ...this.#keysUnderPlainName(setting),
    ];
  }

  /** How strongly the place of a value says that it is secret. Undefined where it says nothing. */
  #placeOf({ keys, key, isSensitive }: NamedSetting): 'sure' | 'likely' | undefined {
    if (key.isHarmless) return undefined;
    const isAmongSecrets = this.trust.contents === 'secrets' && !this.trust.isShared && isSensitive !== false;
    if (isSensitive || isAmongSecrets || (key.isSecretPlace && isPrivate(this.trust))) return 'sure';
    return key.isSecretPlace || this.#factsOf(keys.at(-2) ?? '').holdsSecrets ? 'likely' : undefined;
  }

  #secretsByPlace({ name, key, value }: NamedSetting, place: 'sure' | 'likely' | undefined): Secret[] {
    if (place === 'sure') return this.#secretsInSurePlace(name, value);
    return secretsIn(key.isPublicOrDerived ? '' : name, value, place ? 'file' : 'settings', this.hints);
  }

  /** All of the value counts, unless it is plainly a setting. Of a login, the user's name stays. */
  #secretsInSurePlace(name: string, value: string): Secret[] {
    const looksSecret = (text: string): boolean => looksLikePassword(text) || looksGenerated(text);
    const [, user = '', password = ''] = LOGIN.exec(value) ?? [];
    const ofLogin = looksSecret(password) ? credential(name, password, this.hints) : [];
    if (looksSecret(password) && !looksSecret(user) && !this.#factsOf(name).isPassword) return ofLogin;
    const asPassword = looksLikePassword(value) ? credential(name, value, this.hints) : [];
    return [...secretsIn(name, value, 'file', this.hints), ...asPassword, ...ofLogin];
  }

  /** A base64 value with a secret inside counts in both forms. */
  #encodedSecrets({ name, value }: NamedSetting): Secret[] {
    const text = textInBase64(value);
    if (!text) return [];
    const inside = distinct([...this.#secretsInSurePlace(name, text), ...secretsInText(text, this.hints)]);
    const strong = inside.filter(({ kind }) => kind !== 'weak');
    return strong.length > 0 ? [{ name, value, kind: 'whole' }, ...strong] : [];
  }

  /** The less a file is trusted, the more a value must look like a secret. */
  #isConvincing(secret: Secret, { key, keys, value, isSensitive }: NamedSetting): boolean {
    if (secret.kind === 'weak') return false;
    const isTrusted = isSensitive || isPrivate(this.trust);
    if (isTrusted && secret.value === value && isOwnPhrase(value) && namesMadeUpSecret(keys)) return true;
    if (key.isPassword && !this.trust.isShared && isPassphrase(secret.value)) return true;
    const isWordOfSentence = value.split(' ').length >= SHORTEST_SENTENCE && !TOKEN_WITH_DIGIT.test(secret.value);
    if (isWordOfSentence && !isTrusted) return false;
    // A plain `key` is mostly that of a keyboard or a map.
    if (key.snakeCase === 'key' && !isSensitive && !LONG_TOKEN_WITH_DIGIT.test(secret.value)) return false;
    if (looksGenerated(secret.value) || looksLikePassword(secret.value)) return true;
    // A secret that is only a part of its value was found by its own label, as in a URL or a connection string.
    const isPassword = key.isPassword || secret.value !== value.trim();
    if (isPassword) return isTrusted || looksChosen(secret.value);
    return isTrusted && looksChosen(secret.value) && !/[_.+-]/.test(secret.value);
  }

  /** Where credentials are kept, and in an MCP server's arguments and address, a token often has no telling name. */
  #tokensUnderAnyName({ name, key, keys, value, isSensitive }: NamedSetting): Secret[] {
    if (key.isHarmless || isSensitive === false) return [];
    const { isHandWritten, isShared } = this.trust;
    const mayHoldAny =
      isPrivate(this.trust) || (isHandWritten && !isShared) || keys.some((one) => MCP_SERVERS.test(one));
    if (!mayHoldAny) return [];
    const token = AFTER_ACCOUNT.exec(value)?.[1] ?? value;
    return secretsIn(name, token, 'file', this.hints).filter((secret) => isPlainlyGenerated(secret.value));
  }

  /** In code a `routing_key` is an address, and hex is a hash. In a file that is kept private they are credentials. */
  #keysUnderPlainName({ name, key, value, isSensitive }: NamedSetting): Secret[] {
    if (key.isHarmless || this.trust.isShared) return [];
    const keys = key.isSomeKey && LONG_KEY.test(value) && isGeneratedKey(value) ? [value] : [];
    const mayBeHexKey = this.trust.mayHoldHexKeys && isSensitive !== false && !key.isKnownByHex;
    if (mayBeHexKey && !isFileName(name) && !isPublicName(name, this.hints)) keys.push(...hexKeysIn(value));
    return keys.flatMap((one) => credential(name, one, this.hints));
  }
}

/** Compose reads `$$` as one sign, and Python's INI reader `%%`. */
const withSignsUndoubled = (secret: Secret): Secret[] => [
  secret,
  { ...secret, value: secret.value.replace(/([$%])\1/g, '$1') },
];

/** Two settings with one key are told apart by what holds them, as in `staging.password`. */
export function secretsOfSettings(settings: readonly Setting[], trust: Trust, hints?: Hints): Secret[] {
  const judge = new SettingJudge(trust, hints);
  const firstHolders = new Map<string, string>();
  const secrets = settings.flatMap((setting) =>
    judge
      .secretsOf(setting)
      .flatMap(withSignsUndoubled)
      .map((secret) => {
        const name = maskName(secret.name);
        const holder = setting.keys.at(-2) ?? '';
        if (!firstHolders.has(name)) firstHolders.set(name, holder);
        return { ...secret, name: holder && firstHolders.get(name) !== holder ? `${maskName(holder)}.${name}` : name };
      }),
  );
  return distinct(secrets);
}
