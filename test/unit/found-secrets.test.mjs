// Outputs of tools that no rule was written for, and their look-alikes. The samples are model-written.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createMasker, MASK } from '../../src/mask/masker';
import { exampleFiller } from '../support/rule-examples.mjs';

const fill = exampleFiller(Number(process.env.SEED ?? 1));

/** One sample to a line, with ⏎ for a line break. */
const samplesIn = (name) =>
  readFileSync(`test/samples/${name}.txt`, 'utf8')
    .split('\n')
    .filter((line) => line && !line.startsWith('## '))
    .map((line) => line.replaceAll('⏎', '\n'));

const mask = (text, options) => createMasker([], () => false).mask(text, options).text;

/** As agents' tools and people's editors pass a text on. */
const DRESSINGS = [
  (text) => text,
  (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}\r\n`,
  (text) => text.replace(/^/gm, '    12\t'),
];

test.each([
  ['secrets-in-output', {}],
  ['secrets-in-prompts', { isPrompt: true }],
])('%s are masked', (name, options) => {
  const leaking = samplesIn(name).filter((sample) => {
    const { text, values } = fill(sample);
    expect(values, sample).not.toEqual([]);
    return DRESSINGS.some((dress) => values.some((value) => mask(dress(text), options).includes(value.slice(-12))));
  });
  expect(leaking).toEqual([]);
});

test.each([
  ['look-alikes-in-output', {}],
  ['look-alikes-in-prompts', { isPrompt: true }],
])('%s stay as they are', (name, options) => {
  const changed = samplesIn(name)
    .map((sample) => fill(sample).text)
    .flatMap(
      (text) => DRESSINGS.map((dress) => mask(dress(text), options)).find((masked) => masked.search(MASK) >= 0) ?? [],
    );
  expect(changed).toEqual([]);
});

test('wrapped base64, as in certificates and attachments, stays as it is', () => {
  const { text } = fill('{{base64_64}}\n'.repeat(8000));
  expect(mask(text).match(MASK)).toBeNull();
});

test.each([
  ['BACKUP_PASSWORD = "‹{{word}} {{word}} {{word}}›";', {}],
  ['wifi_password: ‹Tango-River7-Maple›', {}],
  ['passphrase: "‹tango river maple stone›"', {}],
  ["La phrase secrète c'est bien ‹{{word}}-{{word}}-{{word}}›, je crois.", { isPrompt: true }],
])('a phrase is masked as one value: %s', (sample, options) => {
  const { text } = fill(sample);
  expect(mask(text.replace(/[‹›]/g, ''), options).replace(MASK, '■')).toBe(text.replace(/‹.*›/, '■'));
});

test('a plain word is masked where it is assigned as a password, and nowhere else', () => {
  const masked = mask(`DB_PASSWORD=sunshine ROOT_PASSWORD=sunshine\n${' '.repeat(600)}a day of sunshine`);
  expect(masked.replace(MASK, '■').replace(/ +/g, ' ')).toBe('DB_PASSWORD=■ ROOT_PASSWORD=■\n a day of sunshine');
});

test('a masker that is given other hints keeps its values and their masks', () => {
  const { text: key } = fill('{{alnum32}}');
  const masker = createMasker([], () => false);
  const [first] = masker.mask(`token=${key} a=1`).text.match(MASK);
  expect(masker.mask('VENDOR=northwind').names).toEqual([]);
  masker.detectWith(() => false, { secretNames: [' V* '] });
  expect(masker.mask(`${key} VENDOR=northwind`).text.replace(/R-\d+/, 'R')).toBe(`${first} VENDOR=[serein:VENDOR]`);
});
