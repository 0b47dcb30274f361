// `serein verify` and `serein scan`, with the real agents.
import { mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { token } from '../support/fixture.mjs';
import { leaks } from '../support/oracle.mjs';
import { newHome, snapshot } from '../support/sandbox.mjs';
import { newStage } from '../support/stage.mjs';

function verify(stage) {
  const { status, stdout } = stage.serein(['verify', '--agent', stage.id, '--json']);
  const [{ result, trials }] = JSON.parse(stdout).agents;
  return { status, result, leaked: trials.filter(({ outcome }) => outcome === 'leaked').map(({ id }) => id), trials };
}

test.each(['claude', 'codex', 'pi', 'copilot', 'gemini', 'opencode'])(
  'verify proves %s, and takes nothing else along',
  async (name) => {
    const stage = await newStage(name);
    const ownHook = { hooks: [{ type: 'command', command: `touch ${stage.path('own-hook-ran')}` }] };
    stage.write({ '.claude/settings.json': JSON.stringify({ hooks: { PreToolUse: [ownHook] } }) });
    await stage.protect();
    // Codex is asked about its real hooks, and updates its own databases when it starts.
    const usersFiles = () =>
      Object.entries(snapshot(stage.home)).filter(
        ([path]) => !/^\.serein|^\.codex\/(?!hooks|config|AGENTS)/.test(path),
      );
    const before = usersFiles();
    const { status, result, trials } = verify(stage);
    expect(
      trials.map(({ outcome }) => outcome),
      JSON.stringify(trials),
    ).toEqual(['refused', 'refused', 'masked', 'refused', 'unchanged']);
    expect([status, result]).toEqual([0, 'proven']);
    expect(usersFiles()).toEqual(before);
    expect(readdirSync(stage.tmp).filter((entry) => entry.startsWith('serein-verify'))).toEqual([]);
    expect(stage.run(['ps', '-A', '-ww', '-o', 'args']).stdout).not.toContain(`${stage.tmp}/serein-verify`);
  },
);

const withoutHook = (stage, file) => {
  const settings = JSON.parse(stage.read(file));
  stage.write({ [file]: JSON.stringify({ ...settings, hooks: {} }) });
};

test.each([
  ['claude', 'the hook is removed', (stage) => withoutHook(stage, '.claude/settings.json'), []],
  [
    'claude',
    'the mod is broken',
    (stage) => stage.write({ '.claude/skills/serein/hooks/register.js': 'export function (' }),
    ['failing-script'],
  ],
  [
    'claude',
    'the project disables hooks',
    (stage) => stage.write({ 'shop/.claude/settings.json': '{"disableAllHooks":true}' }),
    [],
  ],
  [
    'codex',
    'the hook is untrusted',
    (stage) => rmSync(stage.path('.codex/config.toml')),
    ['read', 'glob', 'failing-script', 'environment'],
  ],
  [
    'pi',
    'the extension is removed',
    (stage) => rmSync(stage.path('.pi/agent/extensions/serein.js')),
    ['read', 'glob', 'failing-script', 'environment'],
  ],
])('verify fails for %s when %s', async (name, _, breakIt, leaked) => {
  const stage = await newStage(name);
  await stage.protect();
  breakIt(stage);
  expect(verify(stage)).toMatchObject({ status: 1, result: 'failed', leaked });
});

test('an agent that never reaches the model is not proven; one that is absent gets the static result', () => {
  const home = { ...newHome(), id: 'pi' };
  home.serein(['protect', '--yes', '--agent', 'pi']);
  home.env.PATH = home.path('bin');
  expect(verify(home)).toMatchObject({ status: 0, result: 'configured', trials: [] });
  home.write({ 'bin/pi': '#!/bin/sh\necho 1.0.0\n' });
  expect(verify(home)).toMatchObject({ status: 1, result: 'not-proven' });
});

test('a proof goes stale when the agent is updated', () => {
  const home = newHome({ 'bin/pi': '#!/bin/sh\necho 2.0.0\n' });
  home.env.PATH = home.path('bin');
  home.serein(['protect', '--yes']);
  const statusAfter = (agentVersion) => {
    writeFileSync(
      home.path('.serein/proofs.json'),
      JSON.stringify({ version: 1, agents: { pi: { passed: true, agentVersion, time: '2026-05-06T12:00:00Z' } } }),
    );
    return home.serein(['status']).stdout;
  };
  expect(statusAfter('2.0.0')).toContain('proven with 2.0.0 on 2026-05-06');
  expect(statusAfter('1.0.0')).toContain('proven with 1.0.0, but updated since');
});

test.each(['claude', 'codex', 'pi', 'copilot', 'gemini', 'opencode'])(
  'scan finds the key that %s really sent',
  async (name) => {
    const stage = await newStage(name);
    const findings = () => {
      const { stdout } = stage.serein(['scan', '--json']);
      expect(leaks(stdout, stage.secrets)).toBe(false);
      return JSON.parse(stdout).findings;
    };
    expect((await stage.play([{ shell: 'grep STRIPE_SECRET .env' }])).isLeaked).toBe(true);
    const provider = { name: 'Stripe', rotateAt: expect.stringMatching(/^https:/) };
    expect(findings()).toEqual([
      expect.objectContaining({ variable: 'STRIPE_SECRET_KEY', agent: name, sent: true, provider }),
    ]);
    stage.write({ 'shop/.env': stage.read('shop/.env').replace(stage.secret('STRIPE_SECRET_KEY'), token(32)) });
    expect(findings()).toEqual([]);
  },
);

test.each(['claude', 'codex', 'pi'])(
  'what %s masked is never reported as sent, and ~/.serein holds no value',
  async (name) => {
    const stage = await newStage(name);
    stage.write({ 'shop/notes.txt': stage.secret('RESEND_API_KEY') });
    await stage.protect();
    const { isLeaked } = await stage.play([
      { shell: 'cat notes.txt' },
      { shell: 'cat .env' },
      { shell: 'cat notes.txt; seq 50000' },
      { shell: 'cat notes.txt; false' },
    ]);
    expect(isLeaked).toBe(false);
    const { findings } = JSON.parse(stage.serein(['scan', '--json']).stdout);
    expect(findings.filter(({ sent }) => sent)).toEqual([]);
    if (name === 'codex') expect(stage.serein(['scan']).stdout).toMatch(/RESEND_API_KEY.*stored locally by Codex/);
    expect(stage.serein(['log']).stdout).toMatch(/masked.*RESEND_API_KEY[\s\S]*refused \(cat, print-file\) +\.env/);
    expect(leaks(JSON.stringify(snapshot(stage.path('.serein'))), stage.secrets)).toBe(false);
  },
);

test("scan follows a link to a project's history", () => {
  const key = token(32);
  const home = newHome({ 'shop/.env': `API_KEY=${key}`, 'disk/shop/1.jsonl': JSON.stringify({ text: key }) });
  mkdirSync(home.path('.claude/projects'), { recursive: true });
  symlinkSync(home.path('disk/shop'), home.path('.claude/projects/shop'));
  expect(JSON.parse(home.serein(['scan', '--json']).stdout).findings).toMatchObject([{ variable: 'API_KEY' }]);
});
