// Formats that no library reads for us, and the reading by label of a file that does not parse.
import { unique } from '../../core/text';
import { parseDotenv } from './dotenv';
import type { Setting } from './setting';
import { withValuesUnwrapped } from './wrapped-values';

const NAME = String.raw`[A-Za-z_][\w.-]{0,80}`;
/** `=`, `=>`, `:`, `:=` or `<-`, after the quote and the bracket that may close a name. */
const ASSIGNS = String.raw`['"]?\]?[ \t]*(?:=>?|:=?|<-)`;
/** The comma of `define('NAME', …`. */
const ENDS_FIRST_ARGUMENT = String.raw`(?<=\([ \t]*['"][\w.-]+)['"][ \t]*,`;
/** Formatters move a long value to the next line, and in Python put parentheses around it. */
const WRAPPED = String.raw`(?:\(?\r?\n[ \t]+)?`;
/** Its quote must be the second group of the whole expression. */
const QUOTED_VALUE = String.raw`(['"])((?:\\.|(?!\2)[^\\\n]){1,4000})\2`;
/** `name = "value"`, `'name' => 'value'`, `name: "value"` and `define('NAME', 'value')`, anywhere on a line. */
const QUOTED_PAIR = new RegExp(
  String.raw`(?<![\w.-])(${NAME})(?:${ASSIGNS}|${ENDS_FIRST_ARGUMENT})[ \t]*${WRAPPED}${QUOTED_VALUE}`,
  'g',
);
const QUOTED_TEXT = /"(?:\\.|[^"\\\n]){0,4000}"|'(?:\\.|[^'\\\n]){0,4000}'/g;
/** `name = ["a", "b"]` and `name = { key = "a" }`, with no other brackets inside. */
const NAMED_GROUP = new RegExp(
  String.raw`(?<![\w.-])(${NAME})${ASSIGNS}[ \t]*[[{]((?:${QUOTED_TEXT.source}|[^'"\\[\]{}()]){1,2000})[\]}]`,
  'g',
);
/** `host ansible_ssh_pass=value`: a pair that does not start its line. */
const INLINE_PAIR = new RegExp(String.raw`(?<=\S[ \t])(${NAME})=([^\s'"]{1,4000})`, 'g');
const SET_COMMAND = String.raw`set(?:env)? +(?:-\w+ +)*`;
/** `requirepass value` and `-setcookie value`, as servers write them, and `set -gx NAME value`, as fish does. */
const SPACED_PAIR = new RegExp(
  String.raw`^[ \t]*(?:${SET_COMMAND}|--?)?(${NAME})[ \t]+(['"]?)([^\s=:'"][^\s'"]*)\2[ \t]*$`,
  'gm',
);
/** `host:port:database:user:password`, with `\` before a `:` or a `\` in a field. */
const PGPASS_LINE = /^(?!#)(?:(?:\\.|[^\\:\r\n])*:){4}(.+)$/gm;
/** `password value` or `password "a value"`, among the other words of a machine. */
const NETRC_PASSWORD = /(?<!\S)password\s+(?:"([^"]*)"|(\S+))/g;
/** Four lines: `K 8`, the key, `V 12` and the value. The numbers are their lengths. */
const SVN_PAIR = /^K \d+\r?\n(.*)\r?\nV \d+\r?\n(.*)/gm;

/** Seven fields between tabs, of which the last is the cookie's value. */
const COOKIE_LINE = /^(?:[^\t\n]*\t){6}(\S+)/gm;

export const quotedPairs = (text: string): Setting[] =>
  Array.from(text.matchAll(QUOTED_PAIR), ([, name = '', , value = '']) => ({ keys: [name], value }));

/** The items of a list go by its name. Those of a map keep theirs, under the map's. */
const groupedValues = (text: string): Setting[] =>
  [...text.matchAll(NAMED_GROUP)].flatMap(([, name = '', inside = '']) =>
    /[=:]/.test(inside.replace(QUOTED_TEXT, ''))
      ? quotedPairs(inside).map(({ keys, value }) => ({ keys: [name, ...keys], value }))
      : (inside.match(QUOTED_TEXT) ?? []).map((item) => ({ keys: [name], value: item.slice(1, -1) })),
  );

const quotedValues = (text: string): Setting[] => [...quotedPairs(text), ...groupedValues(text)];

export const valuesInCode = (text: string): Setting[] => withValuesUnwrapped(text).flatMap(quotedValues);

const valuesByLine = (text: string): Setting[] => [
  ...parseDotenv(text).flatMap(({ name, value, otherReadings }) =>
    unique([value, ...otherReadings]).map((reading) => ({ keys: [name], value: reading })),
  ),
  ...quotedValues(text),
  ...Array.from(text.matchAll(INLINE_PAIR), ([, name = '', value = '']) => ({ keys: [name], value })),
  ...Array.from(text.matchAll(SPACED_PAIR), ([, name = '', , value = '']) => ({ keys: [name], value })),
];

export const labelledValues = (text: string): Setting[] => withValuesUnwrapped(text).flatMap(valuesByLine);

export const pgpassValues = (text: string): Setting[] =>
  [...text.matchAll(PGPASS_LINE)]
    .flatMap(([, written = '']) => unique([written, written.replace(/\\(.)/g, '$1')]))
    .map((value) => ({ keys: ['password'], value }));

export const netrcValues = (text: string): Setting[] =>
  Array.from(text.matchAll(NETRC_PASSWORD), ([, quoted, bare]) => ({
    keys: ['password'],
    value: quoted ?? bare ?? '',
  }));

/** The logins that Subversion saves. */
export const svnValues = (text: string): Setting[] =>
  Array.from(text.matchAll(SVN_PAIR), ([, name = '', value = '']) => ({ keys: [name], value }));

/** The cookie files of curl and wget. */
export const cookieJarValues = (text: string): Setting[] =>
  Array.from(text.matchAll(COOKIE_LINE), ([, value = '']) => ({ keys: ['cookie'], value }));
