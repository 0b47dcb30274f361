// Formats that no library reads for us, and the reading by label of a file that does not parse.
import { unique } from '../../core/text';
import { parseDotenv } from './dotenv';
import type { Setting } from './setting';

/** `name = "value"`, `'name' => 'value'`, `name: "value"` and `define('NAME', 'value')`, anywhere on a line. */
const QUOTED_PAIR =
  /(?<![\w.-])([A-Za-z_][\w.-]{0,80})(?:['"]?\]?[ \t]*(?:=>?|:=?|<-)|(?<=\([ \t]*['"][\w.-]+)['"][ \t]*,)[ \t]*(['"])((?:\\.|(?!\2)[^\\\n]){1,4000})\2/g;
/** `host ansible_ssh_pass=value`: a pair that does not start its line. */
const INLINE_PAIR = /(?<=\S[ \t])([A-Za-z_][\w.-]{0,80})=([^\s'"]{1,4000})/g;
/** `requirepass value`, as servers write it, and `set -gx NAME value`, as fish does. */
const SPACED_PAIR =
  /^[ \t]*(?:set(?:env)? +(?:-\w+ +)*)?([A-Za-z_][\w.-]{0,80})[ \t]+(['"]?)([^\s=:'"][^\s'"]*)\2[ \t]*$/gm;

export const quotedPairs = (text: string): Setting[] =>
  Array.from(text.matchAll(QUOTED_PAIR), ([, name = '', , value = '']) => ({ keys: [name], value }));

export const labelledValues = (text: string): Setting[] => [
  ...parseDotenv(text).flatMap(({ name, value, otherReadings }) =>
    unique([value, ...otherReadings]).map((reading) => ({ keys: [name], value: reading })),
  ),
  ...quotedPairs(text),
  ...Array.from(text.matchAll(INLINE_PAIR), ([, name = '', value = '']) => ({ keys: [name], value })),
  ...Array.from(text.matchAll(SPACED_PAIR), ([, name = '', , value = '']) => ({ keys: [name], value })),
];

/** Each line is `host:port:database:user:password`, with `\` before a `:` or a `\` in a field. */
export const pgpassValues = (text: string): Setting[] =>
  Array.from(text.matchAll(/^(?!#)(?:(?:\\.|[^\\:\r\n])*:){4}(.+)$/gm), ([, written = '']) =>
    unique([written, written.replace(/\\(.)/g, '$1')]).map((value) => ({ keys: ['password'], value })),
  ).flat();

export const netrcValues = (text: string): Setting[] =>
  Array.from(text.matchAll(/(?<!\S)password\s+(?:"([^"]*)"|(\S+))/g), ([, quoted, bare]) => ({
    keys: ['password'],
    value: quoted ?? bare ?? '',
  }));

const XML_ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };
/** `<name>value</name>`, with the `<key>` before it in a property list. */
const XML_ELEMENT = /(?:<key>([^<]*)<\/key>\s*)?<([\w.:-]+)([^<>]*)>(?:<!\[CDATA\[(.*?)\]\]>|([^<]*))/g;

export function xmlValues(text: string): Setting[] {
  const settings = [...text.matchAll(XML_ELEMENT)].flatMap(([, plistKey, tag = '', inTag = '', data, inner = '']) => {
    const attributes = quotedPairs(inTag);
    const isName = ({ keys }: Setting): boolean => keys[0] === 'key' || keys[0] === 'name';
    const name = plistKey ?? attributes.find(isName)?.value ?? tag;
    return [
      ...attributes
        .filter((attribute) => !isName(attribute))
        .map(({ keys, value }) => ({ keys: keys[0] === 'value' ? [name] : [name, ...keys], value })),
      ...((data ?? inner).trim() ? [{ keys: [name], value: (data ?? inner).trim() }] : []),
    ];
  });
  const unescaped = (value: string): string => value.replace(/&(\w+);/g, (all, name) => XML_ENTITIES[name] ?? all);
  return settings.map(({ keys, value }) => ({ keys, value: unescaped(value) }));
}
