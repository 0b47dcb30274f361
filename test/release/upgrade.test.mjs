// The released 0.1.0, built from git history, and then this build over it.
import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { carryOut } from '../../src/install/apply';
import { runProgram } from '../../src/platform/programs';
import { token } from '../support/fixture.mjs';
import { DIST, newHome, snapshot, temporaryFolder } from '../support/sandbox.mjs';

const RELEASE = 'a66b922';
const RELEASED_AGENTS = ['claude', 'codex', 'pi', 'copilot', 'cursor', 'gemini', 'opencode'];
const SETTINGS = '.claude/settings.json';
let releasedCli;

beforeAll(() => {
  const folder = temporaryFolder();
  const archive = execFileSync('git', ['archive', RELEASE, 'src', 'scripts', 'package.json'], { maxBuffer: 1 << 26 });
  execFileSync('tar', ['-xf', '-'], { cwd: folder, input: archive });
  symlinkSync(resolve('node_modules'), join(folder, 'node_modules'), 'junction');
  execFileSync(process.execPath, ['scripts/build.mjs'], { cwd: folder });
  releasedCli = join(folder, 'dist/cli.cjs');
});

const released = (home, ...args) => home.run([process.execPath, releasedCli, ...args]);
const naming = (ids) => ids.flatMap((id) => ['--agent', id]);
/** What the editor does when it starts. */
const upgrade = (home) => carryOut(home.machine, DIST, {});
const statusOf = (home) => JSON.parse(home.serein(['status', '--json']).stdout);
const withFindings = (home) => statusOf(home).agents.flatMap(({ id, findings }) => (findings.length > 0 ? id : []));

test('an upgrade leaves every agent working, keeps the stored files, and removal gives all back', async () => {
  const secret = token(24);
  const home = newHome({
    [SETTINGS]: '{ "model": "opus" }',
    'AGENTS.md': 'Mine.',
    'shop/.env': `API_KEY=${secret}\n`,
    'bin/pi': '#!/bin/sh\necho 2.0.0\n',
    'bin/pi.cmd': '@echo 2.0.0\r\n',
  });
  home.env.PATH += delimiter + home.path('bin');
  const before = snapshot(home.home);
  home.write({ '.serein/policy.json': '{ "version": 1, "protectedFiles": ["*.key"], "readableFiles": [".env.ci"] }' });
  expect(released(home, 'protect', '--yes', ...naming(RELEASED_AGENTS)).status).toBe(0);
  const call = { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'cat .env' } };
  const input = JSON.stringify({ ...call, cwd: home.project });
  expect(home.run([process.execPath, home.path('.serein/runtime/hook.cjs'), 'claude'], { input }).stdout).toContain(
    'deny',
  );
  const proof = { passed: true, agentVersion: '2.0.0', time: '2026-05-06T12:00:00Z' };
  home.write({ '.serein/proofs.json': JSON.stringify({ version: 1, agents: { pi: proof } }) });
  const unchanging = () => ['.codex/hooks.json', '.serein/policy.json'].map(home.read);
  const stored = unchanging();

  expect((await upgrade(home)).problems).toEqual([]);
  expect(home.read('.serein/runtime/cli.cjs')).toBe(readFileSync(join(DIST, 'cli.cjs'), 'utf8'));
  // Codex trusts the text of its hooks, so the same text needs no new review.
  expect(unchanging()).toEqual(stored);
  const { agents } = statusOf(home);
  // Codex is not on this PATH, so its trust cannot be checked.
  expect(agents.flatMap(({ id, findings }) => (findings.length > 0 ? id : []))).toEqual(['codex']);
  expect(agents.find(({ id }) => id === 'pi').proof).toMatchObject({ ...proof, stale: false });
  expect(home.read(SETTINGS)).toMatch(/\*\.key[\s\S]*\.serein\/undo/);
  expect(JSON.stringify(JSON.parse(home.serein(['log', '--json']).stdout))).toMatch(/refused.*\.env|\.env.*refused/);
  expect(home.serein(['protect', '--yes', ...naming(RELEASED_AGENTS)]).stdout).toContain('Nothing to change');

  // The commands of the released manual, through the launcher that it names.
  const launcher = (...args) =>
    runProgram([home.path('.serein/bin/serein'), ...args], { cwd: home.project, env: home.env });
  const printsKey = [process.execPath, '-p', 'process.env.API_KEY'];
  for (const [args, shown] of [
    [['protect', '--dry-run', '--replace-hand-made', '--agent', 'claude'], 'Nothing to change'],
    [['status', '--agent', 'claude'], 'Protected'],
    [['verify', '--json', '--agent', 'claude'], 'configured'],
    [['log'], '.env'],
    [['keys'], 'API_KEY'],
    [['keys', '--json', '.env'], 'API_KEY'],
    [['set', 'PORT=3000'], 'PORT'],
    [['set', 'NEW_KEY', '--file', '.env'], 'NEW_KEY'],
    [['run', '--env-file', '.env', '--', ...printsKey], '[serein:API_KEY]'],
    [['run', '--stdout-only', '--', ...printsKey], '[serein:API_KEY]'],
    [['run', '--no-env', '--stderr-only', '--', ...printsKey], 'undefined'],
    [['scan', '--json'], 'findings'],
    [['unprotect', '--dry-run'], 'settings.json'],
    [['unprotect', '--yes'], 'Removed'],
  ])
    expect(await launcher(...args), args.join(' ')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(shown),
    });
  const { 'shop/.env': _, ...others } = before;
  expect(snapshot(home.home)).toMatchObject(others);
  expect(Object.keys(snapshot(home.home)).filter((name) => !(name in before))).toEqual([
    '.serein',
    '.serein/policy.json',
  ]);
});

test('an entry that someone took out is not put back unasked, and one repair mends all', async () => {
  const home = newHome({ [SETTINGS]: '{}' });
  released(home, 'protect', '--yes', ...naming(['claude', 'pi']));
  const edited = JSON.stringify({ ...JSON.parse(home.read(SETTINGS)), hooks: {} });
  home.write({ [SETTINGS]: edited });
  await upgrade(home);
  expect([home.read(SETTINGS), withFindings(home)]).toEqual([edited, ['claude']]);
  expect([home.serein(['protect', '--yes']).status, withFindings(home)]).toEqual([0, []]);
});

test('a set-up that the release replaced comes back, with the lines that it took by mistake', async () => {
  const hooks = { PreToolUse: [{ hooks: [{ type: 'command', command: '~/.claude/hooks/protect-env.sh' }] }] };
  const settings = { permissions: { deny: ['Read(**/.env)', 'Read(**/.env.*)'] }, hooks };
  const instructions =
    '- Aucun `.env*` ne se lit.\n- protect-env.sh bloque les secrets.\n- Nomme les variables en camelCase.\n';
  const home = newHome({ [SETTINGS]: JSON.stringify(settings), 'AGENTS.md': instructions });
  released(home, 'protect', '--yes', '--replace-hand-made');
  expect(home.read('AGENTS.md') + home.read(SETTINGS)).not.toMatch(/camelCase|protect-env/);
  home.write({ [SETTINGS]: home.read(SETTINGS).replace('{', '{"model":"opus",') });
  await upgrade(home);
  expect(home.read(SETTINGS)).not.toContain('protect-env');
  expect(home.serein(['unprotect', '--yes']).status).toBe(0);
  expect([JSON.parse(home.read(SETTINGS)), home.read('AGENTS.md')]).toEqual([
    { model: 'opus', ...settings },
    instructions,
  ]);
});
