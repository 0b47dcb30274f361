// Tables whose header names a column of secrets, as databases, CSV exports and cloud CLIs print them.
import type { WrittenValue } from './candidate';
import { endOfMatch, type Rule } from './rule';

export const COLUMN_RULE: Rule = {
  id: 'column',
  reason: "Each cell below a secret's name in a header is one.",
  matches: [
    ' id | email | api_key\n----+-------+--------\n  1 | a@b.c | {{hex32}}\n  2 | d@e.f | {{hex32}}\n(2 rows)',
    'User name,Password,Console link\nshop,{{chosen}},https://example.com\n',
    'NAME    TOKEN    CREATED\nci      {{alnum32}}   2 days ago\n',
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

function lineFrom(text: string, start: number): string {
  const end = text.indexOf('\n', start);
  return text.slice(start, end < 0 ? undefined : end);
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
  const cellsOf = (line: string): string[] => contentOf(line).split(delimiter);
  const headings = cellsOf(header);
  if (!headings.every((cell) => HEADING.test(cell))) return [];
  const column = cellsOf(text.slice(lineStart, end)).length - 1;

  const values: WrittenValue[] = [];
  for (let at = lineStart + header.length + 1; at < text.length; ) {
    const [line, rowStart] = [lineFrom(text, at), at];
    at += line.length + 1;
    if (BORDER.test(contentOf(line))) continue;
    const cells = cellsOf(line);
    const value = (cells[column] ?? '').trim().replace(/^"|"$/g, '');
    // A row of mere words may be the header of another table, and is read as one in its turn.
    const mayBeHeader = /pass|secret|token|key/i.test(line) && cells.every((cell) => HEADING.test(cell));
    if (cells.length !== headings.length) break;
    values.push({ value, start: rowStart + line.indexOf(value), isQuoted: false });
    if (mayBeHeader) break;
  }
  return values;
}
