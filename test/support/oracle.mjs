// Says whether a text gives a secret away. It shares no code with the masker that it judges.
const bytes = (text, encoding) => Buffer.from(text, encoding).toString('latin1');
const character = (_, hex) => String.fromCharCode(parseInt(hex, 16));
const swapPairs = (text) => text.replace(/([\s\S])([\s\S])/g, '$2$1');
const squeeze = (text) => text.replace(/\s+/g, '');

/** Decodes every run matching `pattern`, once from each of its first `alignments` characters. */
const decodeRuns = (text, pattern, encoding, alignments) =>
  (squeeze(text).match(pattern) ?? [])
    .flatMap((run) => Array.from({ length: alignments }, (_, skip) => bytes(run.slice(skip), encoding)))
    .join('\0');

/** Drops the offset and text columns of xxd, od and hexdump. */
const dumpBody = (text) =>
  text.replace(/^[0-9a-f]{8}: (.*?)(?: {2}.*)?$/gim, '$1').replace(/^[0-9a-f]{6,8} +| {2}[|>].*[|<]$/gim, '');

const DECODERS = [
  (text) => squeeze(dumpBody(text)), // wrapped or spaced out, as by fold or od -c
  (text) => [...text].reverse().join(''),
  (text) => decodeRuns(text, /[\w+/-]{16,}/g, 'base64', 4),
  (text) => decodeRuns(text, /[0-9a-f]{24,}/gi, 'hex', 2),
  (text) => decodeRuns(dumpBody(text), /[0-9a-f]{24,}/gi, 'hex', 2),
  (text) =>
    (squeeze(dumpBody(text)).match(/[0-9a-f]{24,}/gi) ?? []).map((run) => swapPairs(bytes(run, 'hex'))).join('\0'), // od -x
  (text) => text.replace(/%([0-9a-f]{2})/gi, character),
  (text) =>
    text
      .replace(/\\u([0-9a-f]{4})/gi, character)
      .replace(/\\[nrt]/g, '\n')
      .replace(/\\(["/\\])/g, '$1'),
];

/**
 * True when `text` holds a secret, or `run` consecutive characters of its
 * random part, as is or under one or two layers of the encodings above.
 * A secret given as a plain string counts as random from end to end.
 */
export function leaks(text, secrets, run = 12) {
  const needles = secrets
    .flatMap((secret) => {
      const { value, random } = typeof secret === 'string' ? { value: secret, random: secret } : secret;
      return [value, ...Array.from({ length: random.length - run + 1 }, (_, at) => random.slice(at, at + run))];
    })
    .filter(Boolean);
  if (needles.length === 0) return false;
  const pattern = new RegExp(needles.map((needle) => needle.replace(/\W/g, '\\$&')).join('|'));
  const search = (view, depth) =>
    pattern.test(view) ||
    (depth > 0 &&
      DECODERS.some((decode) => {
        const decoded = decode(view);
        return decoded !== view && search(decoded, depth - 1);
      }));
  return search(text, 2);
}

/** Every string in the requests, once, so that JSON escaping hides nothing from the oracle. */
export function sentText(requests) {
  const strings = new Set();
  for (const raw of requests) {
    JSON.parse(raw, (_, value) => {
      if (typeof value === 'string') strings.add(value);
      return value;
    });
  }
  return [...strings].join('\0');
}
