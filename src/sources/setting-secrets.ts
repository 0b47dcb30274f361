// Which values of a masked source are secret. They are then masked in every output, so a word must not pass for one.
import { remembered } from '../core/text';
import { credential, distinct, type Secret, secretsIn } from '../detect/classify';
import { secretsInText } from '../detect/discover';
import { type Hints, isListed } from '../detect/hints';
import { looksChosen } from '../detect/passwords';
import { looksGenerated } from '../detect/randomness';
import { maskName } from '../detect/safe-names';
import { isSecretName, wordsOf } from '../detect/variable-names';
import { baseName, parentOf } from '../platform/paths';
import type { Role } from './catalogue/source';
import { candidateSettings, formatOf } from './formats/entries';
import type { Setting } from './formats/setting';

type Trust = Pick<Role, 'contents' | 'isShared'>;

const endingIn = (words: string): RegExp => new RegExp(`(?:^|_)(?:${words.split(' ').join('|')})s?$`);

/** A random-looking value under such a key, or just inside it, is a credential: `jwt`, `github-oauth`, `headers`. */
const SECRET_PLACE = endingIn(
  'secret token auth oauth authorization credential cred password bearer jwt cookie access refresh key_data api_key webhook env environment header connection_string',
);
/** These say who or where, however random they look. */
const IDENTIFIER = endingIn(
  'id uid uuid guid sid name user username account email arn ref reference path file dir host hostname region version tag image context cluster namespace project lineage time at',
);
const PUBLIC_OR_DERIVED =
  /(?:^|_)(?:public|pub|cert|certificate|checksum|sha\d*|hash|digest|fingerprint|thumbprint|etag|integrity)(?:_|$)/;
const PASSWORD_NAME = /(?:pass|password|passwd|passphrase|pwd|(?:^|_)pw)$/;
/** Ciphertext is meant to be committed. SOPS, Sealed Secrets and Pulumi keep it under these keys. */
const CIPHERTEXT_KEYS = ['sops', 'encryptedData', 'secure'];
/** Without one of these, a file has no label worth parsing it for. */
const MENTIONS_SECRET =
  /secret|token|pass|pw|key|auth|cred|bearer|jwt|cookie|salt|dsn|sensitive|access|env|hook|_pat\b/i;
/** Under an ordinary key, a value needs a label inside it, a login, or a token's long run of letters and digits. */
const MAY_HOLD_CREDENTIAL = /secret|token|pass|pw|key|bearer|:\S+@| -[a-z]|[A-Za-z\d]{15}|[a-z]_[\w-]{20}/i;
/** The search by label is slower than a parser. A larger file that parses does without it. */
const LARGEST_TEXT_SEARCH = 24 * 1024;

/** `clientSecret`, `client-secret` and `Client.Secret` give `client_secret`. */
const snakeCase = (name: string): string => wordsOf(name).join('_').toLowerCase();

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
  const isWordOfSentence = value.split(' ').length > 4 && !/^[\w+/=.~-]+$/.test(secret.value);
  if (isWordOfSentence && !isTrusted) return false;
  if (key === 'key' && !isSensitive && !/^(?=.*\d)[\w+/=.:~-]{16,}$/.test(secret.value)) return false;
  if (looksGenerated(secret.value) || looksLikePassword(secret.value)) return true;
  if (isPassword) return isTrusted || looksChosen(secret.value);
  return isTrusted && looksChosen(secret.value) && !/[_.+-]/.test(secret.value);
}

/** What a key's name says. A large file repeats the same few keys. */
type KeyJudge = (name: string) => { key: string; isSecretPlace: boolean; isHarmless: boolean; isSecret: boolean };

function keyJudge(hints?: Hints): KeyJudge {
  return remembered((name: string) => {
    const key = snakeCase(name);
    return {
      key,
      isSecretPlace: SECRET_PLACE.test(key),
      isHarmless: IDENTIFIER.test(key) || PUBLIC_OR_DERIVED.test(key) || isListed(name, hints?.publicNames),
      isSecret: isSecretName(name, hints),
    };
  });
}

function secretsOfSetting(setting: Setting, trust: Trust, judge: KeyJudge, hints?: Hints): Secret[] {
  const { keys, value, isSensitive } = setting;
  const name = withoutAddress(keys.at(-1) ?? '');
  if (isListed(name, hints?.secretNames)) return secretsIn(name, value, 'settings', hints);
  if (value.length < 4 || keys.some((key) => CIPHERTEXT_KEYS.includes(key))) return [];
  const { key, isSecretPlace, isHarmless, isSecret } = judge(name);
  const holdsOnlySecrets = trust.contents === 'secrets' && !trust.isShared && isSensitive !== false;
  const isPlaced =
    !isHarmless && (isSensitive || holdsOnlySecrets || isSecretPlace || judge(keys.at(-2) ?? '').isSecretPlace);
  if (!isPlaced && !isSecret && !MAY_HOLD_CREDENTIAL.test(value)) return [];

  const decoded = isPlaced ? decodedText(value) : undefined;
  if (decoded) {
    const inner = distinct([...inSecretPlace(name, decoded, hints), ...secretsInText(decoded, hints)]);
    const strong = inner.filter(({ kind }) => kind !== 'weak');
    if (strong.length > 0) return [{ name, value, kind: 'whole' }, ...strong];
  }
  const found =
    isPlaced && (isSensitive || holdsOnlySecrets)
      ? inSecretPlace(name, value, hints)
      : secretsIn(PUBLIC_OR_DERIVED.test(key) ? '' : name, value, isPlaced ? 'file' : 'settings', hints);
  return found.filter((secret) => isConvincing(secret, setting, key, trust));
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

/** Files that are nothing but a token, such as `.vault-token` or `secrets/db_password.txt`. */
function bareSecrets(path: string, text: string, trust: Trust, hints?: Hints): Secret[] {
  const lines = text.split(/\r?\n/).filter((line) => line.trim() && !line.startsWith('#'));
  const stem = baseName(path).replace(/^\.|\.txt$/g, '');
  const [name, key] = [maskName(stem), snakeCase(stem)];
  const isNamedSecret = [key, snakeCase(baseName(parentOf(path)))].some(
    (one) => PASSWORD_NAME.test(one) || /(?:secret|token|key|credential)s?$/.test(one),
  );
  const isSure = trust.contents === 'secrets' || isNamedSecret;
  if (text.includes('-----BEGIN') || IDENTIFIER.test(key) || PUBLIC_OR_DERIVED.test(key)) return [];
  if (lines.length > (trust.contents === 'secrets' ? 100 : 1) || text.startsWith('#!')) return [];
  const words = lines
    .map((line) => line.trim())
    .filter((line) => !/^[\w.-]+ *(?:=(?!=?$)|: |:$)|^[[{<"]|^ssh-/.test(line));
  // A bare hash or id is what tools leave behind to remember a state.
  if (!isSure)
    return words
      .filter((word) => /^(?=.*[g-zG-Z])[\w+/=-]{20,}$/.test(word) && looksGenerated(word))
      .flatMap((word) => credential(name, word, hints));
  const isAlone = lines.length === 1 && trust.contents === 'secrets' && !trust.isShared;
  return words
    .flatMap((word) => [...inSecretPlace(name, word, hints), ...(isAlone ? credential(name, word, hints) : [])])
    .filter(({ kind }) => kind !== 'weak');
}

/** A default that one file gives away would be masked in every project's settings. */
const labelledSecrets = (text: string, hints?: Hints): Secret[] =>
  secretsInText(text, hints).filter(({ kind }) => kind !== 'weak');

/** Every secret in the text of a masked file. */
export function maskedFileSecrets(path: string, text: string, trust: Trust, hints?: Hints): Secret[] {
  if (trust.contents === 'text') return labelledSecrets(text, hints);
  const format = formatOf(path, text);
  const isWorthParsing =
    trust.contents === 'secrets' || format === 'pgpass' || MENTIONS_SECRET.test(text) || !!hints?.secretNames?.length;
  const settings = isWorthParsing ? candidateSettings(format, text) : [];
  return distinct([
    ...secretsOfSettings(settings, trust, hints),
    ...(format === 'text' ? bareSecrets(path, text, trust, hints) : []),
    // Comments, commands and tokens under no label.
    ...(format === 'json' && text.length > LARGEST_TEXT_SEARCH && settings.length > 0
      ? []
      : labelledSecrets(text, hints)),
  ]);
}
