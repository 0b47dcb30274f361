// Stretches of output that only show a secret once they are decoded.

export interface EncodedBlock {
  readonly start: number;
  readonly end: number;
  readonly readings: readonly string[];
}

/** Lines of xxd, od and hexdump: an offset, then groups of hex digits or spaced characters. */
const DUMP = /(?:^00[\da-f]{4,6}:? .{2,140}(?:\r?\n|$))+/gm;
/** Spelled out, since V8 runs a counted repeat several times slower. */
const atLeast = (digits: number): string => `${String.raw`[\w+/-]`.repeat(digits)}+`;

/**
 * Base64 or hex of 32 digits or more, then the lines that it wraps onto. Such a run fills one of the text's blocks of 16,
 * so the search hops from block to block.
 */
const LONG_RUN = new RegExp(
  String.raw`(?:${'.'.repeat(16)})*?${atLeast(16)}(?<=(${atLeast(32)}))((?:\r?\n${atLeast(4)}(?![^\r\n=]))*)`,
  'gsy',
);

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

export function encodedBlocks(text: string): EncodedBlock[] {
  const dumps = text.startsWith('00') || text.includes('\n00') ? [...text.matchAll(DUMP)] : [];
  const blocks = dumps.map(({ 0: dump, index }) => ({
    start: index,
    end: index + dump.trimEnd().length,
    readings: dumpReadings(dump),
  }));
  for (const match of text.matchAll(LONG_RUN)) {
    const [run, end] = [`${match[1]}${match[2]}`, match.index + match[0].length];
    if (MAY_BE_TEXT.test(run)) blocks.push({ start: end - run.length, end, readings: runReadings(run) });
  }
  return blocks;
}
