// What the batch launcher and the pipe's client do when something is broken: they block, or do without it.
import assert from 'node:assert/strict';
import { readdirSync, rmSync, utimesSync } from 'node:fs';
import { before, describe, test } from 'node:test';
import { askHook, assertStatus, newHome, shellEvent } from './home.mjs';

const REFUSED = /Serein refused this call \(print-file/;
const READS_ENV_FILE = shellEvent('Get-Content .env');

describe('faults', () => {
  let home;
  before(async () => {
    home = await newHome().protect('claude');
  });
  const callHook = (event, { agent = 'claude', env } = {}) =>
    home.run([home.launcher, 'hook', agent], { input: JSON.stringify({ cwd: home.project, ...event }), env });
  const filesInRunFolder = (ending) =>
    readdirSync(home.path('../.serein/run'))
      .filter((name) => name.endsWith(ending))
      .map((name) => home.path(`../.serein/run/${name}`));

  test('a bad NODE_OPTIONS and a PATH without PowerShell change no verdict, and the guard is tried again later', async () => {
    const env = { NODE_OPTIONS: '--require ./missing.js', PATH: home.project };
    assert.match((await callHook({ session_id: 'a', ...READS_ENV_FILE }, { env })).stdout, REFUSED);
    assert.match(await askHook(home, READS_ENV_FILE), REFUSED);
    assert.deepEqual(filesInRunFolder('.pipe'), []);
    for (const note of filesInRunFolder('.session')) utimesSync(note, 0, 0);
    assert.match(await askHook(home, READS_ENV_FILE), REFUSED);
    assert.equal(filesInRunFolder('.pipe').length, 1);
  });

  test("a conversation is known by its own id, also Cline's, and not by one in a tool's input", async () => {
    const earlier = filesInRunFolder('.session').length;
    await callHook({ tool_input: { session_id: 'inner' }, hook_event_name: 'SessionStart' });
    assert.equal(filesInRunFolder('.session').length, earlier);
    await callHook({ taskId: 'task', hookName: 'TaskStart' }, { agent: 'cline' });
    assert.equal(filesInRunFolder('.session').length, earlier + 1);
  });

  test('a payload that cannot be read blocks', async () => {
    for (const input of ['', '[]', '{"session_id":"a"}'])
      assertStatus(await home.run([home.launcher, 'hook', 'claude'], { input }), 2);
  });

  test('a damaged policy refuses calls', async () => {
    home.write({ '../.serein/policy.json': '{' });
    assert.match(await askHook(home, shellEvent('Get-Location')), /"deny".*policy\.json/);
  });

  test('without its runtime, each agent is blocked in its own format', async () => {
    rmSync(home.path('../.serein/runtime/hook.cjs'));
    const [claude, copilot] = await Promise.all(['claude', 'copilot'].map((agent) => callHook({}, { agent })));
    assert.deepEqual([claude.status, copilot.status], [2, 0]);
    assert.match(claude.stderr, /Serein could not run/);
    assert.equal(JSON.parse(copilot.stdout).permissionDecision, 'deny');
  });
});
