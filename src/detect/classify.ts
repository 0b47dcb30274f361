// Which parts of a variable's value are secret.
import { type Hints, isFromTemplate, isProjectWord } from './hints';
import { innerCredentials } from './inner-credentials';
import { KNOWN_TOKEN } from './providers';
import { looksRandom, oddness } from './randomness';
import { isPublicName, isSecretName } from './variable-names';

export interface Secret {
  readonly name: string;
  readonly value: string;
  /** `random`: any fragment gives it away. `whole`: only all of it. `weak`: a common word, secret only as a credential. */
  readonly kind: 'random' | 'whole' | 'weak';
}

/**
 * In a protected `file`, a random-looking value is secret under any name but a public one. Among `settings` and in the
 * `environment`, it takes a secret's name, a known shape, or a credential inside the value.
 */
export type ValueSource = 'file' | 'settings' | 'environment';

/** The name in the mask of a value that stands under no variable. */
export const UNNAMED = 'secret';

export const PRIVATE_KEY = /-----BEGIN [A-Z\d ]*PRIVATE KEY[A-Z ]*-----(.*?)(?:-----END|$)/gs;
const URL_PASSWORD = /:\/\/[^\s:/@'"]{0,200}:([^\s'"]{1,500})@(?=[\w[$/{])/g;

const PLACEHOLDER =
  /^(change[-_ ]?(me|this|it).*|(your|replace|insert|enter)[-_ ].*|(test|dummy|fake|mock)([-_][a-z]+){0,3}|.*[-_ ]here|todo|tbd|placeholder|example|dummy|redacted|password|passwd|pass|secret|none|null|undefined|true|false|yes|no|on|off)$/i;
const STAND_IN =
  /^(<.*>|\[.*\]|\{\{.*\}\}|%\w+%|\$\{.*\}|\$\(.*\)|\$[A-Z_][A-Z_\d]*|(op|vault):\/\/.*|encrypted:.*)$|EXAMPLE|x{6}|X{6}|\*{3}|\.{3}$|\[serein:/s;
const PATH =
  /^(~|\.{1,2}|[A-Z]:|\$\{?\w+\}?)?[\\/][\w .@~-]+([\\/][\w .@~-]*)*$|^[\w./-]+\.(pem|key|json|p8|p12|crt|txt|ya?ml)$/;
const HOST_OR_ADDRESS = /^([\w.+-]+@)?([a-z\d-]+\.)+[a-z]{2,12}(:\d+)?$/;
const COMMON_WORDS = /^[A-Za-z][a-z]{0,13}([-_][a-z]{1,12})?\d{0,3}$/;
const INNER_PAIR =
  /"([\w.-]+)"\s*:\s*"((?:\\.|[^"\\])*)"|(?:^|[;, ])([A-Za-z][\w ]{0,30})=((?:(?!,[A-Za-z]\w*=)[^;\s]){2,})/g;

export const isPlaceholder = (value: string): boolean =>
  STAND_IN.test(value) || (!looksRandom(value) && PLACEHOLDER.test(value));

// Base64 can start with a slash too.
const isPath = (value: string): boolean => PATH.test(value) && (value.includes('.') || oddness(value) < 0.4);

/** A text that is known to serve as a credential. */
export function credential(name: string, value: string, hints?: Hints): Secret[] {
  if (!value || isPlaceholder(value)) return [];
  if (looksRandom(value) || /^\d{16,}$/.test(value)) return [{ name, value, kind: 'random' }];
  // A default is often the name of the service, as in RABBITMQ_DEFAULT_PASS=rabbitmq.
  const wordy = COMMON_WORDS.test(value) && (oddness(value) < 0.35 || name.toLowerCase().includes(value));
  const short = value.length < 6 || (value.length < 8 && oddness(value) < 0.4);
  return [
    {
      name,
      value,
      kind: wordy || short || isProjectWord(value, hints) || isFromTemplate(value, hints) ? 'weak' : 'whole',
    },
  ];
}

function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

const groups = (text: string, pattern: RegExp): string[] =>
  text.search(pattern) < 0 ? [] : Array.from(text.matchAll(pattern), (match) => match[1] ?? match[0]);

/** The body of a private key, and its last line, which can be shorter than a fragment. */
export function keySecrets(name: string, block: string): Secret[] {
  const lines = block
    .replace(/^[\w-]+: .*$/gm, '')
    .split(/\\+[nr]|[^A-Za-z\d+/=]/)
    .filter(Boolean);
  const [body, last = ''] = [lines.join(''), lines.at(-1)];
  if (!looksRandom(body)) return [];
  return [
    { name, value: body, kind: 'random' },
    ...(last.length >= 6 && last.length < 12 ? [{ name, value: last, kind: 'whole' } as const] : []),
  ];
}

/** Secrets that their shape gives away, under any name. */
function byShape(name: string, value: string): Secret[] {
  const passwords = groups(value, URL_PASSWORD).flatMap((text) => text.split(/@[\w.:-]+[,;/].*?:\/\/[^:/@]*:/));
  const found = [
    ...groups(value, KNOWN_TOKEN),
    ...passwords.flatMap((password) => [password, percentDecoded(password)]),
  ];
  return [
    ...groups(value, PRIVATE_KEY).flatMap((block) => keySecrets(name, block)),
    ...found.flatMap((text) => credential(name, text)),
  ];
}

const randomPieces = (name: string, pieces: string[]): Secret[] =>
  pieces
    .filter((piece) => piece.length >= 16 && looksRandom(piece) && !isPath(piece) && !HOST_OR_ADDRESS.test(piece))
    .flatMap((piece) => credential(name, piece));

/** Webhook paths, signed queries and DSN users. The host is no secret, and helps the agent to debug. */
function inUrl(name: string, url: string): Secret[] {
  const [, user = '', rest = ''] = /:\/\/(?:([^/:@]*)(?::.*)?@)?[^/?;]*(.*)/s.exec(url) ?? [];
  const parameters = [...rest.matchAll(/[?&;]([\w-]+)=([^&;]*)/g)];
  return [
    ...randomPieces(name, [user, ...rest.split(/[/?&;=#]/)]),
    ...parameters.flatMap(([, key = '', text = '']) => (isSecretName(key) ? credential(name, text) : [])),
  ];
}

/** JSON and connection strings hold several settings, of which only some are secret. */
function inStructure(name: string, value: string): Secret[] | undefined {
  const pairs = /["=]./.test(value) ? [...value.matchAll(INNER_PAIR)] : [];
  if (pairs.length < (value.startsWith('{') ? 1 : 2)) return undefined;
  return pairs
    .flatMap((pair) => secretsIn(`_${pair[1] ?? pair[3]}`, pair[2] ?? pair[4] ?? '', 'file'))
    .map((secret) => ({ ...secret, name }));
}

/** A service account or a key, kept in base64 to fit on one line. The program that uses it prints it decoded. */
function inBase64(name: string, value: string): Secret[] {
  const isDocument = /^(eyJ|ewo|ew0K|LS0tLS1CRUdJT)[\w+/=-]{60,}$/.test(value);
  return isDocument ? secretsIn(name, Buffer.from(value, 'base64').toString(), 'file') : [];
}

function inPlainValue(name: string, value: string, hints?: Hints): Secret[] {
  const isPin = /(^|_)PIN$/i.test(name) && /^\d{4,}$/.test(value);
  const named = isPin || isSecretName(name, hints);
  const inner = inStructure(name, value);
  if (inner && (inner.length > 0 || !named)) return inner;
  const isSetting = isPath(value) || (/^\d{1,7}$/.test(value) && !isPin && !/PASS|PWD/i.test(name));
  const pieces = value.split(/[\s,'"]+/);
  if (!named || isSetting) return randomPieces(name, pieces);
  return [...credential(name, value, hints), ...(pieces.length > 1 ? randomPieces(name, pieces) : [])];
}

function byName(name: string, value: string, source: ValueSource, hints?: Hints): Secret[] {
  if (isPublicName(name, hints) || (source !== 'file' && !isSecretName(name, hints)) || value.includes('-----BEGIN'))
    return [];
  if (/^[a-z][\w+.:-]*:\/\//i.test(value)) return inUrl(name, value);
  const inner = isPath(value) ? [] : innerCredentials(name, value).flatMap((text) => credential(name, text));
  return [...inPlainValue(name, value, hints), ...inner, ...inBase64(name, value)];
}

/** In a protected file a random-looking value is secret under any name but a public one. */
export function secretsIn(name: string, text: string, source: ValueSource, hints?: Hints): Secret[] {
  const value = text.trim();
  if (!value) return [];
  // A real default can stand inside a reference: ${API_KEY:-value}.
  const fallback = /^\$\{\w+:?[-=](.+)\}$/.exec(value)?.[1];
  if (fallback) return secretsIn(name, fallback, source, hints);
  const isReference = /^(\$[({]|op:\/\/|encrypted:)/.test(value);
  return distinct([...byShape(name, value), ...(isReference ? [] : byName(name, value, source, hints))]);
}

/** The first secret of each value. */
export function distinct(secrets: Secret[]): Secret[] {
  const seen = new Set<string>();
  return secrets.filter(({ value }) => !seen.has(value) && seen.add(value));
}

export const environmentSecrets = (env: Readonly<Record<string, string | undefined>>, hints?: Hints): Secret[] =>
  Object.entries(env).flatMap(([name, value = '']) => secretsIn(name, value, 'environment', hints));
