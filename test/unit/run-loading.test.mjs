// `serein run` never makes a command use another value than it would have loaded itself.
import { symlinkSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { environmentFor } from '../../src/cli/run-environment';
import { IS_WINDOWS, newHome } from '../support/sandbox.mjs';

const BASE = { '.env': 'DB=base\nOTHER=1\n', '.env.local': 'DB=dev\n', '.env.test': 'DB=test\n' };
const manifest = (scripts, ...packages) => ({
  'package.json': JSON.stringify({ scripts, devDependencies: Object.fromEntries(packages.map((name) => [name, '1'])) }),
});
const installed = (name, dependency) => ({
  [`node_modules/${name}/package.json`]: JSON.stringify({ bin: 'cli.js', dependencies: { [dependency]: '1' } }),
  [`node_modules/.bin/${name}`]: '#!/bin/sh\n',
});
const [LEFT, STOPS] = ['left to the command', 'stops'];

afterEach(() => vi.restoreAllMocks());

function load(command, files, { envFile, env, links = {}, folder = '.' } = {}) {
  const inShop = Object.entries({ ...BASE, ...files }).flatMap(([name, text]) =>
    text ? [[`shop/${name}`, text]] : [],
  );
  const home = newHome(Object.fromEntries(inShop), { env });
  for (const [link, target] of Object.entries(links))
    symlinkSync(home.path(`shop/${target}`), home.path(`shop/${link}`));
  const warn = vi.spyOn(console, 'error').mockImplementation(() => {});
  warn.mockClear();
  const words = Array.isArray(command) ? command : command.split(' ');
  return { ...environmentFor(home.machine, home.path(`shop/${folder}`), words, { env: true, envFile }), warn };
}

function outcome(...given) {
  try {
    const { env, warn } = load(...given);
    expect([env.OTHER, warn.mock.calls.join().includes('Left DB')]).toEqual(['1', env.DB === undefined]);
    return env.DB ?? LEFT;
  } catch (error) {
    expect(error.message).toMatch(/development value of DB.*run --env-file \S+ -- COMMAND/);
    return STOPS;
  }
}

const production = { '.env.production': 'DB=live\n' };
const web = { 'apps/web/package.json': '{"name":"web","scripts":{"dev":"next dev"}}', 'apps/web/.env.local': 'DB=web' };

test.each([
  // It loads nothing, or the same.
  ['psql -d test', {}, 'dev'],
  [['sh', '-c', 'test -f .env && echo .env.test && psql'], {}, 'dev'],
  ['node --env-file=.env.local a.js', {}, 'dev'],
  ['npm run seed', manifest({ seed: 'node seed.js', test: 'dotenv -e .env.test jest' }), 'dev'],
  ['next dev', production, 'dev'],
  ['make seed', { Makefile: 'seed:\n\tpsql\nship:\n\t. .env.production\n', ...production }, 'dev'],
  ['sh a.sh', { 'a.sh': '# not for .env.test\npsql' }, 'dev'],
  ['pytest', { '.env.test': 'UNRELATED=1' }, 'dev'],
  // It names a file.
  ['node --env-file .env a.js', {}, LEFT],
  ['npm test', manifest({ test: 'node --env-file=.env.test reset.js' }), LEFT],
  ['npm t', manifest({ test: 'npm run unit', unit: 'dotenv -e .env.test -- jest' }), LEFT],
  ['yarn seed', manifest({ preseed: 'env-cmd -f ./config/ci.env x', seed: 'y' }), LEFT, { 'config/ci.env': 'DB=ci' }],
  ['pnpm e2e', manifest({ e2e: 'DOTENV_CONFIG_PATH=".env.test" node -r dotenv/config x' }), LEFT],
  [['sh', '-c', 'cd api && uv run --env-file ../.env.test x'], { 'api/a': 'a' }, LEFT],
  ['./ship', { ship: '#!/bin/sh\ndotenvx run -f .env.production -- x', ...production }, LEFT],
  ['make check', { Makefile: 'check: reset\n\tx\nreset:\n\t@dotenv -f .env.test run x\n' }, LEFT],
  ['node a.js', { 'a.js': "import './env';", 'env.ts': "config({ path: '.env.test' })" }, LEFT],
  // Its loader has a convention.
  ['node a.js', { 'a.js': "require('dotenv').config()" }, LEFT],
  ['python a.py', { 'a.py': 'load_dotenv()' }, LEFT],
  ['npx prisma migrate dev', {}, LEFT],
  ['npm run build', { ...manifest({ build: 'next build' }), '.env.local': '', ...production }, LEFT],
  ['vite --mode staging', { '.env.staging': 'DB=stage' }, LEFT],
  ['vite', { '.env.development': 'DB=mode' }, LEFT],
  ['next dev', { '.env.development': 'DB=mode' }, 'dev'],
  ['env NODE_ENV=production node a.js', production, LEFT],
  ['npm run dev -w web', { ...manifest({}), ...web }, LEFT],
  ['turbo run dev', { ...manifest({}), ...web }, LEFT],
  ['npm --prefix apps/web run dev', web, LEFT],
  // A package loads for it.
  [
    'node a.js',
    { 'a.js': "import { Settings } from '@acme/settings';", ...installed('@acme/settings', 'dotenv') },
    LEFT,
  ],
  ['node -r settings a.js', { '.env.development': 'DB=mode', ...installed('settings', 'dotenv-flow') }, LEFT],
  ['npm run up', { ...manifest({ up: 'CI=1 migrate up' }), ...installed('migrate', 'dotenv') }, LEFT],
  ['node a.js', { 'a.js': "require('settings/types'); log('settings')", ...installed('settings', 'dotenv') }, 'dev'],
  ['psql -d migrate', installed('migrate', 'dotenv'), 'dev'],
  ['npx migrate', installed('migrate', 'pg'), 'dev'],
  // It runs tests by a convention.
  ['npm test', manifest({ test: 'jest' }, 'next'), 'test'],
  ['npx jest', { ...manifest({}, 'next'), '.env.test': '' }, 'base'],
  ['npx vitest run', manifest({}, 'vitest'), 'test'],
  ['npx mocha', { ...manifest({}, 'dotenv-flow'), '.env.test.local': 'DB=mine' }, 'mine'],
  // Its test settings give a default, which a variable that is set would beat.
  ['php artisan test', { '.env.test': '', '.env.local': '', 'phpunit.xml': '<env name="DB" value="testing"/>' }, LEFT],
  ['pytest', { '.env.test': '', 'tests/conftest.py': 'os.environ.setdefault("DB", "sqlite://")' }, LEFT],
  // It runs tests, and what they load cannot be told.
  ['npm run test:unit', manifest({ 'test:unit': 'x' }), STOPS],
  ['python -m pytest', {}, STOPS],
  ['go test ./...', {}, STOPS],
  ['node --test', {}, STOPS],
  ['node test/a.js', {}, STOPS],
  ['vendor/bin/phpunit', { '.env.test': '', '.env.testing': 'DB=test' }, STOPS],
])('%s, case %#', (command, files, expected, more = {}) => {
  expect(outcome(command, { ...files, ...more })).toBe(expected);
});

test.skipIf(IS_WINDOWS)("a linked program, and the code of a workspace's package, are followed", () => {
  const files = {
    ...installed('migrator', 'dotenv'),
    'node_modules/migrator/cli.js': '1',
    'a.js': "import { env } from 'settings/server';",
    'b.js': "import 'settings';",
    'packages/settings/package.json': '{"exports":{".":"./none.js","./server":{"import":"./src/server.ts"}}}',
    'packages/settings/src/server.ts': "config({ path: '../../../.env.staging' })",
    '.env.staging': 'DB=stage',
  };
  const links = {
    'node_modules/settings': 'packages/settings',
    'node_modules/.bin/up': 'node_modules/migrator/cli.js',
  };
  const commands = ['node a.js', 'node b.js', 'npx up'];
  expect(commands.map((command) => outcome(command, files, { links }))).toEqual([LEFT, 'dev', LEFT]);
});

test("the caller's choice wins", () => {
  expect(outcome('pytest', {}, { envFile: ['.env.test'] })).toBe('test');
  expect(outcome('pytest', {}, { env: { DB: 'set' } })).toBe('set');
  expect(outcome('node --env-file=.env a.js', production, { envFile: ['.env.production'] })).toBe('live');
  expect(outcome('node a.js', {}, { env: { NODE_ENV: 'test' } })).toBe(STOPS);
});

test('a test runner and a bundler still pick their own mode', () => {
  const modeOf = (command) => load(command, { '.env': 'NODE_ENV=development', '.env.test': '' }).env.NODE_ENV;
  expect(['jest', 'next build', 'node a.js'].map(modeOf)).toEqual([undefined, undefined, 'development']);
});

test('a value with a reference is left to a command that loads its file', () => {
  const files = { '.env': 'URL=db://${DB}\n' };
  expect(load('dotenv -e .env.test -e .env -- x', files).env.URL).toBeUndefined();
  expect(load('x', files).env.URL).toBe('db://dev');
});

test('a file that does not decode cleanly is named, and no garbled value is passed on', () => {
  const latin1 = (text) => ({ '.env.local': Buffer.from(text, 'latin1') });
  const appended = Buffer.concat([Buffer.from('\uFEFFA=1\r\n', 'utf16le'), Buffer.from('DB=other\n')]);
  for (const files of [
    latin1('DB=café\n'),
    { '.env.local': appended },
    { '.env.local': Buffer.from('A=1', 'utf16le') },
  ])
    expect(() => load('x', files)).toThrow(/\.env\.local.*UTF-.*not run/);
  const { env, warn } = load('x', latin1('# café\nDB=dev\n'));
  expect([env.DB, warn.mock.calls.join()]).toEqual(['dev', expect.stringMatching(/\.env\.local.*UTF-8/)]);
});

test.each([
  ['psql', {}, 'dev'],
  ['pytest', {}, STOPS],
  ['npm run build', { ...production, '.env.local': '', ...manifest({ build: 'next build' }) }, LEFT],
  ['npm test', manifest({ test: 'jest' }, 'next'), 'test'],
  ['psql', { 'src/.env': 'DB=own\nOTHER=1\n' }, 'own'],
])('in a subfolder, %s gets the files that `set` writes to', (command, files, expected) => {
  expect(outcome(command, { '.git/HEAD': 'ref', 'src/a.txt': 'a', ...files }, { folder: 'src' })).toBe(expected);
});
