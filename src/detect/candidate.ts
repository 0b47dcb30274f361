// A text that stands where a secret would. Whether it is one depends on what it looks like, and on who asks.
import { anyOf, endOfMatch, inSequence, matchAt, optional } from './patterns';
import type { Role } from './variable-names';

/**
 * What says that a value is a secret, from the surest:
 * - `shape`: a provider's prefix.
 * - `place`: nothing but a credential stands there, as in `://user:…@` and `DB_PASSWORD=…`.
 * - `syntax`: it is assigned to a secret's name.
 * - `nearness`: it only stands next to one.
 */
export type Evidence = 'shape' | 'place' | 'syntax' | 'nearness';

/** A value as it stands in a text. */
export interface WrittenValue {
  readonly value: string;
  readonly start: number;
  readonly isQuoted: boolean;
}

export interface Candidate extends WrittenValue {
  /** The id of the rule that found it. */
  readonly rule: string;
  /** The name beside it, or the one that its rule gives it. Its mask takes this name. */
  readonly label: string;
  readonly role: Role;
  readonly evidence: Evidence;
}

/** A type around a string, up to its bracket. A pretty-printer starts a new line after it. */
const WRAPPER = inSequence([
  anyOf([
    /(?:new )?(?:Secret\w*|ApiKey|Password|Token|\w{0,30}Credential|sensitive)/, // says what the string is
    /Some|Ok|Optional(?:\.of|\.some)?|String(?:::from)?|\[\]byte/, // holds any value
  ]),
  /\(\s{0,80}/,
]);

/** What code puts around a string and leaves it a literal: `b'…'`, `Some("…")`, `SecretStr('…')`, `<<"…">>`, `"\"…\""`. */
const STRING_PREFIX = inSequence(
  [
    anyOf([
      /[bruLNE@$]|u8|r#|~[csS]|<<|""(?="[^"\s])|''(?='[^'\s])/, // a language's own kinds of string
      inSequence([WRAPPER, optional(WRAPPER), optional(WRAPPER)]),
      /Just /, // Haskell's and Elm's wrapper
      /(?:Buffer\.from|atob|[bB]ase64[._](?:b64)?decode|bytes\.fromhex)\(/, // a decoder
      /string\(\d+\) |"(?=\\"[^"\n]{1,500}\\"")/, // PHP's dump, and a string in a string
    ]),
    /(?=\\*["'`])/,
  ],
  'y',
);
const OPENING_QUOTE = /\\{0,7}["']|[`“‘]|« ?|&quot;/y;
const CLOSING_QUOTES: Readonly<Record<string, string>> = { '“': '”', '‘': '’', '«': '»', '« ': ' »' };
const SCHEMES = 'Bearer Basic Token Bot Api-Key ApiKey Key SSWS OAuth Splunk FlyV1 PLAIN'.split(' ');
const SCHEME = new RegExp(`(?:${SCHEMES.join('|')})(?: +|%20)(?=\\S)`, 'iy');
/** The longest tokens in use, such as those of AWS sessions and Entra, stay under this. */
const LONGEST_VALUE = 8192;

const END_OF_BARE_VALUE = anyOf([
  /[\s"'`│]/,
  /[\u3000-\ud7ff\uff00-\uffef]/, // East Asian text, which has no spaces
  /\[?\\[nrt"'\\]/, // an escaped line break or quote
  /<\/|&(?:amp|quot);/, // HTML
  /%26\w{1,40}%3D/, // the next parameter of a query inside a query
  /[&;,](?=[\w.-]{1,40}(?:=|:(?!\d)))/, // the next setting of a query or a connection string
  /[&;,](?=User I[dD]=|[A-Z][a-z]+ [A-Z]\w+=)/, // the same, where its name has two words
]);
/** What ends a sentence or a list, and is no part of its last value. */
const CLOSERS = ',;.:)]}>';
const OPENERS: Readonly<Record<string, string>> = { ')': '(', ']': '[', '}': '{', '>': '<' };

function withoutClosers(value: string): string {
  let end = value.length;
  for (; end > 0 && CLOSERS.includes(value.charAt(end - 1)); end--) {
    const opener = OPENERS[value.charAt(end - 1)];
    if ((opener && value.startsWith(opener)) || value.endsWith('...')) break;
  }
  return value.slice(0, end);
}

const skipScheme = (text: string, at: number): number => endOfMatch(SCHEME, text, at) ?? at;

function readBareValue(text: string, from: number): WrittenValue {
  const start = skipScheme(text, from);
  const rest = text.slice(start, start + LONGEST_VALUE);
  const end = rest.search(END_OF_BARE_VALUE);
  return { value: withoutClosers(end < 0 ? rest : rest.slice(0, end)), start, isQuoted: false };
}

function readQuotedValue(text: string, from: number, quote: string): WrittenValue | undefined {
  const start = skipScheme(text, from);
  const rest = text.slice(start, start + LONGEST_VALUE);
  const closing = CLOSING_QUOTES[quote] ?? quote;
  let end = rest.indexOf(closing);
  while (end > 0 && rest[end - 1] === '\\' && rest[end - 2] !== '\\') end = rest.indexOf(closing, end + 1);
  const value = rest.slice(0, end);
  return end < 0 || value.includes('\n') ? undefined : { value, start, isQuoted: true };
}

/** The value that starts at `at`, in quotes or bare, without a scheme such as `Bearer`. */
export function readValue(text: string, at: number): WrittenValue {
  const start = endOfMatch(STRING_PREFIX, text, at) ?? at;
  const quote = matchAt(OPENING_QUOTE, text, start)?.[0] ?? '';
  return (quote && readQuotedValue(text, start + quote.length, quote)) || readBareValue(text, start + quote.length);
}
