import { chmodSync, existsSync, linkSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { posix } from 'node:path';
import { describe, expect, test } from 'vitest';
import { AGENTS } from '../../src/agents/setups';
import { INSTRUCTION_TITLE } from '../../src/core/instruction';
import { carryOut } from '../../src/install/apply';
import { unfinishedRemovals } from '../../src/install/plan';
import { withSlashes } from '../../src/platform/paths';
import { DEFAULT_POLICY } from '../../src/policy/policy';
import { bytesOf, discardCopy, keepCopy } from '../../src/state/kept-copies';
import { readRecord } from '../../src/state/record';
import { token } from '../support/fixture.mjs';
import { DIST, IS_WINDOWS, newHome, snapshot } from '../support/sandbox.mjs';

const SETTINGS = '.claude/settings.json';
const OTHER_HOOK = { matcher: 'Bash', hooks: [{ type: 'command', command: '~/.serein/bin/serein status' }] };
const OWN_SETTINGS =
  `\uFEFF${JSON.stringify({ permissions: { deny: ['Read(**/.env)'], ask: [] }, hooks: { PreToolUse: [OTHER_HOOK] } }, null, '\t').replace('[]', '[ ]')}`.replaceAll(
    '\n',
    '\r\n',
  );
const EVERY_AGENT = AGENTS.flatMap(({ id }) => ['--agent', id]);

const protect = (home, ...args) => home.serein(['protect', '--yes', ...args]);
const unprotect = (home, ...args) => home.serein(['unprotect', '--yes', ...args]);
const statusOf = (home) => JSON.parse(home.serein(['status', '--json']).stdout);
const json = (home, name) => JSON.parse(home.read(name).replace('\uFEFF', ''));

test.skipIf(IS_WINDOWS)(
  'every agent, in a home with spaces, quotes and accents: twice changes nothing, and removal gives all back',
  () => {
    const home = newHome(
      {
        'dotfiles/claude.json': OWN_SETTINGS,
        'AGENTS.md': '# Mine\r\n\r\nBe brief.',
        '.cursor/hooks.json': '{"version":1,"hooks":{ }}',
        '.codex/hooks.json': '',
      },
      { name: `Zoé O'Neil "a" $b ` },
    );
    mkdirSync(home.path('.claude'));
    symlinkSync('../dotfiles/claude.json', home.path(SETTINGS));
    symlinkSync('../AGENTS.md', home.path('.codex/AGENTS.md'));
    linkSync(home.path('.cursor/hooks.json'), home.path('dotfiles/cursor.json'));
    chmodSync(home.path('dotfiles/claude.json'), 0o640);
    const before = snapshot(home.home);

    expect(home.serein(['protect', '--dry-run', ...EVERY_AGENT]).stdout).toContain('dotfiles/claude.json');
    expect(home.serein(['protect', ...EVERY_AGENT]).status).toBe(2);
    expect(snapshot(home.home)).toEqual(before);

    expect(protect(home, ...EVERY_AGENT).status).toBe(0);
    const installed = snapshot(home.home);
    expect(installed[SETTINGS]).toBe(before[SETTINGS]);
    expect(installed['dotfiles/claude.json']).toMatch(/^100640 ï»¿\{\r\n\t"permissions"/);
    expect(home.read(SETTINGS)).not.toMatch(/[^\r]\n|^ /m);
    expect(home.read('dotfiles/cursor.json')).toContain('serein');
    expect(json(home, SETTINGS).hooks.PreToolUse[0]).toEqual(OTHER_HOOK);
    expect(home.read('AGENTS.md').split(INSTRUCTION_TITLE)).toHaveLength(2);
    expect(home.read(SETTINGS)).not.toContain(home.home);
    expect(
      Object.entries(installed).filter(
        ([name, entry]) => name.startsWith('.serein/') && !/^(folder|100[67]00)/.test(entry),
      ),
    ).toEqual([]);
    expect(statSync(home.path('.serein')).mode & 0o777).toBe(0o700);
    // Codex is not on this PATH, so its trust cannot be checked.
    expect(
      statusOf(home)
        .agents.filter(({ findings }) => findings.length > 0)
        .map(({ id }) => id),
    ).toEqual(['codex']);

    expect(protect(home, ...EVERY_AGENT).stdout).toContain('Nothing to change');
    expect(snapshot(home.home)).toEqual(installed);
    expect(home.run([home.path('.serein/bin/serein'), 'unprotect', '--yes']).status).toBe(0);
    expect(snapshot(home.home)).toEqual(before);
  },
);

test("removal keeps the user's later edits, their identical rule, and a hook they put in Serein's group", () => {
  const home = newHome({ [SETTINGS]: OWN_SETTINGS });
  protect(home);
  const settings = json(home, SETTINGS);
  settings.hooks.PostToolUse[0].hooks.push(OTHER_HOOK.hooks[0]);
  settings.permissions.deny.push('Bash(~/.serein/bin/serein run:*)');
  home.write({
    [SETTINGS]: JSON.stringify({ model: 'opus', ...settings }),
    'AGENTS.md': `# Mine\n\n${home.read('AGENTS.md')}More.\n`,
  });
  expect(unprotect(home).status).toBe(0);
  expect(json(home, SETTINGS)).toEqual({
    model: 'opus',
    permissions: { deny: ['Read(**/.env)', 'Bash(~/.serein/bin/serein run:*)'], ask: [] },
    hooks: { PreToolUse: [OTHER_HOOK], PostToolUse: [{ hooks: OTHER_HOOK.hooks }] },
  });
  expect(home.read('AGENTS.md')).toBe('# Mine\nMore.\n');
});

const INSTRUCTION_FILES = [
  '.claude/rules/serein.md',
  '.copilot/instructions/serein.instructions.md',
  '.gemini/extensions/serein/GEMINI.md',
];

test.each(['as recorded now', 'as earlier builds recorded them', 'with no record'])(
  "what the user adds to Serein's instruction files stays, %s",
  (state) => {
    for (const added of ['', 'Mine.\n']) {
      const home = newHome();
      protect(home, ...EVERY_AGENT);
      const record = json(home, '.serein/installed.json');
      for (const name of INSTRUCTION_FILES) {
        home.write({ [name]: home.read(name) + added });
        record.files[home.path(name)] = { ...record.files[home.path(name)], kind: 'file', createdAs: undefined };
      }
      if (state !== 'as recorded now')
        home.write({ '.serein/installed.json': state === 'with no record' ? '' : JSON.stringify(record) });
      expect([protect(home, ...EVERY_AGENT).status, unprotect(home).status]).toEqual([0, 0]);
      const left = INSTRUCTION_FILES.filter((name) => existsSync(home.path(name))).map((name) =>
        home.read(name).replace(/^---.*---\n/s, ''),
      );
      expect(left).toEqual(added ? [added, added, added] : []);
    }
  },
);

test("a file of the user's that has replaced one of Serein's is neither overwritten nor deleted", async () => {
  const home = newHome();
  protect(home, '--agent', 'pi');
  const record = json(home, '.serein/installed.json');
  record.files[home.path('hooks/PreToolUse')] = { kind: 'file', agents: ['pi'], slots: [], containers: [] };
  home.write({ 'hooks/PreToolUse': '#!/bin/sh\necho mine\n', '.serein/installed.json': JSON.stringify(record) });
  expect((await carryOut(home.machine, DIST, { remove: ['pi'] })).problems).toEqual([]);
  expect([home.read('hooks/PreToolUse'), existsSync(home.path('.serein'))]).toEqual(['#!/bin/sh\necho mine\n', false]);
});

test('one agent is removed alone, and the shared block goes with the last', () => {
  const home = newHome();
  protect(home, '--agent', 'claude', '--agent', 'pi');
  unprotect(home, '--agent', 'claude');
  expect([existsSync(home.path('.claude')), existsSync(home.path('AGENTS.md')), statusOf(home).state]).toEqual([
    false,
    true,
    'protected',
  ]);
  unprotect(home, '--agent', 'pi');
  expect(snapshot(home.home)).toEqual({ shop: 'folder' });
});

test('agents are found by folder, PATH or editor extension, and their variables are honoured', () => {
  const home = newHome({
    'bin/codex': '#!/bin/sh\n',
    'bin/codex.cmd': '',
    '.vscode/extensions/anthropic.claude-code-2.1.0/a': '',
    'pi/a': '',
    '.vscode/extensions/continue.continue-3.0.0/a': '',
  });
  Object.assign(home.env, {
    PATH: home.path('bin'),
    CLAUDE_CONFIG_DIR: home.path('c'),
    CODEX_HOME: home.path('x'),
    PI_CODING_AGENT_DIR: home.path('pi'),
  });
  home.write({ 'x/AGENTS.override.md': 'Mine.\n' });
  expect(protect(home).status).toBe(0);
  expect(
    ['c/settings.json', 'x/hooks.json', 'pi/extensions/serein.js'].filter((name) => !existsSync(home.path(name))),
  ).toEqual([]);
  expect(home.read('x/AGENTS.override.md')).toContain(INSTRUCTION_TITLE);
  expect(statusOf(home)).toMatchObject({
    agents: [{ id: 'claude' }, { id: 'codex' }, { id: 'pi' }],
    uncoveredAgents: ['Continue'],
  });
  expect(statusOf(newHome()).state).toBe('no-agent');
});

test.each([
  [SETTINGS, '{\n  "model": "opus",\n}\n', 'line 3 is not valid JSON'],
  [SETTINGS, '{\n  // mine\n}\n', 'line 2 is not valid JSON'],
  [SETTINGS, '{\n"hooks": {},\n"hooks": {}}', 'line 3 repeats a key'],
  [SETTINGS, '{\n"permissions": null}', '"permissions" on line 2 has the wrong type'],
  [SETTINGS, '{"hooks":{"PreToolUse":[\n{"command":"x"}]}}', 'on line 2 has the wrong type'],
  [SETTINGS, Buffer.from('\uFEFF{}', 'utf16le'), 'UTF-16'],
  ['.codex/hooks.json', '{\n"version": 1}', 'line 2 makes Codex ignore the whole file'],
  ['AGENTS.md', Buffer.from('caf\xe9', 'latin1'), 'not saved as UTF-8'],
  ['.claude/skills/serein/hooks/register.js', '// Mine', 'text that Serein did not write'],
  ['AGENTS.md', 'a\n<!-- serein:start -->\nb', 'line 2 has lost its partner'],
])('an invalid %s is left alone and named, case %#', (name, content, cause) => {
  const home = newHome({ '.claude/a': '', [name]: content });
  const before = snapshot(home.home)[name];
  const { status, stderr } = protect(home);
  expect([status, stderr]).toEqual([1, expect.stringContaining(cause)]);
  expect(stderr).toContain(home.path(name));
  expect(snapshot(home.home)[name]).toBe(before);
  expect(statusOf(home).state).not.toBe('protected');
});

test('a removal that meets an invalid file says so first, keeps the runtime, and is finished once it is mended', () => {
  const home = newHome({ [SETTINGS]: '{}' });
  const before = snapshot(home.home);
  protect(home);
  const installed = home.read(SETTINGS);
  home.write({ [SETTINGS]: `${installed},` });
  for (const command of ['protect', 'unprotect'])
    expect(home.serein([command]).stderr).toMatch(/settings\.json needs mending first/);
  expect([unprotect(home).status, existsSync(home.path('.serein/bin/serein'))]).toEqual([1, true]);
  const remove = unfinishedRemovals(readRecord(home.machine));
  expect(remove).toEqual(['claude']);
  home.write({ [SETTINGS]: installed });
  expect([unprotect(home, '--agent', ...remove).status, snapshot(home.home)]).toEqual([0, before]);
});

test('removal keeps the former versions of secret files and says so, and takes the rest of the state', () => {
  const home = newHome({ [SETTINGS]: '{}' });
  expect(protect(home).stdout).toContain('credentials in your home folder');
  const bytes = Buffer.from(`KEY=${token(24)}`);
  const former = { path: home.path('shop/.env'), project: home.project, mode: 0o600, names: ['KEY'], bytes };
  const copy = keepCopy(home.machine, { ...former, reason: 'lost' });
  home.write({ '.serein/run/guard/pid': '' });
  expect(unprotect(home).stdout).toMatch(/stay in ~\/\.serein\/undo.*copy the file "content"/);
  expect([readdirSync(home.path('.serein')), bytesOf(home.machine, copy)]).toEqual([['undo'], bytes]);
  discardCopy(home.machine, copy);
  expect([unprotect(home).status, existsSync(home.path('.serein'))]).toEqual([0, false]);
});

test('a launcher that has lost its mode gets it back', () => {
  const home = newHome({ [SETTINGS]: '{}' });
  protect(home);
  chmodSync(home.path('.serein/bin/serein'), 0o600);
  protect(home);
  expect(home.run([home.path('.serein/bin/serein'), '--version']).status).toBe(0);
});

test('entries synced from another machine are adopted, and can be removed with no record', () => {
  const [first, second] = [newHome({ [SETTINGS]: '{ "model": "opus" }' }), newHome()];
  protect(first);
  second.write({ [SETTINGS]: first.read(SETTINGS) });
  protect(second);
  expect(second.read(SETTINGS)).toBe(first.read(SETTINGS));
  rmSync(second.path('.serein'), { recursive: true });
  unprotect(second);
  expect(second.read(SETTINGS)).toBe('{ "model": "opus" }');
});

test('a policy applies only to agents that the user agreed to, layer by layer', async () => {
  const home = newHome({ [SETTINGS]: '{}', '.pi/agent/a': '' });
  const apply = (changes) => carryOut(home.machine, DIST, { policy: { ...DEFAULT_POLICY, ...changes } });
  await apply({ protectedFiles: ['a.key'] });
  expect(home.read(SETTINGS)).toBe('{}');
  protect(home, '--agent', 'claude');
  await apply({ layers: { denyRules: true, hook: false, instructions: false, masking: false } });
  expect([
    Object.keys(json(home, SETTINGS)),
    existsSync(home.path('.claude/skills')),
    existsSync(home.path('AGENTS.md')),
  ]).toEqual([['permissions'], false, false]);
  await apply({ agents: { claude: false } });
  expect(home.read(SETTINGS)).toBe('{}');
  await apply({});
  expect(statusOf(home).agents).toMatchObject([
    { id: 'claude', installed: true, findings: [] },
    { id: 'pi', installed: false },
  ]);
  expect(statusOf(home).state).toBe('attention');
});

describe('status never says protected when', () => {
  const edit = (name, change) => (home) => home.write({ [name]: change(home.read(name)) });
  const setting = (name, value) => (home) => home.write({ [name]: JSON.stringify(value) });

  test.each([
    ['claude', 'a rule is gone', edit(SETTINGS, (text) => text.replace('"Read(**/.env)",', ''))],
    [
      'claude',
      'the hook has a matcher',
      edit(SETTINGS, (text) => text.replace(/("PreToolUse": \[\s*\{)/, '$1"matcher":"Read",')),
    ],
    ['claude', 'a known key has the wrong type', edit(SETTINGS, (text) => text.replace('{', '{"model":1,'))],
    [
      'claude',
      'a rarer key has the wrong type',
      edit(SETTINGS, (text) => text.replace('{', '{"sandbox":{"enabled":"true"},')),
    ],
    [
      'claude',
      'the mode is unknown',
      edit(SETTINGS, (text) => text.replace('"deny"', '"defaultMode":"bypass","deny"')),
    ],
    ['claude', 'the project disables hooks', setting('shop/.claude/settings.local.json', { disableAllHooks: true })],
    [
      'claude',
      'the project disables the mod',
      setting('shop/.claude/settings.json', { enabledPlugins: { 'serein@skills-dir': false } }),
    ],
    ['claude', 'its sandbox is on', setting('shop/.claude/settings.local.json', { sandbox: { enabled: true } })],
    ['claude', 'the runtime is gone', (home) => rmSync(home.path('.serein/runtime/guard.cjs'))],
    ['claude', 'the launcher is gone', (home) => rmSync(home.path('.serein/bin'), { recursive: true })],
    ['claude', 'the hook allows everything', edit('.serein/runtime/hook.cjs', () => '')],
    ['claude', 'the policy is damaged', edit('.serein/policy.json', () => '{')],
    [
      'claude',
      'the policy has a misspelt key',
      edit('.serein/policy.json', (text) => text.replace('protectedF', 'protectF')),
    ],
    ['claude', 'an env file has an odd name', (home) => home.write({ 'shop/secrets.conf': `TOKEN=${token(24)}` })],
    [
      'pi',
      'settings exclude the extension',
      setting('.pi/agent/settings.json', { extensions: ['-extensions/serein.js'] }),
    ],
    ['copilot', 'the project disables hooks', setting('shop/.claude/settings.json', { disableAllHooks: true })],
    [
      'copilot',
      "the editor's hooks are off",
      (home) => home.write({ 'shop/.vscode/settings.json': '{ // mine\n"chat.useHooks": false }' }),
    ],
    [
      'gemini',
      'the project disables hooks',
      setting('shop/.gemini/settings.json', { hooksConfig: { enabled: false } }),
    ],
    [
      'gemini',
      'the extension is disabled',
      (home) =>
        setting('.gemini/extensions/extension-enablement.json', {
          serein: { overrides: [`!${posix.join('/', withSlashes(home.home))}/*`] },
        })(home),
    ],
    ['opencode', 'the plugin is changed', edit('.config/opencode/plugins/serein.js', (text) => `${text}(`)],
    ['cursor', 'a hook is gone', edit('.cursor/hooks.json', (text) => text.replace('preToolUse', 'stop'))],
  ])('%s: %s', (id, _, breakIt) => {
    const home = newHome({ 'shop/.env': `KEY=${token(24)}` });
    protect(home, '--agent', id);
    expect(home.serein(['status'])).toMatchObject({ status: 0, stdout: expect.stringMatching(/^Protected/) });
    breakIt(home);
    expect(home.serein(['status'])).toMatchObject({ status: 1, stdout: expect.not.stringContaining('Protected') });
  });
});
