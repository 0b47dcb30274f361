// The names in a secret file, with values only where they are plainly no secret.

import { secretsIn } from '../detect/classify';
import { isPlainlyHarmless } from '../detect/harmless';
import type { Hints } from '../detect/hints';
import { isPlaceholder } from '../detect/look-alikes';
import { looksRandom } from '../detect/randomness';
import type { Secret } from '../detect/secret';
import { isPublicName, isSecretName, looksLikeValue } from '../detect/variable-names';
import { activeEntries, type Entry, parseDotenv } from '../sources/formats/dotenv';
import { addressOf, kindOf, passwordOfUrl, spellingWarnings, valueWarnings } from './diagnosis';

export interface ListedKey {
  readonly name: string;
  readonly state: 'set' | 'placeholder' | 'empty' | 'missing';
  readonly value?: string;
  /** In characters, for a value that is not shown. */
  readonly length?: number;
  readonly kind?: string;
  readonly host?: string;
  readonly database?: string;
  /** The file whose entry of this name is used instead, or `the environment`. */
  readonly overriddenBy?: string;
  /** The files whose entries lose to this one. */
  readonly overrides?: readonly string[];
  readonly warnings?: readonly string[];
}

/** A file, or the environment, that is loaded together with the listed file. */
export interface LoadedBeside {
  readonly label: string;
  readonly names: ReadonlySet<string>;
}

export interface Surroundings {
  readonly hints: Hints;
  /** The text of the file's template. */
  readonly template: string;
  /** Those that lose to the file, and those that win over it. The later one wins. */
  readonly below: readonly LoadedBeside[];
  readonly above: readonly LoadedBeside[];
}

/** Names whose values are shown, as they help to debug. They are not plainly harmless: their loss would be felt. */
const DESCRIPTIVE_ENDINGS = [
  ...['APP_NAME', 'SITE_NAME', 'PROJECT_NAME', 'FROM_NAME', 'TITLE', 'THEME', 'CURRENCY', 'FORMAT', 'VERSION'],
  ...['HOST', 'HOSTNAME', 'DOMAIN', 'DATABASE', 'DB', 'DB_NAME', 'DATABASE_NAME', 'SCHEMA', 'BUCKET', 'QUEUE'],
  ...['CONNECTION', 'CHANNEL', 'MAILER', 'STORE', 'DISK', 'CLIENT', 'PROVIDER', 'BACKEND', 'ENGINE', 'ENCRYPTION'],
];
const DESCRIPTIVE_NAME = new RegExp(`(^|_)(${DESCRIPTIVE_ENDINGS.join('|')})$`);
/** Such as `Café Shop` or `db.internal`. */
const PLAIN_WORDS = /^[\p{L}\d][\p{L}\p{M}\d ._-]{0,60}$/u;
/** Each is compared with each other. */
const MOST_KEYS_COMPARED = 20;
const CONVENTIONAL_NAME = /^[A-Z][A-Z\d]*(_[A-Z\d]+)+$/;

function canShow(name: string, value: string, hints: Hints): boolean {
  if (isSecretName(name, hints) || secretsIn(name, value, 'file', hints).length > 0) return false;
  const isDescriptive = DESCRIPTIVE_NAME.test(name) && PLAIN_WORDS.test(value) && !looksRandom(value);
  return isDescriptive || isPublicName(name, hints) || isPlainlyHarmless(name, value, hints);
}

/**
 * A switch, `$OTHER`, a secret manager's reference, an encrypted value or a mask: no secret, and nothing to fill
 * in.
 */
const SETTING_OR_REFERENCE = /^(true|false|yes|no|on|off|none|null)$|^\$|^(op|vault):\/\/|^encrypted:|^\[serein:/i;
/** In `MAIL_DRIVER=fake` and `NODE_ENV=test` the word is meant. */
const MEANT_WORD = /^(test|dummy|fake|mock|example)([-_][a-z]+)*$/i;

/** `https://your-project.example`, `https://<host>` or `https://xxxx.example`. */
const STAND_IN_HOST = /^https?:\/\/(your[-_]|[<[][a-z -]+[>\]]|x{4,}\.)/i;

/** A stand-in such as `your-key-here`, also as a URL's password, or a secret that is still the template's own. */
export function isStandIn(name: string, value: string, inTemplate: string | undefined, hints: Hints): boolean {
  const secrets = secretsIn(name, value, 'file', hints);
  const credential = passwordOfUrl(value) ?? value;
  if (secrets.some(({ kind }) => kind === 'random') || SETTING_OR_REFERENCE.test(credential)) return false;
  if (isSecretName(name, hints) && value === inTemplate) return true;
  if (!isSecretName(name, hints) && MEANT_WORD.test(credential)) return false;
  return secrets.length === 0 && (isPlaceholder(credential) || STAND_IN_HOST.test(value));
}

export function describeValue(name: string, value: string, inTemplate: string | undefined, hints: Hints): ListedKey {
  if (!value) return { name, state: 'empty' };
  if (isStandIn(name, value, inTemplate, hints)) return { name, state: 'placeholder', ...addressOf(value) };
  const warnings = valueWarnings(name, value);
  const details = canShow(name, value, hints) ? { value } : { length: [...value].length, ...addressOf(value) };
  return { name, state: 'set', ...details, kind: kindOf(value)?.label, ...(warnings.length > 0 && { warnings }) };
}

/**
 * Hides the names and hosts that are pieces of a secret. A line of a PEM key can read like `NAME=`, and a token can be
 * a key in JSON.
 */
export function withoutSecretParts(keys: readonly ListedKey[], secrets: readonly Secret[]): ListedKey[] {
  const values = secrets.flatMap(({ value, kind }) => (kind === 'weak' ? [] : [value])).join('\n');
  // A short text stands in some secret by chance, so it counts only as the end of a line of base64.
  const isPart = (text = ''): boolean => text.length >= 3 && values.includes(text.length < 6 ? `${text}=` : text);
  const isValue = (name: string): boolean => looksLikeValue(name) || (!CONVENTIONAL_NAME.test(name) && isPart(name));
  return keys.map((key) => {
    const named = isValue(key.name) ? { ...key, name: '(hidden)' } : key;
    return isPart(key.host) || isPart(key.database) ? { ...named, host: undefined, database: undefined } : named;
  });
}

/** Keys of one service, such as STRIPE_SECRET_KEY and NEXT_PUBLIC_STRIPE_PUBLISHABLE_KEY, only work in one mode. */
function mixesModes({ name, value }: Entry, keysWithMode: readonly Entry[]): boolean {
  const serviceOf = (text: string): string | undefined =>
    text.replace(/^.*PUBLIC_|^VITE_|^REACT_APP_/, '').split('_')[0];
  const mode = kindOf(value)?.mode;
  const isDeliberate = (text: string): boolean => /TEST|LIVE/.test(text);
  const isAtOdds = (other: Entry): boolean =>
    serviceOf(other.name) === serviceOf(name) && !isDeliberate(other.name) && kindOf(other.value)?.mode !== mode;
  return !!mode && !isDeliberate(name) && keysWithMode.some(isAtOdds);
}

export function listEnvKeys(text: string, { hints, template, below, above }: Surroundings): ListedKey[] {
  const [entries, expected] = [activeEntries(text), activeEntries(template)];
  const isDefined = (name: string): boolean =>
    entries.has(name) || [...below, ...above].some(({ names }) => names.has(name));
  const linesOf = new Map<string, number[]>();
  for (const { name, line, commented } of parseDotenv(text)) {
    if (!linesOf.has(name)) linesOf.set(name, []);
    if (!commented) linesOf.get(name)?.push(line);
  }
  const keysWithMode = [...entries.values()]
    .filter(({ value }) => /^[psr]k_/.test(value) && kindOf(value)?.mode)
    .slice(0, MOST_KEYS_COMPARED);

  const listed = [...entries.values()].map((entry): ListedKey => {
    const { name, value } = entry;
    const key = describeValue(name, value, expected.get(name)?.value, hints);
    const lines = linesOf.get(name) ?? [];
    const warnings = [
      ...(key.warnings ?? []),
      ...(key.state === 'set' ? spellingWarnings(entry, text, isDefined) : []),
      ...(lines.length > 1 ? [`is a duplicate: on lines ${lines.slice(-5).join(', ')}, and the last one wins`] : []),
      ...(mixesModes(entry, keysWithMode) ? ['mixes test and live keys with its neighbours'] : []),
    ];
    const overrides = below.filter(({ names }) => names.has(name)).map(({ label }) => label);
    const overriddenBy = above.findLast(({ names }) => names.has(name))?.label;
    return {
      ...key,
      ...(overriddenBy ? { overriddenBy } : overrides.length > 0 && { overrides }),
      ...(warnings.length > 0 && { warnings }),
    };
  });
  const missing = [...expected.keys()].filter((name) => !isDefined(name));
  return [...listed, ...missing.map((name) => ({ name, state: 'missing' as const }))];
}
