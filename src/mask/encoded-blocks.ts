// Parts of an output that show a secret only once they are decoded: hex dumps, and long runs of base64 or hex.
import { anyOf, endOfMatch, matchesAt } from '../detect/patterns';
import type { Range } from '../detect/ranges';
import type { ScannedText } from '../detect/scanned-text';

export interface EncodedBlock extends Range {
  /** What the block may stand for. */
  readonly readings: readonly string[];
}

const decode = (digits: string, encoding: 'hex' | 'base64'): string => Buffer.from(digits, encoding).toString('latin1');

/** Lines of xxd, od and hexdump: an offset, then groups of hex digits or spaced characters. */
const DUMP = /(?:^00[\da-f]{4,6}:? .{2,140}(?:\r?\n|$))+/gm;
const DUMP_OFFSET = /^\w+:? +/gm;
/** The hex of one line, without the column of characters after it. `hexdump -C` puts two spaces in the middle. */
const DUMP_GROUPS = /^(?:(?:[\da-f]{2}){1,4}(?: | {2}(?=[\da-f]{2} [\da-f]{2} )|$))+/gm;

function readingsOfDump(dump: string): string[] {
  const body = dump.replace(DUMP_OFFSET, '');
  const digits = (body.match(DUMP_GROUPS) ?? []).join('').replaceAll(' ', '');
  const bytes = decode(digits, 'hex');
  // od and hexdump print 16-bit words with their bytes swapped.
  return [body, bytes, bytes.replace(/(.)(.)/gs, '$2$1')];
}

function dumpsIn({ text, bytes }: ScannedText): EncodedBlock[] {
  if (!text.startsWith('00') && !bytes.includes('\n00')) return [];
  return Array.from(text.matchAll(DUMP), ({ 0: dump, index }) => ({
    start: index,
    end: index + dump.trimEnd().length,
    readings: readingsOfDump(dump),
  }));
}

/** A shorter run holds too little to be worth decoding. The encodings of a known value are sought by themselves. */
const SHORTEST_RUN = 32;
/** In base64 and in hex of plain text, each group starts with one of few digits. Most hashes and ids fail this at once. */
const MAY_BE_TEXT = anyOf([/(?:[CDI-Za-f]...){6}/, /(?:[0-7].){12}/], 'y');
const PRINTABLE = /^[\t\n\r -~]*$/;
const NEXT_WRAPPED_LINE = /\r?\n[\w+/-]{4,}(?![^\r\n=])/y;

function readingsOfRun(run: string): string[] {
  const digits = run.replaceAll('\n', '').replaceAll('\r', '');
  const encoding = /[^\da-f]/i.test(digits) ? 'base64' : 'hex';
  // Hashes and images decode to noise, which holds no second layer.
  return PRINTABLE.test(decode(digits.slice(0, 24), encoding)) ? [decode(digits, encoding)] : [];
}

function endOfWrappedLines(text: string, firstLineEnd: number): number {
  let end = firstLineEnd;
  for (let next: number | undefined = end; next; next = endOfMatch(NEXT_WRAPPED_LINE, text, end)) end = next;
  return end;
}

function encodedRunsIn({ text, longRuns }: ScannedText): EncodedBlock[] {
  const blocks: EncodedBlock[] = [];
  let end = 0;
  for (const run of longRuns) {
    const { start } = run;
    if (start < end || run.end - start < SHORTEST_RUN || !matchesAt(MAY_BE_TEXT, text, start)) continue;
    end = endOfWrappedLines(text, run.end);
    blocks.push({ start, end, readings: readingsOfRun(text.slice(start, end)) });
  }
  return blocks;
}

export const encodedBlocksIn = (scan: ScannedText): EncodedBlock[] => dumpsIn(scan).concat(encodedRunsIn(scan));
