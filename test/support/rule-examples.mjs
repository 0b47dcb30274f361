// Fills the examples of the detection rules with made-up values. The notation is that of src/detect/rule.ts.
import fc from 'fast-check';

const [DIGITS, LOWER] = ['0123456789', 'abcdefghijklmnopqrstuvwxyz'];
const UPPER = LOWER.toUpperCase();
const ALPHABETS = {
  alnum: UPPER + LOWER + DIGITS,
  upper: UPPER + DIGITS,
  lower: LOWER + DIGITS,
  hex: `${DIGITS}abcdef`,
  digits: DIGITS,
  base64_: `${UPPER}${LOWER}${DIGITS}+/`,
};

/** Gives `fill(example)`, which returns the text and the values in it. One seed always gives the same values. */
export function exampleFiller(seed) {
  let numbers = [];
  let batch = 0;
  function below(limit) {
    if (numbers.length === 0) numbers = fc.sample(fc.noBias(fc.nat()), { seed: seed * 1000 + batch++, numRuns: 5000 });
    return numbers.pop() % limit;
  }
  const pick = (length, from) => Array.from({ length }, () => from[below(from.length)]).join('');
  const name = () => pick(1, 'BDMPRT') + [1, 2, 3].map(() => pick(1, 'aeiou') + pick(1, 'lmnrv')).join('');
  const shapes = {
    uuid: () => [8, 4, 4, 4, 12].map((length) => pick(length, ALPHABETS.hex)).join('-'),
    word: () => `${name()}${10 + below(90)}`,
    chosen: () => `${name()}${1950 + below(80)}!`,
  };
  return function fill(example) {
    const values = [];
    const text = example.replace(
      /\{\{(?:(uuid|word|chosen)|(base64_|[a-z]+)(\d+))\}\}/g,
      (_, shape, alphabet, length) => {
        values.push(shape ? shapes[shape]() : pick(Number(length), ALPHABETS[alphabet]));
        return values.at(-1);
      },
    );
    return { text, values };
  };
}
