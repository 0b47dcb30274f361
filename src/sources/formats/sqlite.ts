// The text cells of a SQLite file, as laid out in https://www.sqlite.org/fileformat.html. Node 20 has no reader of its
// own, and a library would be a native module or a megabyte of WebAssembly.
import { attempt } from '../../platform/files';
import { flatten } from './data';
import type { Setting } from './setting';

const MAGIC = 'SQLite format 3\0';
const FILE_HEADER_SIZE = 100;
const [INTERIOR_PAGE, LEAF_PAGE] = [5, 13];
/** The sizes of the cell types below 12, which are null and numbers. */
const NUMBER_SIZES = [0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0];

type Cell = string | number | undefined;

export const isSqlite = (bytes: Buffer): boolean => bytes.toString('latin1', 0, MAGIC.length) === MAGIC;

/** Gives the number and the offset after it. Each byte holds seven bits, except that a ninth holds eight. */
function readVarint(bytes: Buffer, start: number): [value: number, end: number] {
  let value = 0;
  for (let at = start; ; at++) {
    const byte = bytes.readUInt8(at);
    if (at - start === 8) return [value * 256 + byte, at + 1];
    value = value * 128 + (byte & 0x7f);
    if (byte < 0x80) return [value, at + 1];
  }
}

/** A record is a header with the type of each cell, and then the cells. Blobs are read as text. */
function cellsOf(record: Buffer): Cell[] {
  const cells: Cell[] = [];
  const [headerSize, firstType] = readVarint(record, 0);
  let start = headerSize;
  for (let at = firstType; at < headerSize; ) {
    const [type, next] = readVarint(record, at);
    const size = NUMBER_SIZES[type] ?? Math.floor((type - 12) / 2);
    if (type >= 12) cells.push(record.toString('utf8', start, start + size));
    else cells.push(size >= 1 && size <= 4 ? record.readIntBE(start, size) : undefined);
    start += size;
    at = next;
  }
  return cells;
}

class Database {
  readonly #pageSize: number;
  readonly #usableSize: number;
  /** Each page has one owner, so a damaged file cannot lead in a circle. */
  readonly #pagesRead = new Set<number>();

  constructor(private readonly bytes: Buffer) {
    const size = bytes.readUInt16BE(16);
    this.#pageSize = size === 1 ? 65536 : size;
    this.#usableSize = this.#pageSize - bytes.readUInt8(20);
  }

  /** The rows of the table whose tree starts at this page. */
  rows(pageNumber: number): Cell[][] {
    const page = this.#page(pageNumber);
    const header = page.subarray(pageNumber === 1 ? FILE_HEADER_SIZE : 0);
    const offsets = (headerSize: number): number[] =>
      Array.from({ length: header.readUInt16BE(3) }, (_, at) => header.readUInt16BE(headerSize + 2 * at));
    if (header[0] === LEAF_PAGE) return offsets(8).map((offset) => cellsOf(this.#record(page, offset)));
    if (header[0] !== INTERIOR_PAGE) return [];
    const children = [...offsets(12).map((offset) => page.readUInt32BE(offset)), header.readUInt32BE(8)];
    return children.flatMap((child) => this.rows(child));
  }

  #page(number: number): Buffer {
    if (this.#pagesRead.has(number)) throw new Error('A page is used twice.');
    this.#pagesRead.add(number);
    const start = (number - 1) * this.#pageSize;
    return this.bytes.subarray(start, start + this.#usableSize);
  }

  /** A long record goes on in a chain of overflow pages. The formulas are those of the format. */
  #record(page: Buffer, offset: number): Buffer {
    const [size, rowIdStart] = readVarint(page, offset);
    const [, start] = readVarint(page, rowIdStart);
    const most = this.#usableSize - 35;
    if (size <= most) return page.subarray(start, start + size);
    const least = Math.floor(((this.#usableSize - 12) * 32) / 255) - 23;
    const surplus = least + ((size - least) % (this.#usableSize - 4));
    const end = start + (surplus <= most ? surplus : least);
    const parts = [page.subarray(start, end)];
    for (let next = page.readUInt32BE(end); next !== 0; ) {
      const overflow = this.#page(next);
      parts.push(overflow.subarray(4));
      next = overflow.readUInt32BE(0);
    }
    return Buffer.concat(parts).subarray(0, size);
  }
}

/** `CREATE TABLE t (id TEXT, "value" DECIMAL(8, 2))` gives `id` and `value`. */
const columnsOf = (definition: string): string[] =>
  definition
    .slice(definition.indexOf('(') + 1)
    .replace(/\([^()]*\)/g, '')
    .split(',')
    .map((column) => /\w+/.exec(column)?.[0] ?? '');

/** Each text under the names of its table and its column. A damaged table gives nothing. */
export function sqliteValues(bytes: Buffer): Setting[] {
  const database = attempt(() => new Database(bytes));
  const rowsAt = (page: Cell): Cell[][] => attempt(() => database?.rows(Number(page))) ?? [];
  // The first page lists the tables.
  return rowsAt(1).flatMap(([type, table, , firstPage, definition]) => {
    if (type !== 'table') return [];
    const columns = columnsOf(String(definition));
    const rows = rowsAt(firstPage).map((cells) => Object.fromEntries(cells.map((cell, at) => [columns[at], cell])));
    return flatten({ [String(table)]: rows });
  });
}
