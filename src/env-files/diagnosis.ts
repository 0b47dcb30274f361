// What can be said about a value without showing any of it.
import { asText, dig, parseOrUndefined } from '../core/json';
import { providerOf } from '../detect/providers';
import { looksRandom } from '../detect/randomness';
import { hasPublicPrefix, isSecretName } from '../detect/variable-names';
import type { Entry } from '../sources/formats/dotenv';

export interface KeyKind {
  readonly label: string;
  readonly isPublishable?: boolean;
  readonly mode?: 'test' | 'live';
}

/** Prefixes that several providers share, Stripe and Clerk among them. The labels are fixed texts. */
const KINDS: [start: RegExp, KeyKind][] = [
  [/^pk_test_/, { label: 'test publishable key', isPublishable: true, mode: 'test' }],
  [/^pk_live_/, { label: 'live publishable key', isPublishable: true, mode: 'live' }],
  [/^sk_test_/, { label: 'test secret key', mode: 'test' }],
  [/^sk_live_/, { label: 'live secret key', mode: 'live' }],
  [/^rk_test_/, { label: 'test restricted key', mode: 'test' }],
  [/^rk_live_/, { label: 'live restricted key', mode: 'live' }],
  [/^whsec_/, { label: 'webhook signing secret' }],
  [/^sb_publishable_/, { label: 'Supabase publishable key', isPublishable: true }],
  [/^sb_secret_/, { label: 'Supabase secret key' }],
  [/^-----BEGIN [A-Z ]*PRIVATE KEY/, { label: 'private key' }],
  [/^-----BEGIN [A-Z ]*PUBLIC KEY/, { label: 'public key', isPublishable: true }],
];

/** The group is the payload. */
const JWT = /^eyJ[\w-]+\.([\w-]+)\.[\w-]+$/;

function claimsOf(value: string): unknown {
  const payload = JWT.exec(value)?.[1];
  return payload && parseOrUndefined(Buffer.from(payload, 'base64url').toString());
}

const SPACES_AND_QUOTES_AROUND = /^[\s'"‘“]+|[\s'"’”]+$/g;

export function kindOf(value: string): KeyKind | undefined {
  const bare = value.replace(SPACES_AND_QUOTES_AROUND, '');
  const known = KINDS.find(([start]) => start.test(bare))?.[1];
  if (known) return known;
  const role = asText(dig(claimsOf(bare), 'role'));
  if (role === 'anon') return { label: 'publishable JWT, role anon', isPublishable: true };
  if (role === 'service_role') return { label: 'secret JWT, service role' };
  if (JWT.test(bare)) return { label: 'JWT' };
  const provider = providerOf(bare);
  return provider && { label: `${provider.name} key` };
}

/**
 * A URL that can be read in one way only, such as `jdbc:postgresql://shop:word@db:5432/shop?ssl=true`. Node's `URL`
 * would guess at one with a second `@`, or with a `/` in its password.
 */
const URL_PARTS = new RegExp(
  [
    /^(?<scheme>[a-z][\w+:-]*):\/\//,
    /(?:(?<login>[^@/?#\s]*)@)?/,
    /(?<host>(?:[\w.-]+|\[[\da-f:]+\])(?::\d{1,5})?)/,
    /(?:\/(?<path>[^?;#@]*))?/,
    /(?:[?;#][^@]*)?$/,
  ]
    .map(({ source }) => source)
    .join(''),
  'i',
);
const DATABASE_SCHEME = /postgres|mysql|mariadb|mongodb|redis|sqlserver|mssql|clickhouse|cockroach/i;

export interface Address {
  readonly host?: string;
  readonly database?: string;
}

/** Empty for a URL that can be read in two ways, since its "host" could then be a piece of the password. */
export function addressOf(value: string): Address {
  const { scheme = '', login = '', host, path = '' } = URL_PARTS.exec(value.trim())?.groups ?? {};
  const password = login.split(':').slice(1).join(':');
  const isPlain = (part: string): boolean =>
    !part.split(/[.:]/).some((piece) => looksRandom(piece) || (piece === password && piece !== ''));
  const hasDatabase = DATABASE_SCHEME.test(scheme) && /^[\w-]{1,63}$/.test(path);
  return {
    host: host && isPlain(host) ? host : undefined,
    database: hasDatabase && isPlain(path) ? path : undefined,
  };
}

/** All up to the last `@`, so also a password that should have been percent-encoded. */
export const passwordOfUrl = (value: string): string | undefined => /^[\w+:-]+:\/\/[^:/@]*:(.+)@/.exec(value)?.[1];

type Check = [warning: string, applies: (value: string, name: string) => boolean];

const hasExpired = (value: string): boolean => Number(dig(claimsOf(value), 'exp') ?? Number.NaN) * 1000 < Date.now();

/** A quote at the start, a curly one at the end, or a lone one at the end as in `abc";`. */
const STRAY_QUOTE = /^['"`‘“]|[’”]$|^[^'"`]*['"`][;,]?$/;
/** No-break and zero-width spaces, which come with text that is copied from a page. */
const INVISIBLE_CHARACTER = /(^|\w)[\u00A0\u200B-\u200F\u2060\uFEFF]/;
/** JSON and PEM keys are meant to have several lines. */
const UNEXPECTED_LINE_BREAK = /^[^{[-].*\n/;
/** `$NAME`, `${NAME}` or `$$`, with no backslash before it. */
const EXPANSION = /(?<!\\)\$(?:\{(\w+)\}|(\w+)|\$)/g;

const VALUE_CHECKS: Check[] = [
  ['starts or ends with a space', (value) => /^[ \t]|[ \t]$/.test(value)],
  ['has a stray quote', (value) => STRAY_QUOTE.test(value)],
  ['holds an invisible character', (value) => INVISIBLE_CHARACTER.test(value)],
  ['spans several lines', (value, name) => isSecretName(name) && UNEXPECTED_LINE_BREAK.test(value)],
  ['holds a mask instead of the real value', (value) => value.includes('[serein:')],
  [
    'has a password with @ / ? or #, which a URL needs percent-encoded',
    (value) => /[@/?#]/.test(passwordOfUrl(value) ?? ''),
  ],
  ['has expired', hasExpired],
  [
    'is publishable, but the name asks for a secret',
    (value, name) => !!kindOf(value)?.isPublishable && isSecretName(name) && /SECRET|PRIVATE|SERVICE/i.test(name),
  ],
  [
    'is a secret, but the name is a public one',
    (value, name) =>
      /secret|restricted|private/.test(kindOf(value)?.label ?? '') &&
      (hasPublicPrefix(name) || /PUBLISHABLE|ANON|PUBLIC_KEY/i.test(name)),
  ],
  [
    'is an API key, but the name asks for a webhook secret',
    (value, name) => /WEBHOOK/i.test(name) && kindOf(value)?.mode !== undefined,
  ],
];

export const valueWarnings = (name: string, value: string): string[] =>
  VALUE_CHECKS.filter(([, applies]) => applies(value, name)).map(([warning]) => warning);

/** What is wrong with the way that an entry is written in `text`. `isDefined` tells a reference from a stray `$`. */
export function spellingWarnings(entry: Entry, text: string, isDefined: (name: string) => boolean): string[] {
  const { value, quote, start, end } = entry;
  const [before, after] = [text.slice(entry.lineStart, start), text.slice(end, end + 200)];
  const expansions = [...value.matchAll(EXPANSION)];
  const checks: [warning: string, applies: boolean][] = [
    ['is followed by a space, which some loaders keep', !quote && /^[ \t]+(\r|\n|$)/.test(after)],
    ['has a space beside the =, which shells and Docker reject', /[ \t]=|=[ \t]/.test(before)],
    ['is cut at a # by most loaders, so it needs quotes', !quote && after.startsWith('#')],
    [
      'holds a $ that a loader would expand to nothing',
      expansions.some(([, braced, bare]) => !isDefined(braced ?? bare ?? '')),
    ],
  ];
  return checks.filter(([, applies]) => applies).map(([warning]) => warning);
}
