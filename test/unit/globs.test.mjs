import { expect, test } from 'vitest';
import { expandBraces } from '../../src/core/braces';
import { globToRegExp } from '../../src/core/glob';

test.each([
  ['a{b,c{d,e}}', ['ab', 'acd', 'ace']],
  ['{,.bak}', ['', '.bak']],
  ['key{1..3}', ['key1', 'key2', 'key3']],
  ['${a,b}', ['${a,b}']],
  ['\\{a,b\\}', ['{a,b}']],
  ['\\\\*\\[{a,b}', ['\\\\*\\[a', '\\\\*\\[b']],
  ['{}', ['{}']],
  ['', ['']],
])('the braces of %j give %j', (text, words) => expect(expandBraces(text)).toEqual(words));

test('an expansion is bounded', () => {
  expect(expandBraces('{1..99999999}')).toHaveLength(256);
  expect(expandBraces('{a,b}'.repeat(5000)).join('').length).toBeLessThanOrEqual(100_000);
});

test.each([
  ['cat *', 'cat a/../b', true],
  ['git ?ush *', 'git push a\n-f', true],
  ['/work/[old]/*', '/work/[old]/shop/', true],
  ['.\\deploy *', '.\\deploy now', true],
  ['git push *', 'git pull x', false],
])('across folders, %j against %j is %s', (glob, text, matches) => {
  expect(globToRegExp(glob, true).test(text)).toBe(matches);
});
