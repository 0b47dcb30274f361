import { execFile } from 'node:child_process';
import { chmodSync, cpSync, existsSync, mkdirSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { applyChange, carryOut } from '../../src/install/apply';
import { withLock } from '../../src/install/lock';
import { makePlan } from '../../src/install/plan';
import { CLI, DIST, IS_WINDOWS, newHome, snapshot, temporaryFolder } from '../support/sandbox.mjs';

const SETTINGS = '.claude/settings.json';
const FILES = { [SETTINGS]: '{\n  "permissions": { "deny": [ ] },\n  "model": "opus"\n}', 'AGENTS.md': 'Mine.' };
const [ADD, REMOVE] = [{ add: ['claude'] }, { remove: ['claude'] }];
const usersFiles = (home) =>
  Object.fromEntries(Object.entries(snapshot(home.home)).filter(([name]) => !name.startsWith('.serein')));
const isProtected = (home) => home.serein(['status']).status === 0;

/** Stops after `count` writes, as a kill would. False once the plan has no more than that. */
async function stopAfter(home, request, count) {
  const { changes } = await makePlan(home.machine, DIST, request);
  for (const change of changes.slice(0, count)) expect(await applyChange(change)).toBe(true);
  return count < changes.length;
}

test('killed between any two writes, it loses nothing, and the next run finishes or undoes the job', async () => {
  const reference = newHome(FILES);
  const original = snapshot(reference.home);
  await carryOut(reference.machine, DIST, ADD);
  for (const request of [ADD, REMOVE]) {
    for (let [count, hasMore] = [1, true]; hasMore; count++) {
      for (const next of [ADD, REMOVE]) {
        const home = newHome(FILES);
        if (request === REMOVE) await carryOut(home.machine, DIST, ADD);
        hasMore = await stopAfter(home, request, count);
        await carryOut(home.machine, DIST, next);
        if (next === ADD) expect(usersFiles(home), `write ${count}`).toEqual(usersFiles(reference));
        await carryOut(home.machine, DIST, REMOVE);
        expect(snapshot(home.home), `write ${count}`).toEqual(original);
      }
    }
  }
});

test('removal succeeds although a guard adds a file to a folder that was just emptied', () => {
  const home = newHome(FILES);
  home.serein(['protect', '--yes', '--agent', 'claude']);
  home.write({
    '.serein/seen/claude': '',
    'late-writer.cjs': `
      const fs = require('node:fs');
      let isWritten = false;
      for (const name of ['rmdir', 'rmdirSync']) {
        const original = fs[name];
        fs[name] = (path, ...rest) => {
          if (!isWritten && String(path).endsWith('seen') && fs.readdirSync(path).length === 0) {
            isWritten = true;
            for (const file of [path + '/pi', ${JSON.stringify(home.path('was-written'))}]) fs.writeFileSync(file, '');
          }
          return original(path, ...rest);
        };
      }`,
  });
  const removal = home.run([process.execPath, '--require', home.path('late-writer.cjs'), CLI, 'unprotect', '--yes']);
  expect(removal).toMatchObject({ status: 0, stderr: '' });
  expect(['was-written', '.serein'].map((name) => existsSync(home.path(name)))).toEqual([true, false]);
});

test('a lock left by a killed run does not stop the next', () => {
  const home = newHome(FILES);
  home.write({ '.serein/lock': String(home.run([process.execPath, '-e', '0']).pid) });
  expect(home.serein(['protect', '--yes']).status).toBe(0);
});

test("a live owner's lock is never taken, however long it has stood still", async () => {
  const home = newHome({ '.serein/lock': String(process.ppid) });
  mkdirSync(home.path('.serein/lock.lock'));
  const halfAMinuteAgo = new Date(Date.now() - 35_000);
  for (const name of ['lock', 'lock.lock']) utimesSync(home.path(`.serein/${name}`), halfAMinuteAgo, halfAMinuteAgo);
  await expect(withLock(home.machine, async () => 'taken', 200)).rejects.toThrow('Another Serein is still installing');
  home.write({ '.serein/lock': String(home.run([process.execPath, '-e', '0']).pid) });
  expect(await withLock(home.machine, async () => 'taken')).toBe('taken');
});

test('two jobs of one process take turns', async () => {
  const { machine } = newHome();
  const steps = [];
  const job = () => withLock(machine, async () => steps.push('start') && steps.push(await setTimeout(100, 'end')));
  await Promise.all([job(), job()]);
  expect(steps).toEqual(['start', 'end', 'start', 'end']);
});

test('several runs at once give the result of one', async () => {
  const [home, reference] = [newHome(FILES), newHome(FILES)];
  const run = (id) =>
    promisify(execFile)(process.execPath, [CLI, 'protect', '--yes', '--agent', id], {
      cwd: home.project,
      env: home.env,
    });
  await Promise.all(['claude', 'pi', 'claude'].map(run));
  reference.serein(['protect', '--yes', '--agent', 'claude', '--agent', 'pi']);
  expect([usersFiles(home), isProtected(home)]).toEqual([usersFiles(reference), true]);
});

/** Runs `protect` with a fault put into the process before the CLI loads. */
function protectWith(home, fault) {
  home.write({
    '../fault.cjs': `const fs = require('node:fs'); const settings = ${JSON.stringify(home.path(SETTINGS))};\n${fault}`,
  });
  return home.run([process.execPath, '-r', home.path('../fault.cjs'), CLI, 'protect', '--yes']);
}

test("the agent's own write between plan and apply is kept", () => {
  const home = newHome(FILES);
  const { status } = protectWith(
    home,
    `const { mkdirSync } = fs; let saved;
    fs.mkdirSync = (path, ...rest) => {
      if (/backups/.test(path) && !saved) saved = fs.writeFileSync(settings, '{ "model": "sonnet" }') ?? true;
      return mkdirSync(path, ...rest);
    };`,
  );
  expect([status, isProtected(home)]).toEqual([0, true]);
  home.serein(['unprotect', '--yes']);
  expect(home.read(SETTINGS)).toBe('{ "model": "sonnet" }');
});

test('a full disk is named, and loses nothing', () => {
  const home = newHome(FILES);
  const { status, stderr } = protectWith(
    home,
    `const { open } = fs;
    fs.open = (path, ...rest) => (String(path).startsWith(settings) ? rest.at(-1)(Object.assign(new Error(), { code: 'ENOSPC' })) : open(path, ...rest));`,
  );
  expect([status, stderr, home.read(SETTINGS)]).toEqual([
    1,
    expect.stringMatching(/settings\.json could not be written.*ENOSPC/),
    FILES[SETTINGS],
  ]);
  expect([home.serein(['protect', '--yes']).status, isProtected(home)]).toEqual([0, true]);
});

test.for([
  ['read-only', (home) => chmodSync(home.path(SETTINGS), 0o444), (home) => chmodSync(home.path(SETTINGS), 0o644)],
  [
    'a link to a file that does not exist',
    (home) => rmSync(home.path(SETTINGS)) ?? symlinkSync('../gone.json', home.path(SETTINGS)),
    (home) => home.write({ 'gone.json': '{}' }),
  ],
])('a file that is %s is named and left alone', ([cause, breakIt, mendIt], { skip }) => {
  skip(IS_WINDOWS && cause.includes('link'), 'Windows makes links only in Developer Mode.');
  const home = newHome(FILES);
  breakIt(home);
  const before = snapshot(home.home)[SETTINGS];
  expect(home.serein(['protect', '--yes'])).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
  expect(snapshot(home.home)[SETTINGS]).toBe(before);
  mendIt(home);
  expect([home.serein(['protect', '--yes']).status, isProtected(home)]).toEqual([0, true]);
});

test('the runtime outlives the extension, follows an update, and is never made older', async () => {
  const home = newHome(FILES);
  const original = snapshot(home.home);
  const extension = temporaryFolder();
  // Without a filter, Node 22 on Windows misspells a folder with an accent.
  cpSync(DIST, extension, { recursive: true, filter: () => true });
  home.run([process.execPath, join(extension, 'cli.cjs'), 'protect', '--yes']);
  rmSync(extension, { recursive: true });
  const launcher = (...args) => home.run([home.path(`.serein/bin/serein${IS_WINDOWS ? '.cmd' : ''}`), ...args]);
  expect(launcher('status').status).toBe(0);

  const cli = home.read('.serein/runtime/cli.cjs');
  const refreshedFrom = async (version) => {
    home.write({
      '.serein/runtime/runtime.json': JSON.stringify({ version }),
      '.serein/runtime/cli.cjs': `${cli}// ${version}`,
    });
    await carryOut(home.machine, DIST, {});
    return home.read('.serein/runtime/cli.cjs') === cli;
  };
  expect([await refreshedFrom('10.0.0'), await refreshedFrom('0.0.1')]).toEqual([false, true]);
  expect([launcher('unprotect', '--yes').status, snapshot(home.home)]).toEqual([0, original]);
});
