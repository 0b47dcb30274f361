// Printing. Paths and names come from users' files, so control characters are taken out.
import { printable } from '../core/text';

export { table } from '../core/table';

export function printAll(lines: readonly string[]): void {
  if (lines.length > 0) console.log('%s', lines.map(printable).join('\n'));
}

export const print = (...lines: string[]): void => printAll(lines);

export const warn = (message: string): void => console.error(`serein: ${printable(message)}`);

export const printJson = (value: unknown): void => console.log(JSON.stringify(value, null, 2));
