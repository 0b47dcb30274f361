// The parts of a random value that many other values have too. A fragment of those gives nothing away.
import { anyOf } from './patterns';
import { isHexKey, looksRandom } from './randomness';

const SHARED_START = anyOf([
  /^(?:[a-z]+\d{0,2}[-_]){1,4}/, // a provider's prefix, as in sk-ant-api03-
  /^(?:eyJ[\w-]+\.){1,2}/, // a JWT's header and claims
  /^MI.{6,10}Bg.{26}/, // the algorithm of a PKCS #8 key
  /^b3BlbnNzaC1.{80}/, // the header of an OpenSSH key
  /^LS0tLS1CRUdJT.{80}/, // a key's armour, where the whole is kept in base64
]);
const ARMOURED_KEY_IN_BASE64 = /^LS0tLS1CRUdJT.{140}/;
const CLOSING_ARMOUR_IN_BASE64 = 48;
const SHORTEST_OWN_PART = 12;

export function sharedStartLength(value: string): number {
  const shared = SHARED_START.exec(value)?.[0] ?? '';
  if (value.length - shared.length < SHORTEST_OWN_PART || isHexKey(value)) return 0;
  const isRandomByChance = /[-_]$/.test(shared) && looksRandom(shared);
  return isRandomByChance ? 0 : shared.length;
}

export const sharedEndLength = (value: string): number =>
  ARMOURED_KEY_IN_BASE64.test(value) ? CLOSING_ARMOUR_IN_BASE64 : 0;
