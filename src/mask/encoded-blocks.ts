// Stretches of output that only show a secret once they are decoded.
import type { Stretch } from '../detect/long-runs';
import { endOfMatch } from '../detect/rule';

export interface EncodedBlock {
  readonly start: number;
  readonly end: number;
  readonly readings: readonly string[];
}

/** Lines of xxd, od and hexdump: an offset, then groups of hex digits or spaced characters. */
const DUMP = /(?:^00[\da-f]{4,6}:? .{2,140}(?:\r?\n|$))+/gm;
/** A shorter run holds too little to be worth decoding. The encodings of a known value are sought by themselves. */
const SHORTEST_RUN = 32;
const WRAPPED_LINE = /\r?\n[\w+/-]{4,}(?![^\r\n=])/y;

/** In the encoding of plain text, each group starts with one of few digits. Most hashes and ids fail this at once. */
const MAY_BE_TEXT = /^(?:[CDI-Za-f]...){6}|^(?:[0-7].){12}/;

const decoded = (digits: string, encoding: 'hex' | 'base64'): string =>
  Buffer.from(digits, encoding).toString('latin1');

function dumpReadings(dump: string): string[] {
  const body = dump.replace(/^\w+:? +/gm, '');
  const digits = [...body.matchAll(/^(?:(?:[\da-f]{2}){1,4}(?: | {2}(?=[\da-f]{2} [\da-f]{2} )|$))+/gm)].join('');
  const bytes = decoded(digits.replace(/[ ,]/g, ''), 'hex');
  // od and hexdump print 16-bit words with their bytes swapped.
  return [body, bytes, bytes.replace(/(.)(.)/gs, '$2$1')];
}

function runReadings(run: string): string[] {
  const digits = run.replaceAll('\n', '').replaceAll('\r', '');
  const encoding = /[^\da-f]/i.test(digits) ? 'base64' : 'hex';
  // Hashes and images decode to noise, which holds no second layer.
  return /^[\t\n\r -~]*$/.test(decoded(digits.slice(0, 24), encoding)) ? [decoded(digits, encoding)] : [];
}

export function encodedBlocks(text: string, runs: readonly Stretch[]): EncodedBlock[] {
  const dumps = text.startsWith('00') || text.includes('\n00') ? [...text.matchAll(DUMP)] : [];
  const blocks = dumps.map(({ 0: dump, index }) => ({
    start: index,
    end: index + dump.trimEnd().length,
    readings: dumpReadings(dump),
  }));
  let end = 0;
  for (const { start, end: lineEnd } of runs) {
    if (start < end || lineEnd - start < SHORTEST_RUN || !MAY_BE_TEXT.test(text.slice(start, lineEnd))) continue;
    end = lineEnd;
    for (let next: number | undefined = end; next; next = endOfMatch(WRAPPED_LINE, text, end)) end = next;
    blocks.push({ start, end, readings: runReadings(text.slice(start, end)) });
  }
  return blocks;
}
