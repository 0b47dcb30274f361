// Rows in SQL, as dumps and query logs print them: a list of columns, and then the values in the same order.
import type { Candidate, WrittenValue } from './candidate';
import type { Hints } from './hints';
import { anyOf, endOfMatch, inSequence, matchAt } from './patterns';
import type { Rule } from './rule';
import { roleOfLabel } from './variable-names';

export const SQL_RULE: Rule = {
  id: 'sql-row',
  reason: "A row's value is a secret where its column has a secret's name.",
  matches: [
    "INSERT INTO clients (name, api_key, seen) VALUES ('a, b', '{{hex32}}', now()),\n  ('it''s', '{{hex32}}', NULL);",
    'insert into `users` (`password`, `id`) values ("{{chosen}}", 1)',
    'COPY public.clients (id, api_key) FROM stdin;\n1\t{{alnum32}}\n2\t{{alnum32}}\n\\.\n',
  ],
  ignores: [
    "INSERT INTO users (id, password_hash) VALUES ('{{uuid}}', '{{hex64}}');",
    "INSERT INTO settings (key, value) VALUES ('{{uuid}}', 'a');",
    'INSERT INTO sessions (id, token) VALUES ($1, $2);',
  ],
};

/** A statement starts with one of these, in any letter case. */
export const SQL_STATEMENTS = ['INSERT INTO ', 'COPY '];

const TABLE_AND_COLUMNS = inSequence(
  [/[\w."`[\]]{1,200} ?/, /\(([\w\s,"`[\]]{1,4000})\)\s*/, /(VALUES|FROM stdin;)/],
  'iy',
);
const ROW_START = /,?\s*(?:\d+[\t→]\s*)?\(/y;
const STRING = anyOf([/'((?:[^'\\]|''|\\.){0,8000})'/, /"([^"]{0,8000})"/]);
const NUMBER_OR_CALL = /[^\s,()'"]{1,100}(?:\([^()]{0,200}\))?/;
/** The groups are the string in either kind of quotes, and the sign after the cell. */
const CELL = inSequence([/\s*/, anyOf([inSequence([/N?/, STRING, /(?:::\w+)?/]), NUMBER_OR_CALL]), /\s*([,)])/], 'dy');
const COPIED_ROW = /\r?\n(?!\\\.|[^\r\n]*COPY )([^\r\n]+)/y;

/** A row has a value for each column that holds a text. */
type Row = (WrittenValue | undefined)[];

function* insertedRows(text: string, from: number): Generator<Row> {
  for (let at = endOfMatch(ROW_START, text, from); at !== undefined; at = endOfMatch(ROW_START, text, at)) {
    const row: Row = [];
    for (let isLast = false; !isLast; ) {
      const cell = matchAt(CELL, text, at);
      if (!cell) return;
      const range = cell.indices?.[1] ?? cell.indices?.[2];
      row.push(range && { value: text.slice(...range), start: range[0], isQuoted: true });
      isLast = cell[3] === ')';
      at += cell[0].length;
    }
    yield row;
  }
}

/** PostgreSQL's dumps have a line for each row, with tabs between its values. */
function* copiedRows(text: string, from: number): Generator<Row> {
  for (let line = matchAt(COPIED_ROW, text, from); line; ) {
    const [whole, content = ''] = line;
    const end = line.index + whole.length;
    const row: Row = [];
    let start = end - content.length;
    for (const value of content.split('\t')) {
      row.push({ value, start, isQuoted: true });
      start += value.length + 1;
    }
    yield row;
    line = matchAt(COPIED_ROW, text, end);
  }
}

/** `at` is where one of `SQL_STATEMENTS` ends. */
export function valuesInSqlRows(text: string, at: number, hints?: Hints): Candidate[] {
  const [header, columnList, keyword] = matchAt(TABLE_AND_COLUMNS, text, at) ?? [];
  if (!header || !columnList) return [];
  const columns = columnList.split(',').map((column) => column.replace(/\W/g, ''));
  const roles = columns.map((column) => roleOfLabel(column, hints));
  if (roles.every((role) => !role)) return [];
  const candidates: Candidate[] = [];
  const readRows = keyword?.endsWith(';') ? copiedRows : insertedRows;
  for (const row of readRows(text, at + header.length)) {
    // A tool may have put a number before each line, so cells are counted from the end.
    if (row.length < columns.length) break;
    for (const [column, cell] of row.slice(-columns.length).entries()) {
      const [label = '', role] = [columns[column], roles[column]];
      if (cell && role) candidates.push({ ...cell, rule: SQL_RULE.id, evidence: 'syntax', role, label });
    }
  }
  return candidates;
}
