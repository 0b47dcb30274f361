/** Rows as aligned columns. */
export function table(rows: readonly (readonly string[])[], indent = '  '): string[] {
  const width = (column: number): number => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0);
  const widths = (rows[0] ?? []).map((_, column) => width(column));
  const pad = (cell: string, column: number): string =>
    column < widths.length - 1 ? cell.padEnd(widths[column] ?? 0) : cell;
  return rows.map((row) => (indent + row.map(pad).join('  ')).trimEnd());
}
