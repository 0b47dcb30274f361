// Stretches of output that only show a secret once they are decoded.

export interface EncodedBlock {
  readonly start: number;
  readonly end: number;
  readonly readings: readonly string[];
}

/** Lines of xxd, od and hexdump: an offset, then groups of hex digits or spaced characters. */
const DUMP = /(?:^00[\da-f]{4,6}:? .{2,140}(?:\r?\n|$))+/gm;
/** Base64 or hex, wrapped or not. */
const LONG_RUN = /[\w+/-]{32,}(?:\r?\n[\w+/-]{4,}(?![^\r\n=]))*/y;
const SHORTEST_RUN = 32;
const IN_RUN = new Uint8Array(256).fill(1, 47, 58).fill(1, 65, 91).fill(1, 97, 123);
for (const sign of '+-_') IN_RUN[sign.charCodeAt(0)] = 1;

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

/** Steps back from the end of each possible run, so that most of an ordinary text is never looked at. */
function longRuns(text: string): RegExpExecArray[] {
  const runs: RegExpExecArray[] = [];
  for (let start = 0; start + SHORTEST_RUN <= text.length; ) {
    let at = start + SHORTEST_RUN - 1;
    while (at >= start && IN_RUN[text.charCodeAt(at) & 255]) at--;
    LONG_RUN.lastIndex = start;
    const run = at < start && LONG_RUN.exec(text);
    if (run) runs.push(run);
    start = run ? LONG_RUN.lastIndex + 1 : Math.max(at, start) + 1;
  }
  return runs;
}

export function encodedBlocks(text: string): EncodedBlock[] {
  const block = (found: RegExpExecArray, readings: string[]): EncodedBlock => ({
    start: found.index,
    end: found.index + found[0].trimEnd().length,
    readings,
  });
  const dumps = text.startsWith('00') || text.includes('\n00') ? [...text.matchAll(DUMP)] : [];
  return [
    ...dumps.map((dump) => block(dump, dumpReadings(dump[0]))),
    ...longRuns(text).map((run) => block(run, runReadings(run[0]))),
  ];
}
