import { printable } from '../core/text';

export function print(...lines: string[]): void {
  for (const line of lines) console.log(printable(line));
}

export const warn = (message: string): void => console.error(`serein: ${printable(message)}`);

export const printJson = (value: unknown): void => console.log(JSON.stringify(value, null, 2));

/** Rows as aligned columns. */
export function table(rows: readonly (readonly string[])[], indent = '  '): string[] {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const widths = (rows[0] ?? []).map((_, column) => width(column));
  return rows.map((row) => (indent + row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ')).trimEnd());
}
