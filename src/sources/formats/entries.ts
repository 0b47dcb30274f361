// Text to settings, by the format that a file's name or first character shows.
import { type ParseError, parse as parseJsonc } from 'jsonc-parser';
import { isObject, parseOrUndefined } from '../../core/json';
import { attempt } from '../../platform/files';
import { baseName } from '../../platform/paths';
import { endingOf, isCodeName } from '../catalogue/places';
import { originalName } from '../file-names';
import { flatten } from './data';
import { cookieJarValues, labelledValues, netrcValues, pgpassValues, svnValues, valuesInCode } from './lines';
import type { Setting } from './setting';
import { isBlockStart } from './wrapped-values';
import { xmlValues } from './xml';
import { parseYaml } from './yaml';

export type Format =
  'json' | 'yaml' | 'toml' | 'ini' | 'xml' | 'pgpass' | 'netrc' | 'svn' | 'cookies' | 'code' | 'text';

const FORMAT_OF_ENDING: Readonly<Record<string, Format>> = {
  json: 'json',
  jsonc: 'json',
  yaml: 'yaml',
  yml: 'yaml',
  toml: 'toml',
  ini: 'ini',
  cfg: 'ini',
  cnf: 'ini',
  properties: 'ini',
};

/** A parser cannot pause for other calls, and that of YAML is the slowest. A larger file is searched by label. */
const LARGEST_YAML = 256 * 1024;

export function formatOf(path: string, text: string): Format {
  const name = originalName(baseName(path));
  if (/pgpass/i.test(name)) return 'pgpass';
  if (/netrc|authinfo/i.test(name)) return 'netrc';
  if (isCodeName(name)) return 'code';
  return FORMAT_OF_ENDING[endingOf(name)] ?? (name.endsWith('npmrc') ? 'ini' : formatOfText(text));
}

/** The first that matches decides. */
const SIGNS_OF_FORMAT: readonly (readonly [Format, RegExp])[] = [
  // An object, or a list of objects or strings. `[name]` would be a section.
  ['json', /^\s*(\{|\[\s*[{"])/],
  ['xml', /^\s*</],
  ['svn', /^K \d+\r?\n/],
  ['cookies', /^# (Netscape )?HTTP Cookie File/i],
  // A line `---`, `apiVersion: …` or `name:`
  ['yaml', /^(---|apiVersion: .*|[\w.-]+:)[ \t]*\r?$/m],
  // A line `[name]`
  ['ini', /^\[[^\]\n]+\][ \t]*\r?$/m],
];

export const formatOfText = (text: string): Format =>
  SIGNS_OF_FORMAT.find(([, sign]) => sign.test(text))?.[0] ?? 'text';

function parseJson(text: string): unknown {
  const errors: ParseError[] = [];
  const data: unknown = parseOrUndefined(text) ?? parseJsonc(text, errors, { allowTrailingComma: true });
  return errors.length === 0 ? data : undefined;
}

const settingsOfData = (data: unknown): Setting[] | undefined =>
  isObject(data) || (Array.isArray(data) && data.length > 0) ? flatten(data) : undefined;

function yamlValues(text: string): Setting[] | undefined {
  const documents = text.length <= LARGEST_YAML ? parseYaml(text) : undefined;
  // Any plain text is a YAML document of one string.
  return settingsOfData(documents?.filter((document) => document && typeof document === 'object'));
}

/** TOML and INI are loaded on first use, since many runs meet neither. */
const PARSERS: Readonly<Record<Format, (text: string) => Setting[] | undefined>> = {
  json: (text) => settingsOfData(parseJson(text)),
  yaml: yamlValues,
  toml: (text) => settingsOfData((require('smol-toml') as typeof import('smol-toml')).parse(text)),
  ini: (text) => settingsOfData((require('ini') as typeof import('ini')).parse(text)),
  xml: xmlValues,
  pgpass: pgpassValues,
  netrc: netrcValues,
  svn: svnValues,
  cookies: cookieJarValues,
  code: valuesInCode,
  text: () => undefined,
};

/** The settings as the file's own program reads them. Undefined where the text does not parse. */
export const parsedSettings = (format: Format, text: string): Setting[] | undefined =>
  attempt(() => PARSERS[format](text));

/** Every value that a text could give away. A file that does not parse is searched by label: that is when it gets printed. */
export function candidateSettings(format: Format, text: string): Setting[] {
  const parsed = parsedSettings(format, text);
  // INI has no standard: the library ends a value at `#` or `;` and keeps one of two equal keys, and other readers do not.
  if (parsed && format !== 'ini') return parsed;
  return [...(parsed ?? []), ...labelledValues(text)].filter(({ value }) => !isBlockStart(value));
}

/** A file's settings under dotted names, for listing them. The first of two equal names stands for both. */
export function entriesOf(path: string, text: string): { name: string; value: string }[] {
  const values = new Map<string, string>();
  for (const { keys, value } of parsedSettings(formatOf(path, text), text) ?? labelledValues(text)) {
    const name = keys.join('.');
    if (name && !values.has(name)) values.set(name, value);
  }
  return Array.from(values, ([name, value]) => ({ name, value }));
}
