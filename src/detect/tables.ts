// Tables whose header names a column of secrets, as databases, CSV exports and cloud CLIs print them.
import type { WrittenValue } from './candidate';
import { endOfMatch, matchAt } from './patterns';
import type { Rule } from './rule';

export const COLUMN_RULE: Rule = {
  id: 'column',
  reason: "Each cell below a secret's name in a header is one.",
  matches: [
    ' id | email | api_key\n----+-------+--------\n  1 | a@b.c | {{hex32}}\n  2 | d@e.f | {{hex32}}\n(2 rows)',
    'User name,Password,Console link\nshop,{{chosen}},https://example.com\n',
    'NAME    TOKEN    CREATED\nci      {{alnum32}}   2 days ago\n',
    'ID\t\t\tLabel\tToken\t\t\tRights\n7\tci\t{{alnum40}}\t[read]\n',
    'ID   LABEL   TOKEN\n7            {{alnum32}}\n8    ci      {{alnum32}}\n',
    'name,note,password\nshop,"old, unused",{{chosen}}\n',
  ],
  ignores: ['id,token_hash\n1,{{hex64}}\n', 'TOKEN   ID\nci      {{hex32}}\n'],
};

/** Tried in this order, since a table with bars pads its cells with spaces too. */
const DELIMITERS = [/[|│┃║]/, /\t/, /,/, /;/, / {2,}/];
const END_OF_CELL = /"?(?: ?[|│┃║\t\r\n]| {2}|[,;]\S)/y;
const HEADING = /^\s*"?[A-Za-z_#][\w ()./-]{0,40}"?\s*$|^\s*$/;
const BORDER = /^[\s|:+=─-╿-]+$/;
const LINE_NUMBER = /^\s*\d+[\t→]/;
const LONGEST_HEADER = 600;
const PADDING = /[ \t]{2,}|\t/;
const LAST_CELL = /\S+(?: \S+)*$/;
const PADDED_WORD = /(?<= )\S+(?= {2}|\s*$)/y;
const TAB_WIDTH = 8;

function lineFrom(text: string, start: number): string {
  const end = text.indexOf('\n', start);
  return text.slice(start, end < 0 ? undefined : end);
}

/** A comma between quotes parts nothing. */
function cellsOf(line: string, delimiter: RegExp): string[] {
  if (!line.includes('"') || !delimiter.test(',')) return line.split(delimiter);
  const shielded = line.replace(/"[^"]*"/g, (quoted) => quoted.replaceAll(',', '\n'));
  return shielded.split(delimiter).map((cell) => cell.replaceAll('\n', ','));
}

/** Reads the column in which `upToName` ends, from a row with as many cells as the header. */
function cellByCount(header: string, upToName: string, delimiter: RegExp): (row: string) => string | undefined {
  const [count, column] = [cellsOf(header, delimiter).length, cellsOf(upToName, delimiter).length - 1];
  return (row) => {
    const cells = cellsOf(row, delimiter);
    return cells.length === count ? cells[column]?.trim().replace(/^"|"$/g, '') : undefined;
  };
}

/** The line as a terminal shows it. */
const withoutTabs = (line: string): string =>
  line.split('\t').reduce((shown, cell) => shown + ' '.repeat(TAB_WIDTH - (shown.length % TAB_WIDTH)) + cell);

/** The one-word cell that starts at an offset on the screen, if any does. */
function cellAt(row: string, offset: number): string[] {
  return matchAt(PADDED_WORD, withoutTabs(row.slice(0, 2 * LONGEST_HEADER)), offset)?.slice(0, 1) ?? [];
}

/** The cells below the name that stands from `start` to `end`, if its line is the header of a table. */
export function valuesInColumn(text: string, start: number, end: number): WrittenValue[] {
  if (endOfMatch(END_OF_CELL, text, end) === undefined) return [];
  const before = text.slice(Math.max(0, start - LONGEST_HEADER), start);
  const lineStart = start - before.length + before.lastIndexOf('\n') + 1;
  const header = lineFrom(text.slice(lineStart, lineStart + LONGEST_HEADER), 0);
  const isNumbered = LINE_NUMBER.test(header);
  const contentOf = (line: string): string => (isNumbered ? line.replace(LINE_NUMBER, '') : line).trim();
  const delimiter = DELIMITERS.find((one) => one.test(contentOf(header)));
  if (!delimiter || header.length === LONGEST_HEADER) return [];
  const headings = cellsOf(contentOf(header), delimiter);
  if (!headings.every((cell) => HEADING.test(cell))) return [];
  const upToName = contentOf(text.slice(lineStart, end));
  const isPadded = delimiter.test('\t  ');
  // Tabs may each part two cells, or pad one. The last resort, for a row with an empty cell, is to look straight down.
  const readers = [
    cellByCount(contentOf(header), upToName, delimiter),
    ...(isPadded ? [cellByCount(contentOf(header), upToName, PADDING)] : []),
  ];
  const offset = withoutTabs(text.slice(lineStart, end)).search(LAST_CELL);

  const values: WrittenValue[] = [];
  for (let at = lineStart + header.length + 1; at < text.length; ) {
    const [line, rowStart] = [lineFrom(text, at), at];
    const content = contentOf(line);
    at += line.length + 1;
    if (BORDER.test(content)) continue;
    const cells = readers.flatMap((read) => read(content) ?? []);
    if (cells.length === 0 && isPadded) cells.push(...cellAt(line, offset));
    if (cells.length === 0) break;
    for (const value of new Set(cells)) values.push({ value, start: rowStart + line.indexOf(value), isQuoted: false });
    // A row of mere words may be the header of another table, and is read as one in its turn.
    if (/pass|secret|token|key/i.test(line) && cellsOf(content, delimiter).every((cell) => HEADING.test(cell))) break;
  }
  return values;
}
