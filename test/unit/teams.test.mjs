// The user's policy, a repository's, `serein check`, and how long a leak stays open.
import { readFileSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { strongMasker } from '../../src/mask/masker';
import { DEFAULT_POLICY, parsePolicy, weakenedSettings } from '../../src/policy/policy';
import { parseRepositoryPolicy } from '../../src/policy/repository-policy';
import { checkRepository, checkTemplates } from '../../src/proof/check';
import { FileSearch } from '../../src/proof/file-search';
import { whereIsNow } from '../../src/proof/leaks';
import { filesToScan, scanHistory } from '../../src/proof/scan';
import { SecretFiles } from '../../src/sources/secret-files';
import { Sources } from '../../src/sources/sources';
import { token } from '../support/fixture.mjs';
import { CLI, newHome } from '../support/sandbox.mjs';

const newKey = () => `${token(30)}7q`;
const stripeKey = () => ['sk', 'live', newKey()].join('_');

describe('policy.json', () => {
  test('of the first release opens whole', () => {
    const stored = {
      version: 1,
      layers: { denyRules: false, hook: true, instructions: true, masking: true },
      agents: { cursor: false },
      protectedFiles: ['a'],
      readableFiles: ['b'],
      warnUncoveredFiles: false,
    };
    expect(parsePolicy(JSON.stringify(stored))).toEqual({ ...DEFAULT_POLICY, ...stored });
  });

  test.each([
    ['{\n  "protectedFiles": [\n    "a",\n  ]\n}', 3, /comma too many/],
    ['{\n  // Ours\n  "protectedFiles": ["a"]\n}', 2, /has a comment/],
    ['{\n  "version": 1,\n  "maskInEditor": "no"\n}', 3, /"maskInEditor" .* wrong type/],
    ['{\n  "layers": {\n    "hook": 0\n  }\n}', 3, /"layers.hook" .* wrong type/],
    ['{\n  "secretNames": [\n    "A",\n    2\n  ]\n}', 4, /"secretNames" .* wrong type/],
    ['{\n  "agents": []\n}', 2, /"agents" .* wrong type/],
    ['{\n  "version": 2, "layers": 1\n}', 2, /newer Serein/],
    ['', 1, /damaged/],
  ])('%j names line %i', (text, line, message) => {
    expect(() => parsePolicy(text)).toThrow(expect.objectContaining({ line, message: expect.stringMatching(message) }));
  });

  test('each new key can weaken it, in one direction', () => {
    const strict = { ...DEFAULT_POLICY, secretNames: ['A'] };
    const loose = {
      ...DEFAULT_POLICY,
      publicNames: ['B'],
      harmlessFiles: ['c'],
      homeCredentials: false,
      maskInEditor: false,
    };
    const weakened = ['secretNames', 'harmlessFiles', 'publicNames', 'homeCredentials', 'maskInEditor'];
    expect([weakenedSettings(strict, loose), weakenedSettings(loose, strict)]).toEqual([weakened, []]);
  });
});

describe('.serein.json', () => {
  test('adds files and names in its own folder, and loosens nothing', async () => {
    const stored = { protectedFiles: ['/a.dat', '*.lic', '../x', '~/y'], secretNames: ['PAYOUT_*'] };
    const loosening = { readableFiles: ['.env'], publicNames: ['*'], layers: { masking: false } };
    const home = newHome({
      'shop/.serein.json': JSON.stringify({ ...stored, ...loosening }),
      'shop/.env': 'PAYOUT_TOWN=Marseille13',
    });
    const files = new SecretFiles(home.machine, DEFAULT_POLICY);
    const names = ['shop/a.dat', 'shop/b/c.lic', 'shop/.env', 'shop/b/a.dat', 'other/c.lic', 'x', 'y'];
    expect(names.filter((name) => files.isProtected(home.path(name)))).toEqual(names.slice(0, 3));
    const { secrets } = await new Sources(home.machine, DEFAULT_POLICY).view(home.project);
    expect(secrets).toMatchObject([{ name: 'PAYOUT_TOWN' }]);
  });

  test.each([
    ['{\n  "protectedFiles": ["a",]\n}', 2, /comma/],
    ['{\n  "protectedFiles": "a"\n}', 2, /wrong type/],
    ['{\n  "protectedFiles": ["a"],\n  "readableFiles": []\n}', 3, /"readableFiles" .* no setting/],
    ['{\n  "protectedFiles": ["a",\n    "../b"]\n}', 3, /own folder/],
  ])('%j names line %i, and still protects', (text, line, message) => {
    const problem = { line, message: expect.stringMatching(message) };
    expect(parseRepositoryPolicy(text, '/a')).toMatchObject({ protectedFiles: ['a'], problem });
  });

  test("the schema's keys and examples are the reader's", () => {
    const { properties } = JSON.parse(readFileSync('media/serein.schema.json', 'utf8'));
    const example = Object.entries(properties).map(([key, about]) => [key, about.examples?.[0] ?? about.const ?? '']);
    expect(parseRepositoryPolicy(JSON.stringify(Object.fromEntries(example)), '/a').problem).toBeUndefined();
  });
});

describe('serein check', () => {
  function repository(tracked, ignored = {}) {
    const inShop = (files) => Object.fromEntries(Object.entries(files).map(([name, text]) => [`shop/${name}`, text]));
    const home = newHome(inShop({ ...tracked, ...ignored, '.gitignore': Object.keys(ignored).join('\n') }));
    home.run(['sh', '-c', 'git init -q --template= && git add -A']);
    const findings = async (isStaged = false) =>
      (await checkRepository(home.machine, DEFAULT_POLICY, home.project, isStaged)).findings.map(
        ({ path, line, variable, reason }) => `${path.slice(home.project.length + 1)}:${line} ${variable} ${reason}`,
      );
    return { ...home, findings };
  }

  test('names each kind of fault, on disk and in the index alike', async () => {
    const [key, other] = [newKey(), newKey()];
    const { findings, machine, project } = repository(
      {
        '.env.example': `PORT=3000\nSTRIPE=${stripeKey()}\nSIGNER=${key}`,
        '.serein.json': '{"protectedFiles":["*.lic"]}',
        'a b/.env.production': `PORT=3000\r\nAPI_TOKEN=${newKey()}\r\n`,
        'config/master.key': newKey(),
        'pro.lic': `LICENCE=${newKey()}`,
        'src/é.js': `\n\nfetch('${btoa(key)}');\nuse('${other}');`,
      },
      { '/.env': `SIGNER=${key}`, 'terraform.tfvars': `db_password = "${other}"` },
    );
    const inTemplate = ['.env.example:2 STRIPE template', '.env.example:3 SIGNER real-value'];
    const expected = [
      ...inTemplate,
      'a b/.env.production:2 API_TOKEN secret-file',
      'config/master.key:1 master.key secret-file',
      'pro.lic:1 LICENCE secret-file',
      'src/é.js:3 SIGNER real-value',
      'src/é.js:4 db_password real-value',
    ];
    expect([await findings(), await findings(true)]).toEqual([expected, expected]);
    expect(checkTemplates(await new Sources(machine, DEFAULT_POLICY).view(project))).toMatchObject([
      { line: 2 },
      { line: 3 },
    ]);
  });

  test('passes defaults, placeholders, ids and fixtures', async () => {
    const template = `DB_PASSWORD=Devpass2024\nSTRIPE_KEY=sk_test_xxx\nTENANT_ID=${crypto.randomUUID()}\nURL=postgres://a:postgres@db`;
    const tracked = {
      '.env.example': template,
      '.env.test': 'PORT=3000\nDB_PASSWORD=postgres',
      'compose.yml': 'services:\n  db:\n    environment:\n      POSTGRES_PASSWORD: Marseille13',
      'README.md': 'The password is Marseille13, or Devpass2024.',
      'test/fixtures/a.key': newKey(),
    };
    expect(await repository(tracked, { '/.env': template }).findings()).toEqual([]);
  });

  test('--staged reads the index, exits 1, and prints no value', () => {
    const key = newKey();
    const home = repository({ '.env': `API_TOKEN=${key}` });
    home.write({ 'shop/.env': 'API_TOKEN=' });
    const [staged, onDisk] = [home.serein(['check', '--staged']), home.serein(['check'])];
    expect([staged.status, onDisk.status]).toEqual([1, 0]);
    expect(staged.stdout).toMatch(/^\.env:1: API_TOKEN is a secret/);
    expect(staged.stdout + staged.stderr).not.toContain(key.slice(0, 8));
  });

  test('--staged seeks real values in what the commit changes, and secret files everywhere', async () => {
    const key = newKey();
    const tracked = { 'old.js': key, 'moved.js': `\n${key}`, 'edited.js': '', 'prod.env': `API_TOKEN=${newKey()}` };
    const { run, write, findings } = repository(tracked, { '/.env': `SIGNER=${key}` });
    run(['git', '-c', 'user.name=Dev', '-c', 'user.email=dev@example.com', 'commit', '-m', 'Start']);
    write({ 'shop/edited.js': key, 'shop/a b/é.js': key });
    run(['sh', '-c', 'git mv moved.js renamed.js && git add -A']);
    expect(await findings(true)).toEqual([
      'a b/é.js:1 SIGNER real-value',
      'edited.js:1 SIGNER real-value',
      'prod.env:1 API_TOKEN secret-file',
      'renamed.js:2 SIGNER real-value',
    ]);
    expect(await findings()).toContain('old.js:1 SIGNER real-value');
  });

  test("the manual's pre-commit hook stops a commit, and lets the mended one through", () => {
    const hook = /```sh\n(#!.*?)```/s.exec(readFileSync('docs/teams.md', 'utf8'))[1];
    const key = newKey();
    const home = repository(
      { '.githooks/pre-commit': hook, 'a.js': '' },
      { '.env': `API_TOKEN=${key}`, 'tools/serein.cjs': readFileSync(CLI) },
    );
    const settings = ['core.hooksPath=.githooks', 'user.name=Dev', 'user.email=dev@example.com'].flatMap((one) => [
      '-c',
      one,
    ]);
    const commit = (code) => {
      home.write({ 'shop/a.js': code });
      return home.run(['git', ...settings, 'commit', '--all', '--message', 'a']);
    };
    expect(commit(`use('${key}')`)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^a\.js:1: .* API_TOKEN/),
    });
    expect(commit('use(process.env.API_TOKEN)').status).toBe(0);
  });

  test('does not pass where it cannot check', async () => {
    const home = newHome();
    await expect(checkRepository(home.machine, DEFAULT_POLICY, home.project, false)).rejects.toThrow(
      /not a git repository/,
    );
  });
});

test('a leak from any source stays open until its value is gone', async () => {
  const [key, login] = [newKey(), newKey()];
  const conversation = '.claude/projects/a/1.jsonl';
  const home = newHome({
    'shop/.env': `API_KEY=${key}`,
    '.aws/credentials': `[a]\naws_secret_access_key=${login}`,
    [conversation]: JSON.stringify({ text: `${key} ${login}` }),
  });
  const files = () => filesToScan(home.machine, DEFAULT_POLICY, [home.project]);
  const { leaks, fingerprints } = await scanHistory(home.machine, DEFAULT_POLICY, await files());
  expect(leaks.map(({ variable }) => variable)).toEqual(['API_KEY', 'aws_secret_access_key']);
  const [leak] = leaks;
  const now = async (fingerprint) => whereIsNow(leak, await files(), fingerprint);

  home.write({ 'shop/.env': `API_KEY=${newKey()}`, 'shop/a/.env': `\nMOVED_KEY=${key}` });
  const moved = { file: home.path('shop/a/.env'), variable: 'MOVED_KEY', line: 2 };
  expect(await now()).toEqual(moved);
  rmSync(home.path(conversation));
  expect(await now(fingerprints[leak.id])).toEqual(moved);
  rmSync(home.path('shop/a/.env'));
  expect(await now(fingerprints[leak.id])).toBeUndefined();
});

test('the scan finds a value in each way that a conversation can hold it, also across its chunks', async () => {
  const home = newHome();
  const shown = (command) => (value) =>
    home.run(['sh', '-c', command], { input: `${'A=b\n'.repeat(40)}KEY=${value}\n` }).stdout;
  const commands = ['cat', 'base64', 'xxd', 'xxd -p', 'od -c', 'rev', 'fold -w 20', 'iconv -t UTF-16LE'];
  const ways = [...commands.map(shown), encodeURIComponent, (value) => JSON.stringify({ value })];
  const secrets = [
    { name: 'A', value: `${token(9)}+${token(9)}/${token(20)}7q`, kind: 'random' },
    { name: 'B', value: `M"${token(5)}4!`, kind: 'whole' },
  ];
  const search = new FileSearch(secrets);
  const rows = secrets.flatMap(({ value }) => ways.map((way) => JSON.stringify({ type: 'user', text: way(value) })));
  const masker = strongMasker(secrets);
  const readable = rows.filter((row) => masker.find(row).length > 0);
  expect(readable.length).toBeGreaterThan(rows.length * 0.7);
  for (const row of readable) {
    home.write({ 'a.jsonl': `{"type":"first"}\n${row.replace('"text"', `"pad":"${'. '.repeat(262_100)}","text"`)}\n` });
    const hits = [];
    for await (const hit of search.hitsIn(home.path('a.jsonl'), () => {})) hits.push(hit);
    expect(hits[0]?.lineStart.slice(0, 14), `way ${rows.indexOf(row)}`).toBe('{"type":"user"');
  }
});
