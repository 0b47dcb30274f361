import { expect, test } from 'vitest';
import { denyRules, readDenied } from '../../src/agents/claude/deny-rules';
import { DEFAULT_POLICY } from '../../src/policy/policy';

const HOME = '/home/dev';
const rulesFor = (policy, home = HOME) => denyRules({ machine: { home }, policy: { ...DEFAULT_POLICY, ...policy } });
const isDenied = (policy, name) => readDenied(rulesFor(policy), HOME, `${HOME}/shop`)(`${HOME}/shop/${name}`);

test.each([
  ['.env', {}],
  ['.env.local', {}],
  ['apps/[id]/.env.production', {}],
  ['.envs/.local/.django', {}],
  ['keys/a.pem', { protectedFiles: ['keys'] }],
  ['keys/a.pem', { protectedFiles: ['~/shop/keys/**'] }],
])('an exception for the one file %s lifts its rules, and no others', (name, policy) => {
  const readableFiles = [`${HOME}/shop/${name.replace(/[[\]]/g, '\\$&')}`];
  expect([isDenied(policy, name), isDenied({ ...policy, readableFiles }, name)]).toEqual([true, false]);
  expect(isDenied({ ...policy, harmlessFiles: readableFiles }, name)).toBe(false);
  expect(isDenied({ ...policy, readableFiles }, '.env.staging')).toBe(true);
});

test('on Windows too', () => {
  const rules = rulesFor({ readableFiles: ['C:/Users/Zoé/shop/.env.local'] }, 'C:\\Users\\Zoé');
  expect(readDenied(rules, 'C:\\Users\\Zoé', 'C:/Users/Zoé/shop')('C:/Users/Zoé/shop/.env.local')).toBe(false);
});

test('rules stay where no hook would guard the other files, and for an exception that names none', () => {
  const layers = { ...DEFAULT_POLICY.layers, hook: false };
  expect(rulesFor({ layers, readableFiles: ['~/shop/.env'], harmlessFiles: ['.env.test'] })).toEqual(rulesFor({}));
  expect(rulesFor({ readableFiles: ['~/shop/*', '~/shop/notes.txt'] })).toEqual(rulesFor({}));
});

test('an exception for reading lifts no rule against editing', () => {
  const editRules = (policy) => rulesFor(policy).filter((rule) => rule.startsWith('Edit'));
  expect(editRules({ readableFiles: ['.env.local', '~/shop/.env'] })).toEqual(editRules({}));
});

test("Serein's own copies cannot be read", () => {
  const denied = readDenied(rulesFor({}), HOME, HOME);
  const names = ['undo/a/content', 'backups/a-settings.json', 'policy.json'];
  expect(names.map((name) => denied(`${HOME}/.serein/${name}`))).toEqual([true, true, false]);
});
