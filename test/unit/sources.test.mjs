// The view: what it finds, and that it is never stale.
import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { inEnglish } from '../../src/core/message';
import { findEnvFiles } from '../../src/install/env-files';
import { DEFAULT_POLICY } from '../../src/policy/policy';
import { matchesAny } from '../../src/sources/patterns';
import { SecretFiles } from '../../src/sources/secret-files';
import { Sources } from '../../src/sources/sources';
import { keepCopy } from '../../src/state/kept-copies';
import { token } from '../support/fixture.mjs';
import { newHome } from '../support/sandbox.mjs';

// macOS, Windows and Bun get no watchers.
const system = vi.hoisted(() => ({ canWatch: true }));
vi.mock('../../src/sources/watchers', async (original) => {
  const watchers = await original();
  return { ...watchers, watchOnce: (...args) => (system.canWatch ? watchers.watchOnce(...args) : undefined) };
});

const opened = [];
afterEach(() => {
  system.canWatch = true;
  for (const sources of opened.splice(0)) sources.close();
});

const newKey = () => `${token(30)}7q`;

function open(files = {}, { policy, env, platform = process.platform } = {}) {
  const home = newHome({ 'shop/.git/HEAD': '', ...files });
  const machine = { home: home.home, env: { ...home.env, ...env?.(home) }, platform };
  const sources = new Sources(machine, { ...DEFAULT_POLICY, ...policy });
  opened.push(sources);
  const view = (call) => sources.view(home.project, call);
  return {
    ...home,
    sources,
    view,
    knows: async (value, call) => (await view(call)).secrets.some((secret) => secret.value === value),
    fileAt: async (name) => (await view()).files.find(({ path }) => path === home.path(name)),
  };
}

describe('discovery', () => {
  const key = newKey();
  const env = `SIGNER=${key}`;
  const json = JSON.stringify({ api_token: key });

  test.each([
    ['in a sibling project', { 'api/server/.env': env }],
    ['above the project', { '.env': env }],
    ['in build output', { 'shop/dist/server/.env': env }],
    ['that a Makefile reaches', { 'shop/Makefile': 'a:\n\tcd ../x/y/z && make', 'x/y/z/.env': env }],
    [
      'that .envrc sources',
      { 'shop/.envrc': 'source_env ~/vault/a/b/shop.sh', 'vault/a/b/shop.sh': `API_TOKEN=${key}` },
    ],
    ['that a script loads', { 'shop/package.json': '{"a":"node --env-file=a.list b"}', 'shop/a.list': env }],
    ['that a variable points to', { 'shop/.env': 'DB_PASSWORD_FILE=~/a/b/c', 'a/b/c': key }],
    ['that is a Compose secret', { 'shop/compose.yml': 'secrets:\n  a:\n    file: ./b/c', 'shop/b/c': key }],
    ['that a nested .gitignore ignores', { 'shop/a/.gitignore': 'own/', 'shop/a/own/b/c.json': json }],
    ["that the user's own rules ignore", { '.config/git/ignore': '*.mine.json', 'shop/a.mine.json': json }],
    [
      'that the last excludesFile ignores',
      {
        '.config/git/config': '[core]\nexcludesFile = ~/none',
        '.gitconfig': '[core]\n\texcludesFile = "~/my rules" # own',
        'my rules': 'a.json',
        'shop/a.json': json,
      },
    ],
    ['that .git/info/exclude ignores', { 'shop/.git/info/exclude': 'a.json', 'shop/a.json': json }],
    ['that .serein.json protects', { 'shop/.serein.json': '{"protectedFiles":["/a/*.dat"]}', 'shop/a/b.dat': env }],
  ])('finds a file %s', async (_, files) => expect(await open(files).knows(key)).toBe(true));

  test.each([
    ['tracked', { 'shop/a.json': json }],
    ['that .gitignore takes back', { 'shop/.gitignore': '*.json\n!a.json', 'shop/a.json': json }],
    ['in a dependency', { 'shop/node_modules/a/.env': env }],
    ['in a virtualenv', { 'shop/.gitignore': 'py', 'shop/py/pyvenv.cfg': '', 'shop/py/a.json': json }],
    ['that an ignored clone tracks', { 'shop/.gitignore': 'a', 'shop/a/.git': '', 'shop/a/b.json': json }],
    ['in a cache of the home', { '.acme/cache/a.json': json }],
  ])('leaves a file %s alone', async (_, files) => expect(await open(files).knows(key)).toBe(false));

  test('follows a linked folder, and no circle', async () => {
    const home = open({ 'vault/a/b/.env': env });
    symlinkSync(home.path('vault/a/b'), home.path('shop/secrets'));
    symlinkSync('..', home.path('shop/up'));
    symlinkSync('.', home.path('vault/a/b/self'));
    expect((await home.view()).files.map(({ path }) => path)).toEqual([home.path('shop/secrets/.env')]);
  });

  test("finds the files of a worktree's main checkout", async () => {
    const home = open({ 'a/b/main/apps/web/.env': env });
    rmSync(home.path('shop/.git'), { recursive: true });
    home.write({ 'shop/.git': `gitdir: ${home.path('a/b/main/.git/worktrees/shop')}\n` });
    expect(await home.knows(key)).toBe(true);
  });

  test.each([
    ['jq -r .api_token ~/a/b/c.json', { 'a/b/c.json': json }],
    ['jq -r .api_token a.json', { 'shop/a.json': json }],
    ['sh show.sh', { 'shop/show.sh': 'cut -d\\" -f4 "$HOME/a/b/c.json"', 'a/b/c.json': json }],
    ['node node_modules/a/b/c.js', { 'shop/node_modules/a/b/c.js': '', 'shop/node_modules/a/.env': env }],
    ['docker run --env-file a.list b', { 'shop/a.list': env }],
  ])('reads what "%s" names, and keeps it', async (call, files) => {
    const home = open(files);
    expect([await home.knows(key), await home.knows(key, call), await home.knows(key)]).toEqual([false, true, true]);
  });

  test.each([
    ['linux', 'a/b/c/creds', ({ path }) => ({ AWS_SHARED_CREDENTIALS_FILE: path('a/b/c/creds') })],
    ['linux', 'a/[b]/two', ({ path }) => ({ KUBECONFIG: `/none/one:${path('a/[b]/two')}` })],
    ['linux', 'a/b/gh/hosts.yml', ({ path }) => ({ XDG_CONFIG_HOME: path('a/b') })],
    ['darwin', 'Library/Application Support/Claude/claude_desktop_config.json'],
    ['win32', 'AppData/Roaming/GitHub CLI/hosts.yml', ({ path }) => ({ APPDATA: path('AppData/Roaming') })],
  ])('on %s finds %s', async (platform, name, env) => {
    expect(await open({ [name]: json }, { platform, env }).knows(key)).toBe(true);
  });

  test('follows a variable out of the home', async () => {
    const other = newHome({ 'config.json': json });
    expect(await open({}, { env: () => ({ DOCKER_CONFIG: other.home }) }).knows(key)).toBe(true);
  });

  test('reads nothing of the home once homeCredentials is off, except what the user protects', async () => {
    const files = { '.aws/credentials': `aws_secret_access_key=${key}` };
    const off = { homeCredentials: false };
    expect(await open(files, { policy: off }).knows(key, 'cat ~/.aws/credentials')).toBe(false);
    for (const pattern of ['~/.aws/credentials', '~/.aws', '~/.a*/cred*'])
      expect(await open(files, { policy: { ...off, protectedFiles: [pattern] } }).knows(key), pattern).toBe(true);
  });

  test('knows the values in the copies that undo keeps', async () => {
    const home = open();
    expect(await home.knows(key)).toBe(false);
    const about = { path: home.path('shop/.env'), project: home.project, mode: 0o600, reason: 'lost', names: [] };
    keepCopy(home.machine, { ...about, bytes: Buffer.from(env) });
    expect(await home.knows(key)).toBe(true);
  });
});

describe('freshness', () => {
  test('an unchanged view, and an unchanged file, are the same object', async () => {
    const home = open({ 'shop/.env': `A_KEY=${newKey()}`, 'shop/a/.env': `A_KEY=${newKey()}`, 'shop/a/b.js': '' });
    const first = await home.view();
    home.write({ 'shop/a/b.js': '1', 'shop/.env': home.read('shop/.env') });
    for (let round = 0; round < 3; round++) expect(await home.view('ls a')).toBe(first);
    home.write({ 'shop/a/.env': '', 'shop/new/b.js': '' });
    const [same, changed] = (await home.view()).files;
    expect([same === first.files[0], changed.secrets]).toEqual([true, []]);
  });

  test.each([true, false])(
    'after any changes, a warm view is what a new one would be (watchers: %s)',
    async (canWatch) => {
      system.canWatch = canWatch;
      const folder = fc.constantFrom('a', 'a/b', 'a/b/c', 'd', 'd/b').map((name) => `shop/${name}`);
      const name = fc.constantFrom('.env', 'own.json', 'own.dat', '.gitignore', '.serein.json');
      const kind = fc.constantFrom('write', 'write', 'write', 'delete', 'remove', 'rename', 'swap', 'look');
      const steps = fc.array(fc.record({ kind, from: folder, to: folder, name }), { minLength: 10, maxLength: 25 });
      const contents = { '.gitignore': 'own.json', '.serein.json': '{"protectedFiles":["*.dat"]}' };
      const summary = ({ files }) => files.map(({ path, secrets }) => `${path} ${secrets[0]?.value}`).sort();

      const property = fc.asyncProperty(steps, async (changes) => {
        // The spot checks take one folder in each view, so they cannot stand in for a watcher.
        const home = open(Object.fromEntries(Array.from({ length: 15 }, (_, at) => [`shop/${at}/a`, ''])));
        const move = (from, to) => renameSync(home.path(from), home.path(to));
        await home.view();
        for (const { kind, from, to, name } of [...changes, { kind: 'look' }]) {
          try {
            if (kind === 'write') home.write({ [`${from}/${name}`]: contents[name] ?? `API_TOKEN=${newKey()}` });
            if (kind === 'delete') rmSync(home.path(`${from}/${name}`));
            if (kind === 'remove') rmSync(home.path(from), { recursive: true });
            if (kind === 'rename') move(from, to);
            if (kind === 'swap')
              for (const pair of [
                [from, 'shop/t'],
                [to, from],
                ['shop/t', to],
              ])
                move(...pair);
          } catch {
            // The step named something that is not there.
          }
          const warm = await home.view();
          if (kind === 'look')
            expect(summary(warm)).toEqual(summary(await new Sources(home.machine, DEFAULT_POLICY).view(home.project)));
        }
      });
      await fc.assert(property, { numRuns: Number(process.env.RUNS ?? 8) });
    },
  );

  test('sees a new login, a rewritten link target, and calls that overlap', async () => {
    const [first, second] = [newKey(), newKey()];
    const home = open({ 'a/b/c/d': '' });
    symlinkSync(home.path('a/b/c/d'), home.path('shop/.env'));
    for (let round = 0; round < 3; round++) await home.view();
    home.write({ '.config/gh/hosts.yml': `a:\n  oauth_token: ${first}`, 'a/b/c/d': `A=${second}` });
    const answers = await Promise.all([first, second, first, second].map((key) => home.knows(key)));
    expect(answers).toEqual([true, true, true, true]);
  });
});

describe('one file', () => {
  const [key, password] = [newKey(), `Été${token(6)}4!`];
  const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');

  test.each([
    ['Latin-1', Buffer.from(`A_KEY=${key}\nDB_PASSWORD=${password}\n`, 'latin1'), /not UTF-8/],
    [
      'UTF-8 after UTF-16',
      Buffer.concat([utf16(`A_KEY=${key}\r\n`), Buffer.from(`DB_PASSWORD=${password}\n`)]),
      /mixes/,
    ],
    [
      'UTF-16 after UTF-8',
      Buffer.concat([Buffer.from(`A_KEY=${key}\n`), utf16(`DB_PASSWORD=${password}\r\n`)]),
      /mixes/,
    ],
    ['UTF-16 with no mark', utf16(`A_KEY=${key}\nDB_PASSWORD=${password}`).subarray(2), /zero bytes/],
    ['clean UTF-16', utf16(`A_KEY=${key}\nDB_PASSWORD=${password}`), /^$/],
  ])('in %s gives its values, and names the cause', async (_, bytes, cause) => {
    const { secrets, problem } = await open({ 'shop/.env': bytes }).fileAt('shop/.env');
    expect(secrets.map(({ value }) => value)).toEqual(expect.arrayContaining([key, password]));
    expect(problem ? inEnglish(problem) : '').toMatch(cause);
  });

  test('that is a named pipe is not opened, and says so', async () => {
    const home = open();
    execFileSync('mkfifo', [home.path('shop/.env'), home.path('.netrc')]);
    expect((await home.view()).files.map(({ problem }) => inEnglish(problem))).toEqual([
      expect.stringMatching(/named pipe/),
    ]);
  });

  test('has at stake all that is not plainly harmless, with its bytes and mode', async () => {
    const store = Buffer.from([0xfe, 0xed, 0xfe, 0xed, 0, 0, 0, 2]);
    const home = open({ 'shop/.env': 'PORT=3000\nVITE_TEAM=blue\nEMPTY=', 'shop/upload.jks': store });
    chmodSync(home.path('shop/.env'), 0o640);
    const [env, keys] = [await home.fileAt('shop/.env'), await home.fileAt('shop/upload.jks')];
    expect([env.valuesAtStake, env.mode & 0o777]).toEqual([[{ name: 'VITE_TEAM', value: 'blue' }], 0o640]);
    expect(keys).toMatchObject({ treatment: 'masked', bytes: store, valuesAtStake: [{ name: 'upload.jks' }] });
  });

  test('that agents may read has no secrets, and is still at stake', async () => {
    const home = open({ 'shop/.env': `A_KEY=${key}` }, { policy: { readableFiles: ['.env'] } });
    expect(await home.fileAt('shop/.env')).toMatchObject({
      isException: true,
      secrets: [],
      valuesAtStake: [{ value: key }],
    });
  });

  test('that "holds no secret" is protected again once it gains one', async () => {
    const home = open({ 'shop/.env': 'PORT=3000' }, { policy: { harmlessFiles: ['.env'] } });
    const isProtected = () => home.sources.files.isProtected(home.path('shop/.env'));
    expect(isProtected()).toBe(false);
    writeFileSync(home.path('shop/.env'), `A_KEY=${key}`);
    expect([isProtected(), await home.knows(key)]).toEqual([true, true]);
  });

  test("of the home does not get the project's name masked", async () => {
    const home = open({ '.pgpass': 'localhost:5432:*:dev:warehouse', 'shop/warehouse/a.js': '' });
    expect((await home.view()).secrets).toMatchObject([{ value: 'warehouse', kind: 'weak' }]);
  });

  test('gives two values under one key masks that differ', async () => {
    const home = open({ '.aws/credentials': `[a]\ntoken=${key}\n[b]\ntoken=${newKey()}` });
    expect((await home.fileAt('.aws/credentials')).secrets.map(({ name }) => name)).toEqual(['token', 'b.token']);
  });
});

test("the editor's list has what Compose loads, with the line of each first secret", async () => {
  const filled = `# Mail\nSMTP_PASSWORD=${newKey()}`;
  const names = ['deploy/dist-api.vars', 'deploy/v2.vars', 'env.txt', 'own.vars', 'smtp.settings'];
  const home = newHome({
    'shop/compose.yml':
      'x-base: &base\n  env_file: smtp.settings\nservices:\n  a:\n    <<: *base\n  b:\n    env_file:\n' +
      '      - ${ENV_FILE:-deploy/v2.vars}\n      - { path: deploy/dist-api.vars, required: false }\n      - absent.vars',
    'shop/.env': 'ENV_FILE=own.vars',
    ...Object.fromEntries(names.map((name) => [`shop/${name}`, filled])),
  });
  mkdirSync(home.path('shop/env'));
  const view = await new Sources(home.machine, DEFAULT_POLICY).view(home.project);
  const files = await findEnvFiles(home.machine, DEFAULT_POLICY, new Map([[home.project, view]]));
  expect(
    files.map(({ path, policy, secretLine }) => [path.slice(home.project.length + 1), policy, secretLine]),
  ).toEqual([['.env', 'protected', undefined], ...names.map((name) => [name, 'unknown', 2])]);
});

test.each([
  ['config\\master.key', 'C:/a/config/master.key', true],
  ['config\\*.key', '/a/config/b.key', true],
  ['~\\vault', '/home/a/vault/b/c', true],
  ['\\\\nas\\keys\\a.txt', '//nas/keys/a.txt', true],
  ['/app/\\[id\\]/.env', '/app/[id]/.env', true],
  ['/app/\\[id\\]/.env', '/app/i/.env', false],
  ['clé.txt'.normalize('NFC'), '/a/clé.txt'.normalize('NFD'), true],
  ['clé.txt'.normalize('NFD'), '/a/CLÉ.txt'.normalize('NFC'), true],
  ['/a (copy)/b+c|d.{key,pem}', '/a (copy)/b+c|d.pem', true],
  ['!a', '/b', false],
  ['*.key', '/a/.hidden/.b.key', true],
  ['*.key', '../a/b.key', true],
  ['config/*.key', '/config/a/b.key', false],
  ['/config', '/a/config', false],
])('the pattern %s, for %s, gives %s', (pattern, path, expected) => {
  expect(matchesAny([pattern], '/home/a')(path)).toBe(expected);
});

describe('file names', () => {
  const home = newHome({ 'shop/py/.env/pyvenv.cfg': '' });
  const protectedFiles = ['config/*.{key,p8}', '~/vault'];
  const files = new SecretFiles(home.machine, { ...DEFAULT_POLICY, protectedFiles, readableFiles: ['.env.ci'] });
  const isProtected = (name) => files.isProtected(home.path(`shop/${name}`));

  test.each([
    ...'.env .ENV.Local a/prod.env .env_production .env-prod .envrc .envrc.local .dev.vars.staging .env~'.split(' '),
    ...'prod.env.bak .env.example.bak schema-registry.env dist-api.env .env.local.php .env/db'.split(' '),
    ...['.env copy', '.envs/.local/.django', 'x/config/master.key', '../vault/b/c'],
  ])('%s is protected', (name) => expect(isProtected(name)).toBe(true));

  test.each([
    ...'.env.example .env.local.example .env-sample example.env .env.schema.json .dev.vars.example .env.dist'.split(
      ' ',
    ),
    ...'env.ts .env.d.ts next-env.d.ts environment.ts .environment config/env/index.js'.split(' '),
    ...['py/.env/bin/activate', '.env.ci', 'master.key'],
  ])('%s is not', (name) => expect(isProtected(name)).toBe(false));
});
