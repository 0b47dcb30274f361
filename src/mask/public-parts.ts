// A private key holds its public key, which a certificate, a .pub file or a key set shows on purpose.
import { anyOf } from '../detect/patterns';
import type { Range } from '../detect/ranges';
import type { Occurrence } from './value-finder';

/** How the body of an OpenSSH key and of a DER one starts. */
const KEY_BODY = /^(?:b3BlbnNzaC1|M[HI])[\w+/=]{100}/;
const PUBLIC_PART = anyOf(
  [
    /(?:ssh-[a-z\d]+|ecdsa-sha2-\w+)[\w.@-]{0,30} AAAA[A-Za-z\d+/]+/, // a .pub file
    /-----BEGIN (?:CERTIFICATE|(?:RSA )?PUBLIC KEY)[A-Z ]{0,10}-----(?:(?!-----)[\s\S]){0,20000}-----END /,
    /"[nxy]": ?"[\w-]+"/, // a JSON Web Key
  ],
  'g',
);
const LONGEST_PUBLIC_PART = 20_100;
/** An occurrence can run on by chance, for a few characters. */
const CHANCE_OVERRUN = 4;

/** Takes occurrences that are in order, and drops those of a private key that lie in a public one. */
export function outsidePublicParts(occurrences: readonly Occurrence[], text: string): Occurrence[] {
  let part: Range = { start: 0, end: 0 };

  /** The search is slow, so it skips what lies far before `offset`, and goes on from where it stopped. */
  function findPartEndingAfter(offset: number): void {
    while (part.end <= offset) {
      PUBLIC_PART.lastIndex = Math.max(part.end, offset - LONGEST_PUBLIC_PART);
      const match = PUBLIC_PART.exec(text);
      part = match ? { start: match.index, end: PUBLIC_PART.lastIndex } : { start: text.length, end: text.length };
    }
  }

  return occurrences.filter(({ start, end, secret }) => {
    if (!KEY_BODY.test(secret.value)) return true;
    findPartEndingAfter(start);
    return start < part.start || end > part.end + CHANCE_OVERRUN;
  });
}
