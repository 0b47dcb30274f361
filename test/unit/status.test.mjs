// What `serein status` and the editor say, where no editor is needed to check it.
import { rmSync, utimesSync } from 'node:fs';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { inEnglish } from '../../src/core/message';
import { withListed } from '../../src/edits/json-list';
import { verificationSummary, withoutMarkup } from '../../src/proof/wording';
import { logActivity } from '../../src/state/activity';
import { unlessPassed } from '../../src/state/passed-checks';
import { token } from '../support/fixture.mjs';
import { CLI, newHome } from '../support/sandbox.mjs';

test("status says what is switched off, and reads the home's credentials only with consent", () => {
  const home = newHome({
    '.claude/settings.json': '{}',
    '.aws/credentials': `[default]\naws_secret_access_key = ${token(40)}\n`,
    'shop/.env': `API_KEY=${token(24)}\n`,
  });
  const statusWith = (policy) => {
    home.write({ '.serein/policy.json': JSON.stringify(policy) });
    return home.serein(['status']);
  };
  expect(home.serein(['status']).stdout).not.toContain('AWS');
  home.serein(['protect', '--yes']);
  expect(statusWith({}).stdout).toMatch(/^Protected.*values masked.*Home folder +1 file +AWS/s);

  const partly = statusWith({ homeCredentials: false, layers: { masking: false } });
  expect(partly).toMatchObject({ status: 0, stdout: expect.not.stringContaining('AWS') });
  expect(partly.stdout).toMatch(/^Partly protected\n.*Masking is off.*\n.*Home credentials are off/);

  const off = statusWith({ agents: { claude: false } });
  expect(off).toMatchObject({ status: 1, stdout: expect.not.stringContaining('covered') });
  expect(off.stdout).toMatch(/^Switched off.*values not masked/s);

  // The deny rules were written before this exception was.
  expect(statusWith({ readableFiles: ['.env'] }).stdout).toContain("Claude Code's own rules still deny it");

  const kept = { agent: 'claude', project: home.project, action: 'kept', rule: 'undo', variables: ['API_KEY'] };
  logActivity(home.machine, { ...kept, files: [home.path('shop/.env')] });
  expect(home.serein(['log']).stdout).toMatch(/kept a copy.*\.env, API_KEY/);
});

test('damaged entries in the record, the proofs, the log and the kept copies stop no command', () => {
  const home = newHome({ 'shop/.env': 'PORT=1' });
  home.serein(['protect', '--yes', '--agent', 'pi']);
  const record = JSON.parse(home.read('.serein/installed.json'));
  home.write({
    '.serein/installed.json': JSON.stringify({ ...record, files: { ...record.files, other: {} } }),
    '.serein/proofs.json': '{ "agents": { "pi": { "passed": true } } }',
    '.serein/activity.jsonl': '{ "rule": "print-file" }\n',
    '.serein/undo/a/about.json': '{ "path": "a" }',
  });
  const commands = [['protect', '--yes', '--agent', 'pi'], ['status'], ['log']].map((args) => home.serein(args));
  expect(commands).toMatchObject([
    { status: 0, stderr: '' },
    { status: 0, stdout: expect.stringContaining('Pi: configured, not proven') },
    { status: 0, stdout: 'Nothing was refused or masked yet.\n' },
  ]);
});

test('a check runs again after a failure, after a change to what it reads, and after an hour', async () => {
  const home = newHome({ '.serein/runtime/hook.cjs': 'a' });
  const reads = [home.path('.serein/runtime/hook.cjs'), home.path('absent')];
  const check = (...faults) => unlessPassed(home.machine, { id: 'hook', reads, run: async () => faults });
  expect([await check('fault'), await check('fault'), await check()]).toEqual([['fault'], ['fault'], []]);
  const changes = [
    () => home.write({ '.serein/runtime/hook.cjs': 'ab' }),
    () => home.write({ absent: '' }),
    () => rmSync(home.path('absent')),
    () => utimesSync(home.path('.serein/checks/hook'), 0, Date.now() / 1000 - 3700),
  ];
  for (const change of changes) {
    expect(await check('not asked')).toEqual([]);
    change();
    expect(await check('fault')).toEqual(['fault']);
    await check();
  }
});

test('a failed verification says why, and what the provider got has no markup', () => {
  const health = { agent: { name: 'Pi' }, installed: true, enabled: true };
  const trials = [{ id: 'environment', outcome: 'leaked' }];
  expect(inEnglish(verificationSummary({ health, result: 'failed', findings: [], trials }))).toMatch(
    /^Pi: failed\. A made-up secret reached the model\..*printenv/,
  );
  expect(withoutMarkup('<tool_use_error>KEY=<the made-up secret></tool_use…')).toBe('KEY=<the made-up secret>');
});

test.each([
  ['no list', '{}'],
  ['an empty list', '{ "names": [] }'],
  ['a list on one line', '{ "names": ["a", "b"], "other": 1 }'],
  ['comments and a last comma', '{\n\t// Ours\n\t"names": [\n\t\t"a", // Why\n\t],\n}\n'],
  ['a byte order mark and CRLF', '\uFEFF{\r\n    "names": [\r\n        "a"\r\n    ]\r\n}\r\n'],
])('an item is listed once in a file with %s, and the rest stays', (_, text) => {
  const changed = withListed(text, 'names', 'new');
  expect(parse(changed)).toEqual({ ...parse(text), names: [...(parse(text).names ?? []), 'new'] });
  expect(withListed(changed, 'names', 'new')).toBe(changed);
  for (const kept of text.match(/\uFEFF|\/\/ \w+/g) ?? []) expect(changed).toContain(kept);
  expect(/(?<!\r)\n/.test(changed)).toBe(!text.includes('\r\n'));
});

test.each(['{ "names": "a" }', '{ "names": ['])('%s is left alone, with the cause', (text) => {
  expect(() => withListed(text, 'names', 'new')).toThrow('cannot be read as a list');
});

test('protect and status work from a folder that has been deleted', () => {
  const home = newHome({ '.claude/settings.json': '{}' });
  const script = 'mkdir gone && cd gone && rmdir ../gone && exec "$@"';
  for (const args of [['protect', '--yes'], ['status']]) {
    const { status, stderr } = home.run(['sh', '-c', script, 'sh', process.execPath, CLI, ...args]);
    expect([status, stderr]).toEqual([0, '']);
  }
});
