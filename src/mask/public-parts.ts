// A private key holds its public key, which a certificate, a .pub file or a key set shows on purpose.
import { anyOf } from '../detect/rule';
import type { Sighting } from './value-finder';

/** How the body of an OpenSSH key and of a DER one starts. */
const KEY_BODY = /^(?:b3BlbnNzaC1|M[HI])[\w+/=]{100}/;
const PUBLIC_PART = anyOf(
  [
    /(?:ssh-[a-z\d]+|ecdsa-sha2-\w+)(?:[\w.@-]{0,30}) AAAA[A-Za-z\d+/]+/,
    /-----BEGIN (?:CERTIFICATE|(?:RSA )?PUBLIC KEY)[A-Z ]{0,10}-----(?:(?!-----)[\s\S]){0,20000}-----END /,
    /"[nxy]": ?"[\w-]+"/,
  ],
  'g',
);

/** Takes sightings that are in order. */
export function outsidePublicParts(sightings: Sighting[], text: string): Sighting[] {
  if (!sightings.some(({ secret }) => KEY_BODY.test(secret.value))) return sightings;
  const parts = Array.from(text.matchAll(PUBLIC_PART), ({ 0: part, index }) => ({
    start: index,
    end: index + part.length,
  }));
  let at = 0;
  return sightings.filter(({ start, end, secret }) => {
    while ((parts[at]?.end ?? text.length) <= start) at++;
    const part = parts[at];
    // A match can run on by chance, for a few characters.
    const isInside = part !== undefined && start >= part.start && end <= part.end + 4;
    return !(isInside && KEY_BODY.test(secret.value));
  });
}
