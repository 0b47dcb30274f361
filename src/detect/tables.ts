// Tables whose header names a column of secrets, as databases, CSV exports and cloud CLIs print them.
import { unique } from '../core/text';
import type { WrittenValue } from './candidate';
import { matchAt, matchesAt } from './patterns';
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
    "│ (index) │ apiKey │\n│ 0       │ '{{alnum32}}' │\n",
    '   name                           api_key\n0  shop  {{hex32}}\n',
    '3-| Role | Password |\n4-|---|---|\n5-| Admin | {{chosen}} |\n',
    'UserName Password\n-------- --------\ndev      {{chosen}}\n',
  ],
  ignores: ['id,token_hash\n1,{{hex64}}\n', 'TOKEN   ID\nci      {{hex32}}\n'],
};

const BARS = /[|│┃║]/;
const TAB = /\t/;
const COMMA = /,/;
const SPACES = / {2,}/;
/** Tried in this order, since a table with bars pads its cells with spaces too. */
const DELIMITERS = [BARS, TAB, COMMA, /;/, SPACES];
const ONE_SPACE = / +/;
const PADDING = /[ \t]{2,}|\t/;

const END_OF_CELL = /"?(?: ?[|│┃║\t\r\n]| {2}|[,;]\S)/y;
const HEADING = /^\s*"?[A-Za-z_#(][\w ()./-]{0,40}"?\s*$|^\s*$/;
const BORDER = /^[\s|:+=─-╿-]+$/;
/** PowerShell may part its headings by one space, and then only their underlines show them to be a header. */
const UNDERLINES = /\n[\s\d]{0,12}-+(?: +-+)+ *\r?\n/y;
/** As a read tool writes it, or grep before a table in Markdown. */
const LINE_NUMBER = /^\s*\d+(?:[\t→]|[:-](?=\|))/;
const LONGEST_HEADER = 600;
const LAST_CELL = /\S+(?: \S+)*$/;
const PADDED_WORD = /(?<= )\S+(?= {2}|\s*$)/y;
const TAB_WIDTH = 8;

interface Header {
  readonly start: number;
  readonly end: number;
  readonly delimiter: RegExp;
  /** A tool has put a number before each line. */
  readonly isNumbered: boolean;
}

function lineFrom(text: string, start: number): string {
  const end = text.indexOf('\n', start);
  return text.slice(start, end < 0 ? undefined : end);
}

const contentOf = (line: string, isNumbered: boolean): string =>
  (isNumbered ? line.replace(LINE_NUMBER, '') : line).trim();

/** A comma between quotes parts nothing. */
function cellsOf(line: string, delimiter: RegExp): string[] {
  if (delimiter !== COMMA || !line.includes('"')) return line.split(delimiter);
  const shielded = line.replace(/"[^"]*"/g, (quoted) => quoted.replaceAll(',', '\n'));
  return shielded.split(delimiter).map((cell) => cell.replaceAll('\n', ','));
}

const holdsOnlyHeadings = (content: string, delimiter: RegExp): boolean =>
  cellsOf(content, delimiter).every((cell) => HEADING.test(cell));

/** The line that holds `offset`, if it reads as the header of a table. */
function headerAround(text: string, offset: number): Header | undefined {
  const before = text.slice(Math.max(0, offset - LONGEST_HEADER), offset);
  const start = offset - before.length + before.lastIndexOf('\n') + 1;
  const line = lineFrom(text.slice(start, start + LONGEST_HEADER), 0);
  if (line.length === LONGEST_HEADER) return undefined;
  const end = start + line.length;
  const isNumbered = LINE_NUMBER.test(line);
  const content = contentOf(line, isNumbered);
  const delimiter =
    DELIMITERS.find((one) => one.test(content)) ?? (matchesAt(UNDERLINES, text, end) ? ONE_SPACE : undefined);
  return delimiter && holdsOnlyHeadings(content, delimiter) ? { start, end, delimiter, isNumbered } : undefined;
}

type CellReader = (row: string) => string | undefined;

/** Reads the column in which `upToName` ends, from a row with as many cells as the header. */
function readerByCount(header: string, upToName: string, delimiter: RegExp): CellReader {
  const count = cellsOf(header, delimiter).length;
  const column = cellsOf(upToName, delimiter).length - 1;
  return (row) => {
    const cells = cellsOf(row, delimiter);
    // A data frame numbers its rows, in a column with no heading.
    if (delimiter === SPACES && cells.length === count + 1 && /^\d+$/.test(cells[0] ?? '')) cells.shift();
    return cells.length === count ? cells[column]?.trim().replace(/^(["'])(.*)\1$/, '$2') : undefined;
  };
}

/** The line as a terminal shows it. */
const expandTabs = (line: string): string =>
  line.split('\t').reduce((shown, cell) => shown + ' '.repeat(TAB_WIDTH - (shown.length % TAB_WIDTH)) + cell);

/** The one-word cell that starts at an offset on the screen, if any does. */
function cellStartingAt(offset: number, line: string): string[] {
  const word = matchAt(PADDED_WORD, expandTabs(line.slice(0, 2 * LONGEST_HEADER)), offset)?.[0];
  return word ? [word] : [];
}

/** Gives a function from a line of the table to what may be its cell below the name that ends at `nameEnd`. */
function columnReader(text: string, header: Header, nameEnd: number): (line: string) => string[] {
  const { start, end, delimiter, isNumbered } = header;
  const headings = contentOf(text.slice(start, end), isNumbered);
  const upToName = contentOf(text.slice(start, nameEnd), isNumbered);
  // Tabs may each part two cells, or pad one.
  const readers = (delimiter === TAB ? [TAB, PADDING] : [delimiter]).map((one) =>
    readerByCount(headings, upToName, one),
  );
  const isPadded = delimiter === TAB || delimiter === SPACES;
  const screenOffset = expandTabs(text.slice(start, nameEnd)).search(LAST_CELL);
  return (line) => {
    const cells = unique(readers.flatMap((read) => read(contentOf(line, isNumbered)) ?? []));
    // An empty cell spoils the count, so the last resort is to look straight down.
    return cells.length === 0 && isPadded ? cellStartingAt(screenOffset, line) : cells;
  };
}

/** The cells below the name that stands from `start` to `end`, if its line is the header of a table. */
export function valuesInColumn(text: string, start: number, end: number): WrittenValue[] {
  const header = matchesAt(END_OF_CELL, text, end) ? headerAround(text, start) : undefined;
  if (!header) return [];
  const readCells = columnReader(text, header, end);
  const values: WrittenValue[] = [];
  for (let next = header.end + 1; next < text.length; ) {
    const lineStart = next;
    const line = lineFrom(text, lineStart);
    const content = contentOf(line, header.isNumbered);
    next += line.length + 1;
    if (BORDER.test(content)) continue;
    const cells = readCells(line);
    if (cells.length === 0) break;
    for (const value of cells) values.push({ value, start: lineStart + line.indexOf(value), isQuoted: false });
    // A row of mere words may be the header of another table, and is read as one in its turn.
    if (/pass|secret|token|key/i.test(line) && holdsOnlyHeadings(content, header.delimiter)) break;
  }
  return values;
}
