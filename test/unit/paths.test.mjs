import { expect, test } from 'vitest';
import {
  ancestorsOf,
  baseName,
  childOf,
  isInside,
  isSamePath,
  pathKey,
  relativeTo,
  resolvePath,
  withSlashes,
} from '../../src/platform/paths';

const [COMPOSED, DECOMPOSED] = ['NFC', 'NFD'].map((form) => 'Zoé'.normalize(form));

test.each([
  ['/home/a', '../b/./c/', '/home/b/c'],
  ['/home/a', 'odd\\name', '/home/a/odd\\name'],
  ['/home/a', '/c/Users', '/c/Users'],
  ['/', '..', '/'],
  ['c:\\Users\\a', '..\\b\\.env', 'C:/Users/b/.env'],
  ['C:/Users/a', 'd:\\shop', 'D:/shop'],
  ['C:/Users/a', '/d/shop', 'D:/shop'],
  ['C:/Users/a', '\\\\?\\c:\\shop\\.env', 'C:/shop/.env'],
  ['\\\\?\\C:\\shop', '.env', 'C:/shop/.env'],
  ['\\\\server\\share\\shop', '..\\.env', '//server/share/.env'],
  ['C:\\', '..', 'C:/'],
])('in %s, %s is %s', (folder, typed, path) => expect(resolvePath(folder, typed)).toBe(path));

test.each([
  ['c:\\Users\\A\\', 'C:/users/a'],
  ['\\\\?\\C:\\shop', 'C:/shop'],
  [`/Users/${COMPOSED}`, `/users/${DECOMPOSED}`],
])('%s and %s are one folder', (one, other) => {
  const file = childOf(other, 'src/App.js');
  expect([isSamePath(one, other), isInside(file, one), isInside(childOf(one, 'a'), other)]).toEqual([true, true, true]);
  expect([relativeTo(one, file), relativeTo(one, other)]).toEqual(['src/App.js', '.']);
});

test('a folder whose name only starts alike is outside', () => {
  expect([isInside('/a/shop2', '/a/shop'), isSamePath('/a/shop/b', '/a/shop')]).toEqual([false, false]);
  expect([relativeTo('/a/shop', '/a/shop2/.env'), relativeTo('/', '/a')]).toEqual(['/a/shop2/.env', 'a']);
});

test("every operation takes Windows' own spelling, and keeps the spelling of names", () => {
  const path = `c:\\${DECOMPOSED}\\.ENV`;
  expect([withSlashes(path), baseName(path)]).toEqual([`C:/${DECOMPOSED}/.ENV`, '.ENV']);
  expect(ancestorsOf(path)).toEqual([`C:/${DECOMPOSED}/.ENV`, `C:/${DECOMPOSED}`, 'C:/']);
});

test('the key in the name of a stored backup stays the same', () => {
  expect(pathKey('/home/é/.claude/settings.json')).toBe('1wg1uw5');
});
