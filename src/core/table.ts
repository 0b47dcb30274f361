/** Rows as aligned columns. */
export function table(rows: readonly (readonly string[])[], indent = '  '): string[] {
  const widthOf = (column: number): number => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0);
  const widths = (rows[0] ?? []).map((_, column) => widthOf(column));
  return rows.map((row) => {
    const cells = row.map((cell, column) => cell.padEnd(widths[column] ?? 0));
    return (indent + cells.join('  ')).trimEnd();
  });
}
