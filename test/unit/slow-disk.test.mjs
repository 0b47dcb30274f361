// A first walk that takes longer than any hook may. The clock is made up: it moves only when the disk is used.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { AgentGuard } from '../../src/guard/guard';
import { DEFAULT_POLICY } from '../../src/policy/policy';
import { viewWithoutExceptions } from '../../src/sources/sources';
import { token } from '../support/fixture.mjs';
import { newHome } from '../support/sandbox.mjs';

const HOOK_TIMEOUT = 30_000;
const FOLDERS = 120;

const disk = vi.hoisted(() => ({ now: 0, costs: {} }));
vi.mock('../../src/platform/files', async (original) => {
  const files = await original();
  const slowed = (name) => (path) => {
    if (path.includes('/shop/')) disk.now += disk.costs[name] ?? 0;
    return files[name](path);
  };
  return { ...files, entriesOf: slowed('entriesOf'), statOf: slowed('statOf') };
});
// With no watchers, as on macOS, every call checks every folder again.
vi.mock('../../src/sources/watchers', async (original) => ({ ...(await original()), watchOnce: () => undefined }));

const key = `${token(30)}7q`;
const home = newHome({
  'shop/.git/HEAD': '',
  ...Object.fromEntries(Array.from({ length: FOLDERS }, (_, at) => [`shop/${at}/index.js`, ''])),
  // The walk goes nearest first, so it finds this last.
  'shop/0/a/b/c/.env': `SIGNER=${key}`,
  'work/small/blog/.git/HEAD': '',
});

let guard;
beforeEach(() => {
  vi.spyOn(process, 'uptime').mockImplementation(() => disk.now / 1000);
  disk.costs = { entriesOf: (2 * HOOK_TIMEOUT) / FOLDERS };
  guard = new AgentGuard(home.machine, 'claude');
});
afterEach(() => {
  guard.close();
  vi.restoreAllMocks();
});

const call = (folder = home.project) =>
  guard.handle({ kind: 'call', folder, calls: [{ kind: 'shell', folder, dialect: 'posix', command: 'ls' }] });

async function result(folder = home.project) {
  const [start, value] = [disk.now, `rejected ${key}`];
  const { masked = value } = await guard.handle({ kind: 'result', folder, input: { command: 'ls' }, value });
  return { shown: masked, wait: disk.now - start };
}

test('the key shows where its file is not known', async () => {
  expect((await result(home.path('work/small/blog'))).shown).toContain(key);
});

test('each output is withheld in time, with the cause, until the walk is done', async () => {
  const results = [await result()];
  while (results.at(-1).shown.includes('still searching') && results.length < 20) results.push(await result());
  expect(results.length).toBeGreaterThan(1);
  expect(results.at(-1).shown).toBe('rejected [serein:SIGNER]');
  for (const { shown, wait } of results) {
    expect(shown).not.toContain(key);
    expect(wait).toBeLessThan(HOOK_TIMEOUT / 2);
  }
});

test('a command is held back before it runs, so that trying again does nothing twice', async () => {
  expect((await call()).refusal).toMatch(/still searching this project.*Try again/);
});

test('a call in another project is answered while the walk goes on', async () => {
  const answered = [];
  const slow = call().then(() => answered.push('slow'));
  await nextTurn();
  const small = call(home.path('work/small/blog')).then(({ refusal }) => answered.push(refusal ?? 'small'));
  await Promise.all([slow, small]);
  expect(answered).toEqual(['small', 'slow']);
});

test('a disk too slow for every folder to be checked on each call locks nobody out', async () => {
  disk.costs = {};
  await result();
  disk.costs = { statOf: HOOK_TIMEOUT / FOLDERS };
  const { shown, wait } = await result();
  expect(shown).toBe('rejected [serein:SIGNER]');
  expect(wait).toBeLessThan(HOOK_TIMEOUT / 2);
});

test('a report waits for the whole walk', async () => {
  const { secrets } = await viewWithoutExceptions(home.machine, DEFAULT_POLICY, home.project);
  expect(secrets.map(({ value }) => value)).toContain(key);
});
