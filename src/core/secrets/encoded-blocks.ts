// Stretches of output that only show a secret once they are decoded.

export interface EncodedBlock {
  readonly start: number;
  readonly end: number;
  readonly readings: readonly string[];
}

/** Lines of xxd, od and hexdump: an offset, then groups of hex digits or spaced characters. */
const DUMP = /(?:^[\da-f]{6,8}:? .{2,140}(?:\r?\n|$))+/gm;
/** Base64 or hex, wrapped or not. */
const LONG_RUN = /(?<![\w+/-])[\w+/-]{32,}(?:\r?\n[\w+/-]{4,}(?![^\r\n=]))*/g;

const fromHex = (digits: string): string =>
  digits.replace(/../g, (pair) => String.fromCharCode(Number.parseInt(pair, 16)));

function dumpReadings(dump: string): string[] {
  const body = dump.replace(/^\w+:? +/gm, '');
  const digits = [...body.matchAll(/^(?:(?:[\da-f]{2}){1,4}(?: | {2}(?=[\da-f]{2} [\da-f]{2} )|$))+/gm)].join('');
  const bytes = fromHex(digits.replace(/[ ,]/g, ''));
  // od and hexdump print 16-bit words with their bytes swapped.
  return [body, bytes, bytes.replace(/(.)(.)/gs, '$2$1')];
}

function runReadings(run: string): string[] {
  const decode = (text: string): string => {
    if (/^[\da-f\s]+$/i.test(text)) return fromHex(text.replace(/\s/g, ''));
    const standard = text.replace(/\s/g, '').replaceAll('-', '+').replaceAll('_', '/');
    return atob(standard.length % 4 === 1 ? standard.slice(0, -1) : standard);
  };
  // Hashes and images decode to noise, which holds no second layer.
  return /^[\t\n\r -~]*$/.test(decode(run.slice(0, 24))) ? [decode(run)] : [];
}

export function encodedBlocks(text: string): EncodedBlock[] {
  const blocks = (pattern: RegExp, decode: (block: string) => string[]): EncodedBlock[] =>
    Array.from(text.matchAll(pattern), ({ 0: block, index }) => ({
      start: index,
      end: index + block.trimEnd().length,
      readings: decode(block),
    }));
  const isDump = (block: string): boolean => /^0{3}|^\w{7,8}:? +(\S{1,4} +){7}/.test(block);
  return [...blocks(DUMP, (block) => (isDump(block) ? dumpReadings(block) : [])), ...blocks(LONG_RUN, runReadings)];
}
