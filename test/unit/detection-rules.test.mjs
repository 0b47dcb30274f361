// Runs the examples that stand beside each detection rule.
import { describe, expect, test } from 'vitest';
import { candidatesIn } from '../../src/detect/candidates';
import { EXCEPTIONS } from '../../src/detect/exceptions';
import { SYNTAXES } from '../../src/detect/label-syntaxes';
import { LOOK_ALIKE_RULES } from '../../src/detect/look-alikes';
import { NOTATION_RULES } from '../../src/detect/notations';
import { PASSWORD_RULES } from '../../src/detect/passwords';
import { PLACES } from '../../src/detect/places/places';
import { PRIVATE_KEY_RULE } from '../../src/detect/private-keys';
import { PROMPT_RULE } from '../../src/detect/prompts';
import { PROVIDERS, providerOf } from '../../src/detect/providers';
import { SQL_RULE } from '../../src/detect/sql-rows';
import { COLUMN_RULE } from '../../src/detect/tables';
import { JWT_RULE } from '../../src/detect/tokens';
import { RULES_BEFORE } from '../../src/detect/values-before';
import { NAME_RULES } from '../../src/detect/variable-names';
import { createMasker, MASK } from '../../src/mask/masker';
import { exampleFiller } from '../support/rule-examples.mjs';

const fill = exampleFiller(Number(process.env.SEED ?? 1));
const mask = (text, options) => createMasker([], () => false).mask(text, options).text;
const TEXT_RULES = [...SYNTAXES, ...PLACES, ...RULES_BEFORE, COLUMN_RULE, SQL_RULE];
const TESTS_OF_ONE_TEXT = [...NAME_RULES, ...PASSWORD_RULES, ...LOOK_ALIKE_RULES, ...NOTATION_RULES];

function expectHidden({ text, values }, options) {
  const masked = mask(text, options);
  for (const value of values) expect.soft(masked, text).not.toContain(value.slice(-12));
  expect.soft(mask(masked, options), 'a mask is left as it is').toBe(masked);
}

function expectUnchanged(examples, options) {
  for (const { text } of examples.map(fill)) expect.soft(mask(text, options)).toBe(text);
}

test('each rule has its own id, a reason, and examples of both kinds', () => {
  const rules = [...TEXT_RULES, ...TESTS_OF_ONE_TEXT, ...EXCEPTIONS, JWT_RULE, PRIVATE_KEY_RULE, PROMPT_RULE];
  expect(new Set(rules.map(({ id }) => id)).size).toBe(rules.length);
  expect(rules.filter(({ reason, matches, ignores }) => !reason || !matches[0] || !ignores[0])).toEqual([]);
});

test.each(TEXT_RULES)('$id', ({ id, matches, ignores }) => {
  for (const example of matches) {
    const { text, values } = fill(example);
    const found = candidatesIn(text).flatMap(({ rule, value }) => (rule === id ? [value] : []));
    for (const value of values) expect.soft(found.join(' '), text).toContain(value);
    expectHidden({ text, values });
    // Nothing else is masked, but for an escaped sign that ends a value.
    const expected = example.replace(/\{\{\w+\}\}(%3D)?/g, '■');
    expect.soft(mask(text).replace(MASK, '■')).toBe(expected);
    expectHidden({ text: text.replaceAll('\n', '\r\n'), values });
  }
  expectUnchanged(ignores);
});

test.each([JWT_RULE, PRIVATE_KEY_RULE])('$id', ({ matches, ignores }) => {
  for (const example of matches) expectHidden(fill(example));
  expectUnchanged(ignores);
});

test.each(EXCEPTIONS)('$id', ({ holdsFor, matches, ignores }) => {
  for (const { text } of matches.map(fill))
    expect
      .soft(
        candidatesIn(text).some((candidate) => holdsFor(candidate, text)),
        text,
      )
      .toBe(true);
  expectUnchanged(matches);
  for (const example of ignores) expectHidden(fill(example));
});

test(PROMPT_RULE.id, () => {
  for (const example of PROMPT_RULE.matches) {
    const masked = mask(fill(example).text, { isPrompt: true });
    expect.soft(masked.replace(MASK, '■')).toBe(example.replace(/\{\{\w+\}\}/g, '■'));
  }
  expectUnchanged(PROMPT_RULE.ignores, { isPrompt: true });
});

test.each(TESTS_OF_ONE_TEXT)('$id', ({ holdsFor, matches, ignores }) => {
  const texts = (examples) => examples.map((example) => fill(example).text);
  expect.soft(texts(matches).filter((text) => !holdsFor(text))).toEqual([]);
  expect.soft(texts(ignores).filter((text) => holdsFor(text))).toEqual([]);
});

describe("providers' shapes", () => {
  test.each(PROVIDERS)('$name $example', ({ name, example }) => {
    const { text, values } = fill(example);
    for (const around of [text, `got "${text}".`, `\\n${text}\\n`]) expectHidden({ text: around, values });
    if (!text.startsWith('https:')) expect(providerOf(text).name).toBe(name);
    const filler = (_, length) => 'x'.repeat(Number(length || 36));
    expectUnchanged([example.replace(/\{\{[a-z]+(\d*)\}\}/g, filler), example.replace(/\{\{\w+\}\}/g, '')]);
  });
});
