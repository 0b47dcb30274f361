// Fills the marks in a sample with secrets that are made at run time.
import { randomBytes, randomInt, randomUUID } from 'node:crypto';
import { token } from './fixture.mjs';

const pick = (letters) => letters[randomInt(letters.length)];
const word = () => `${pick('BDMPRT')}${[1, 2, 3].map(() => pick('aeiou') + pick('lmnrv')).join('')}`;

const SHAPES = {
  TOKEN: () => `${token(30)}7q`,
  HEX: () => `${randomBytes(15).toString('hex')}a7`,
  UUID: randomUUID,
  BASE64: () => `Q7${randomBytes(32).toString('base64').slice(2)}`,
  CHOSEN: () => `${word()}${randomInt(1000, 9999)}!`,
  PHRASE: () => [word(), word(), word(), word()].join('-').toLowerCase(),
  SIGNS: () => `k#${token(12)}^(-${token(12)}=+7`,
  WORD: () => `${word()}${randomInt(10, 99)}`,
};

/** `«TOKEN»` becomes a secret, `«64:dev:TOKEN»` the base64 of `dev:` and one, and `‹HEX›` a value that only looks like one. */
export function madeUp(sample) {
  const secrets = [];
  const lookAlikes = [];
  const make = (list, shape) => list[list.push(SHAPES[shape]()) - 1];
  const text = sample
    .replace(/«64:(.*?)([A-Z]+)»/g, (_, before, shape) => btoa(before + make(secrets, shape)))
    .replace(/«(\w+)»/g, (_, shape) => make(secrets, shape))
    .replace(/‹(\w+)›/g, (_, shape) => make(lookAlikes, shape));
  return { text, secrets, lookAlikes };
}
