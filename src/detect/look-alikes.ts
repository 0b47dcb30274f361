// Values that stand where a secret would, or look like one, and are none.

import { isNumberedName, ownWordCount } from './passwords';
import { anyOf, inSequence } from './patterns';
import { looksGenerated, looksRandom, ODD_ENOUGH, oddness, readsAsWords } from './randomness';
import type { PredicateRule } from './rule';

export const ANY_MASK = /\[serein:[\w.-]+\]/;

/** Stands for a value that is kept elsewhere. It exempts itself only, never what stands beside it. */
export const REFERENCE = anyOf(
  [
    /\$?\{\{[^{}]{0,200}\}\}/, // GitHub Actions, Helm, Jinja
    /[$#%]\{[^{}]{0,200}\}/, // shells, Spring, Ruby
    /\$\([^()]{0,200}\)/, // a command's output, or Make's variable
    /<%.{0,200}?%>/, // ERB
    /%\(\w+\)s/, // Python
    /(?<![\w$])\$(?:env:)?(?:[A-Z_][A-Z_\d]*|[a-z_]+)(?![^/:@.\s-])/, // $TOKEN, $env:TOKEN
    /(?<!\w)%[A-Z_]{2}\w*%/, // cmd
    /^@(?:[A-Za-z-]+|[A-Za-z\d-]*[._][\w.-]*)@$|^__[A-Z_]+__$/, // Maven, sed
    /^(?:op|vault|ref\+\w+):\/\/.*/, // a secret manager's address
    ANY_MASK,
  ],
  'g',
);

const WHOLE_PLACEHOLDER = anyOf(
  [
    /^change[-_ ]?(?:me|this|it)(?:[-_ !a-z]*|123)$/,
    /^(?:[a-z]+[-_])*(?:your|replace|insert|enter|paste|put)[-_ ].*/,
    /^(?:test|dummy|fake|mock)(?:[-_][a-z]+){0,3}$/,
    /[-_ ]here$/,
    /^(?:todo|tbd|placeholder|example|redacted|password|passwd|pass|secret)$/,
    /^(?:none|null|nil|undefined|true|false|yes|no|on|off)$/,
  ],
  'i',
);
/** Three x's in the middle of a word stand in about one generated password in 3,000. */
const REDACTION = anyOf([
  /x{4,}|X{4,}/,
  /(?<![A-Za-z\d])(?:xxx|XXX)|(?:xxx|XXX)(?![A-Za-z\d])/,
  /\*{3,}|•{3,}|\.{3,}|…/,
]);
/** With a quote next, the brackets are JSON's. */
const BRACKETED = /^(?![[{\s]+["'])(?:<(.*)>|\[(.*)\]|\{(.*)\})$/s;

/** What a person put between a template's brackets, and left the brackets on. */
export function insideBrackets(value: string): string | undefined {
  const [, ...insides] = BRACKETED.exec(value) ?? [];
  return insides.find((inside) => inside !== undefined);
}

const LIST_OF_TEXTS = /^\[\s*(?:(?:"[^"]*"|'[^']*')[\s,]*)+\]$/;

/** The texts in `["a", "b"]`, also with single quotes. */
export const itemsOfList = (value: string): string[] | undefined =>
  LIST_OF_TEXTS.test(value) ? Array.from(value.matchAll(/(["'])(.*?)\1/gs), ([, , item = '']) => item) : undefined;

/** A template asks for a value in words, such as `<db_password>` or `[YOUR-PASSWORD]`. */
const asksForValue = (inside: string): boolean =>
  !looksRandom(inside) && (!/\d/.test(inside) || /\s|pass|secret|key|token|char|base64/i.test(inside));

const WHAT_TEMPLATES_ASK_FOR =
  /^change|key|secret|token|pass|phrase|credential|name|value|string|endpoint|address|ur[il]|id\b/i;

/** A passphrase can hold "your", "put" or "here" too, but does not say what belongs in its place. */
const isOwnSentence = (value: string): boolean =>
  value.split(/[-_ ]/).length >= 4 && ownWordCount(value) >= 3 && !WHAT_TEMPLATES_ASK_FOR.test(value);

/** A text that stands in for a value: a reference, a template's request, or a redacted value. */
export function isPlaceholder(value: string): boolean {
  if (value.includes('EXAMPLE') || (value !== '' && value.replace(REFERENCE, '') === '')) return true;
  const items = itemsOfList(value);
  if (items) return items.every((item) => item === '' || isPlaceholder(item));
  const inside = insideBrackets(value);
  if (inside !== undefined) return asksForValue(inside);
  const isMarked = (WHOLE_PLACEHOLDER.test(value) && !isOwnSentence(value)) || REDACTION.test(value);
  return isMarked && !value.split(REDACTION).some((part) => looksGenerated(part) || isNumberedName(part));
}

/** In a password such as `k#9$x@Qw7!`, `$x` is a reference only by chance. Brackets and braces are put on purpose. */
export function holdsReferenceByChance(value: string): boolean {
  if (/\s|\$\{[\w.:-]+\}|\{\{|\[serein:/.test(value)) return false;
  const withBareNames = value.replace(REFERENCE, (reference) => reference.replace(/^\W+|\W+$/g, ' '));
  return value.length >= 8 && oddness(withBareNames) >= ODD_ENOUGH;
}

const FILE_ENDINGS =
  'pem key pub json p8 p12 pfx jks crt txt yml yaml gpg asc js ts py html png jpg jpeg svg pdf csv gz zip';
const PATH = anyOf([
  /^(?:~|\.{1,2}|[A-Z]:|\$\{?\w+\}?)?[\\/]+[\w .@~-]+(?:[\\/][\w .@~-]*)*$/, // /run/a, ~/a, ./a, C:\a, $HOME/a
  new RegExp(`^[\\w./:-]+\\.(?:${FILE_ENDINGS.replaceAll(' ', '|')})$`),
]);

const STARTS_WITH_FOLDER = /^\/[A-Za-z][a-z]{2,}\//;

/** Base64 can start with a slash too. */
const mayBeBase64 = (value: string): boolean =>
  oddness(value) >= 0.4 ||
  (/^(?=.*[A-Z])(?:[A-Za-z\d/]{4}){3,}$/.test(value) && !STARTS_WITH_FOLDER.test(value) && !readsAsWords(value));

export const isPath = (value: string): boolean => PATH.test(value) && (value.includes('.') || !mayBeBase64(value));

export const isHostOrAddress = (value: string): boolean =>
  /^(?:[\w.+-]+@)?(?:[a-z\d-]+\.)+[a-z]{2,12}(?::\d+)?$/.test(value);

export const isUuid = (value: string): boolean => /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(value);

export const isCommitHash = (value: string): boolean => /^[\da-f]{40}$/.test(value);

const ENCRYPTED = anyOf([
  /^encrypted:/, // dotenvx
  /^ENC[[(]/, // SOPS, Jasypt
  /^\$ANSIBLE_VAULT/,
  /^\{cipher\}/, // Spring Cloud
  /^vault:v\d+:/,
  /^AQICAH/, // AWS KMS
  /^Ag[A-D][\w+/]{300}/, // Sealed Secrets
]);

const PUBLIC_VALUE = anyOf([
  /^pk_(?:live|test)_|^sb_publishable_|^phc_|^pk\.eyJ/, // the browser keys of Stripe, Supabase, PostHog and Mapbox
  inSequence([/^(?:acct|cus|sub|prod|plan|txr|shr|bpc)_/, /1[A-Za-z\d]{15}|1[A-Za-z\d]{23}|[A-Za-z\d]{14}/, /$/]), // Stripe's ids
  /^price_[A-Za-z\d]{14,24}$/,
  /^AC[\da-f]{32}$|\.apps\.googleusercontent\.com$|^(?:arn|urn):/, // the ids of Twilio, Google and AWS
  /^0x[\da-fA-F]{40}$/, // an address on a blockchain
  /^(?:ssh-(?:rsa|ed25519)|ecdsa-sha2-\w+) |^AAAA[BCE][23][NV]|^age1[a-z\d]{58}$/, // the public keys of SSH and age
  /^MII...ANBgkqhkiG9w0BAQEFAAOC|^MIGfMA0G|^MFkwEwYH|^MCowBQYD|^MII....?CCA/, // other public keys, and certificates
]);

/** Supabase's key for browsers, and the sample that manuals copy from jwt.io. */
function isPublicJwt(value: string): boolean {
  const claims = /^eyJ[\w-]+\.([\w-]+)\./.exec(value)?.[1];
  return !!claims && /"role": ?"anon"|"sub": ?"1234567890"/.test(Buffer.from(claims, 'base64url').toString());
}

/** Harmless under any name, in any file. */
export const isMeantToBeSeen = (value: string): boolean =>
  ENCRYPTED.test(value) || PUBLIC_VALUE.test(value) || isPublicJwt(value);

const HASH = anyOf([
  /^\$(?:2[abxy]|argon2\w+|apr1|[156y]|pbkdf2[\w-]*|scrypt)\$/, // crypt's format, as in $2b$12$…
  /^pbkdf2[_:]/, // Django, Werkzeug
  /^(?:sha|SHA|md|MD)\d+[:$-]/,
  /^\{[\w@-]+\}/, // LDAP's {SSHA}…, and Spring's
  /^h1:/, // Go's modules
  /^(?:[a-z]+(?:\.[\w$]+)+(?:\/0x[\da-f]+)?|\[[BC])@[\da-f]{1,8}$/, // an object, as Java prints it
]);

const MEASURE = anyOf([
  /^[v^~<>=]*\d+\.[\dx*]+(?:[.+-][\w.+~:-]*)?(?:\/go\.mod|\(\S+)?$/, // a version, also as go.sum and pnpm write it
  /^(?:npm|github|workspace|file|classpath|env):/, // where a package or a value comes from
  /^\d{4}-\d\d-\d\d(?:[T_][\d:.+Z-]+)?$/, // a date
  /^-?[\d.]+(?:[a-zµ%]{1,7}|[KMGT]i?B)$|^(?:\d+[dhms])+$/, // 30days, 12h4m
  /^-?[\d.]+e[+-]?\d{1,3}$/, // 1.5e-3
  /^#[\da-fA-F]{3,8}$|^0x[\da-fA-F]{1,8}$/, // a colour, a small number in hex
]);

/** Harmless in a text that could be anything. In a secret file, a hash or a number may be the secret itself. */
export const isLookAlike = (value: string): boolean =>
  isPlaceholder(value) ||
  isMeantToBeSeen(value) ||
  isPath(value) ||
  (isHostOrAddress(value) && !looksGenerated(value.split('.', 1)[0] ?? '')) ||
  HASH.test(value) ||
  MEASURE.test(value);

/** @public The tests run these examples. */
export const LOOK_ALIKE_RULES: readonly PredicateRule[] = [
  {
    id: 'placeholder',
    reason: 'A reference or a request for a value holds none. A real value beside it or inside it still counts.',
    holdsFor: isPlaceholder,
    matches: ['${DB_PASSWORD}', '${{ secrets.A }}', '$TOKEN', '<db_password>', 'sk_test_xxx', 'your-key-here', '****'],
    ignores: [
      'put the kettle on harbor maple',
      '@Toulouse98@',
      'Toulouse66***',
      '${HOST}/v2/{{alnum32}}',
      '<{{alnum32}}>',
      '[{{chosen}}]',
      'changeit2024!',
      '{{alnum20}}xxx{{alnum20}}',
    ],
  },
  {
    id: 'meant-to-be-seen',
    reason: 'Encrypted values, public keys and the ids of prices and accounts are committed on purpose.',
    holdsFor: isMeantToBeSeen,
    matches: ['ENC[AES256_GCM,data:{{base64_24}}]', 'pk_live_{{alnum24}}', 'price_1{{alnum23}}', '0x{{hex40}}'],
    ignores: ['prod_{{alnum32}}', '0x{{hex64}}', '{{alnum32}}'],
  },
  {
    id: 'path',
    reason: 'The name of a key file is no key.',
    holdsFor: isPath,
    matches: ['/run/secrets/db_password', './certs/server.key', 'C:\\keys\\a2.pfx', 'service-account.json'],
    ignores: ['/9Xk{{alnum36}}', '{{alnum20}}/{{alnum19}}'],
  },
  {
    id: 'hash-or-measure',
    reason: "Hashes, versions, dates and durations stand beside secrets' names in lock files and listings.",
    holdsFor: isLookAlike,
    matches: [
      '$2b$12${{alnum53}}',
      'sha256:{{hex64}}',
      '^1.7.1',
      'v0.3.1/go.mod',
      '2.0.0-beta.3',
      '4.0.9(@types/node@22.10.2)',
      'com.example.AccessToken@5f2108b5',
      '2026-01-05T10:00:00Z',
      '30days',
    ],
    ignores: ['{{hex64}}', '{{chosen}}', '2024Marseille'],
  },
];
