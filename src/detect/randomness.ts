// Tells generated tokens from words, host names and versions.

/** For each letter from a to z, the letters that commonly follow it in English and in code. */
const FOLLOWERS = (
  'bcdfgiklmnprstuvwxyz aeilorsuy acehiklortuy abdegilorsuy abcdefgilmnpqrstvwxy aefilortuy aeghilnorsu ' +
  'aeiortuy abcdefglmnoprstvxz aeosu aeiosu adeilopstuy abeimopsuy acdefgiknostuvy abcdfgiklmnoprstuvwxy ' +
  'aehiloprstu lu acdegiklmnorstuvy acehiklopqstuwy acehiloprstuwy abcdegilmnprst aeio aehinors aeipt elmnops aeio'
).split(' ');

const [OTHER, SEPARATOR, DIGIT, CAPITAL] = [0, 1, 2, 3];
const KINDS = new Uint8Array(128).fill(DIGIT, 48, 58).fill(CAPITAL, 65, 91);
for (const separator of '-_./:@, ') KINDS[separator.charCodeAt(0)] = SEPARATOR;

/** The share of neighbouring characters that words seldom put side by side: about 0.1 in prose, 0.7 in a token. */
export function oddness(text: string): number {
  let odd = 0;
  for (let at = 1; at < text.length; at++) {
    const first = text.charCodeAt(at - 1);
    const second = text.charCodeAt(at);
    const firstKind = KINDS[first] ?? OTHER;
    const secondKind = KINDS[second] ?? OTHER;
    if (firstKind === SEPARATOR || secondKind === SEPARATOR) continue;
    if (firstKind === DIGIT || secondKind === DIGIT) odd += firstKind === secondKind ? 0 : 1;
    else if (firstKind !== CAPITAL && secondKind === CAPITAL) odd++;
    else if ((first | second) < 128 && !FOLLOWERS[(first | 32) - 97]?.includes(String.fromCharCode(second | 32))) odd++;
  }
  return odd / Math.max(text.length - 1, 1);
}

const REPEATED = /^(.{1,6}?)\1+.{0,5}$/s;
const HEX = /^(?=.*[a-f])(?=.*\d)[\da-f-]{16,}$/i;

const isRandomRun = (text: string): boolean => !REPEATED.test(text) && (HEX.test(text) || oddness(text) >= 0.3);

/** Words or digits beside a random part, as in `shpat_…` and `…-us12`, do not make it any less so. */
export const looksRandom = (text: string): boolean =>
  text.length >= 12 && (isRandomRun(text) || (text.match(/[A-Za-z\d]{16,}/g)?.some(isRandomRun) ?? false));

/** What many values share: a provider's prefix, a JWT's header and claims, the fixed start of a private key. */
const SHARED_START = /^(?:(?:[a-z]+\d{0,2}[-_]){1,4}|(?:eyJ[\w-]+\.){1,2}|MI.{6,10}Bg.{26}|b3BlbnNzaC1.{80})/;

/** Where the part that is this value's own begins. */
export function randomStart(value: string): number {
  const shared = SHARED_START.exec(value)?.[0] ?? '';
  const isPrefix = value.length - shared.length >= 12 && !(/[-_]$/.test(shared) && looksRandom(shared));
  return isPrefix && !HEX.test(value) ? shared.length : 0;
}
