import { once } from 'node:events';
import { delimiter } from 'node:path';
import { expect, test } from 'vitest';
import { findProgram } from '../../src/platform/find-program';
import { askGit } from '../../src/platform/lookups';
import { runProgram, startTypedCommand } from '../../src/platform/programs';
import { newHome } from '../support/sandbox.mjs';

/** A program that runs a piece of JavaScript, in the form that each system starts. */
const program = (name, code) => ({
  [`${name}.js`]: code,
  [name]: `#!/bin/sh\n'${process.execPath}' "$0.js" "$@"\n`,
  [`${name}.cmd`]: `@"${process.execPath}" "%~dpn0.js" %*\r\n`,
});
const withPath = (home, ...folders) => ({ ...home.machine, env: { ...home.env, PATH: folders.join(delimiter) } });

test("a project's own git is never run, whatever relative folders PATH holds", async () => {
  const home = newHome({
    ...program('shop/git', 'console.log("project")'),
    ...program('shop/bin/git', 'console.log("project")'),
    ...program('tools/git', 'console.log("installed")'),
  });
  const relative = ['', '.', 'bin'];
  expect(await askGit(withPath(home, ...relative, home.path('tools')), home.project, [])).toMatch(/^installed/);
  expect(await askGit(withPath(home, ...relative), home.project, [])).toBeUndefined();
});

test('a git that is too slow gives no answer, which is not the empty answer of one that fails', async () => {
  const home = newHome({
    ...program('slow/git', 'console.log("half"); setInterval(() => process.stdout.write("."), 50)'),
    ...program('failing/git', 'process.exit(128)'),
  });
  expect(await askGit(withPath(home, home.path('slow')), home.home, [], { timeout: 300 })).toBeUndefined();
  expect(await askGit(withPath(home, home.path('failing')), home.home, [], { timeout: 60_000 })).toBe('');
});

test('a folder or a plain file with the name of a program is passed over', () => {
  const home = newHome({ 'a/tool/file': '', 'b/tool': 'text', ...program('c/tool', '') });
  expect(findProgram(withPath(home, ...['a', 'b', 'c'].map(home.path)), 'tool')).toContain(home.path('c/tool'));
});

test('arguments arrive whole, with the exit status', async () => {
  const home = newHome(program('a b/echo', 'console.log(JSON.stringify(process.argv.slice(2))); process.exit(3)'));
  const args = ['x&y', 'a "b"', '%PATH%', '', 'é\\'];
  const { env } = withPath(home, home.path('a b'));
  const { status, stdout } = await runProgram(['echo', ...args], { cwd: home.project, env });
  expect([status, JSON.parse(stdout)]).toEqual([3, args]);
});

test("the user's own command may name a program of the project", async () => {
  const home = newHome(program('shop/mvnw', 'process.exit(4)'));
  const options = { cwd: home.project, env: home.env, stdio: 'ignore' };
  expect(await once(startTypedCommand(['./mvnw'], options), 'exit')).toEqual([4, null]);
  expect(startTypedCommand(['mvnw'], options)).toBeUndefined();
});
