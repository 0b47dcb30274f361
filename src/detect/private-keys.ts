// Private keys in their armour, however a tool prints them.
import { looksGenerated, looksRandom } from './randomness';
import type { Rule } from './rule';
import { matchesStartingWith, type ScannedText, withScan } from './scanned-text';
import type { Secret } from './secret';

// Both start at a rare letter in the middle of their line, which is the quickest to find.
const PEM_BEGINNING = /VATE KEY(?<=---- ?BEGIN [A-Z\d ]{0,30}PRIVATE KEY)[A-Z ]{0,10}-{4,5}/y;
const PUTTY_BEGINNING = /Lines: (?<=Private-Lines: )\d+/y;
const ENDING = /-{4} ?END |-{4} ?BEGIN |Private-MAC|Private-Lines/;
/** An RSA key of 16,384 bits, behind a file's name on each line. */
const LONGEST_KEY = 40_000;
const LINE_BREAK = /(?:\\+[nr]|[\r\n]|&#1[03];)+/;
/** The base64 that ends a line, behind a line number, a file's name or a diff's sign, and before the syntax of a string. */
const LINE_OF_KEY = /(?<![A-Za-z\d+/=])([A-Za-z\d+/=]+)(?:["'`,\s\\]|(?<=["'] ?)[+.])*$/;
/** What may stand between the armour and the key. */
const HEADER = /(?:Proc-Type|DEK-Info|Version|Comment): /;
/** Armour wraps at 64 to 76 characters. */
const FULL_LINE = 40;
/** An editor or a narrow terminal may wrap it again. */
const NARROW_LINE = 12;
const MOST_HEADER_LINES = 6;

function bodyLinesOfWidth(block: string, fullLine: number): string[] {
  const written = block.split(LINE_BREAK);
  // An unquoted variable puts a whole key on one line, with spaces.
  const lines = written.length > 2 ? written : block.split(/\s+|\\+[nr]/);
  const body: string[] = [];
  for (const [at, line] of lines.entries()) {
    const digits = HEADER.test(line) ? '' : (LINE_OF_KEY.exec(line)?.[1] ?? '');
    // Between an escaped line break and a real one stands only the syntax of a string.
    if (!/\w/.test(line) && body.length > 0) continue;
    const isFull = digits.length >= fullLine;
    if (isFull || (digits && body.length > 0)) body.push(digits);
    // The first short line ends the key. Before it, only headers and blank lines may stand.
    if (!isFull && (body.length > 0 || at > MOST_HEADER_LINES)) break;
  }
  return body;
}

function bodyLines(block: string): string[] {
  const usual = bodyLinesOfWidth(block, FULL_LINE);
  if (usual.length > 0) return usual;
  // Code that builds a key puts names of this length after the armour, so narrow lines must prove more.
  const narrow = bodyLinesOfWidth(block, NARROW_LINE);
  return narrow.join('').length >= FULL_LINE && looksGenerated(narrow.join('')) ? narrow : [];
}

/** The body of the key that starts at `start`, and its last line, which can be shorter than a fragment. */
function secretsOfKey(text: string, start: number, name: string): Secret[] {
  const rest = text.slice(start, start + LONGEST_KEY);
  const end = rest.search(ENDING);
  const lines = bodyLines(end < 0 ? rest : rest.slice(0, end));
  const body: Secret = { name, value: lines.join(''), kind: 'random' };
  if (!looksRandom(body.value)) return [];
  const last = lines.at(-1) ?? '';
  const endsInShortLine = end >= 0 && last.length >= 6 && last.length < 12;
  return endsInShortLine ? [body, { name, value: last, kind: 'whole' }] : [body];
}

export function privateKeysInScan(scan: ScannedText, name: string): Secret[] {
  const beginnings = [
    ...matchesStartingWith('VATE', PEM_BEGINNING, scan),
    ...matchesStartingWith('Lines: ', PUTTY_BEGINNING, scan),
  ];
  return beginnings.flatMap(({ 0: beginning, index }) => secretsOfKey(scan.text, index + beginning.length, name));
}

export const privateKeysIn = (text: string, name: string): Secret[] =>
  text.length < FULL_LINE ? [] : withScan(text, (scan) => privateKeysInScan(scan, name));

const armour = (edge: string, kind = 'PRIVATE'): string => `-----${edge} ${kind} KEY-----`;

/** @public The tests run these examples. */
export const PRIVATE_KEY_RULE: Rule = {
  id: 'private-key',
  reason: 'The lines after the armour are the key, also when the output stops before its end.',
  matches: [
    `${armour('BEGIN')}\n{{base64_64}}\n{{base64_24}}\n${armour('END')}`,
    `${armour('BEGIN')} {{base64_64}} {{base64_64}} ${armour('END')}`,
    `"${armour('BEGIN')}\\n{{base64_64}}\\n{{base64_24}}\\n${armour('END')}\\n"`,
    `a.pem:1:${armour('BEGIN', 'OPENSSH PRIVATE')}\na.pem-2-{{base64_70}}\na.pem-3-{{base64_70}}\n`,
    `key = "${armour('BEGIN')}\\n" +\n  "{{base64_64}}\\n" +\n  "{{base64_64}}\\n" +\n  "${armour('END')}"`,
    `${armour('BEGIN')}\n{{base64_32}}\n{{base64_32}}\n${armour('END')}`,
    `${armour('BEGIN')}\n{{base64_16}}\n{{base64_16}}\n{{base64_16}}\n{{base64_16}}\n`,
    'Private-Lines: 1\n{{base64_48}}\nPrivate-MAC: 0',
  ],
  ignores: [
    `'${armour('BEGIN')}',\n  encodedPrivateKeyHeader,\n  encodedPrivateKeyContents,\n  '${armour('END')}'`,
    `${armour('BEGIN', 'PUBLIC')}\n{{base64_64}}\n${armour('END', 'PUBLIC')}`,
    `if (pem.startsWith('${armour('BEGIN')}')) return parsePkcs8EncodedKey(pem);`,
  ],
};
