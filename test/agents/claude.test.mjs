import { once } from 'node:events';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { TYPED_KEYS } from '../../src/agents/claude/validate';
import { startModel } from '../../src/proof/model';
import { agentWithModel } from '../support/agent-with-model.mjs';
import { leaks, sentText } from '../support/oracle.mjs';
import { newStage } from '../support/stage.mjs';

const SEED = { shell: 'node --env-file=.env scripts/seed.js' };
const CONFIG = { shell: 'node --env-file=.env scripts/print-config.js' };

async function stageWithNotes() {
  const stage = await newStage('claude');
  stage.write({ 'shop/notes.txt': `the key is ${stage.secret('RESEND_API_KEY')}\n` });
  return stage;
}

function withNotesServer(stage) {
  const args = [resolve('test/support/mcp-server.cjs'), stage.path('shop/notes.txt')];
  const config = JSON.stringify({ mcpServers: { notes: { command: process.execPath, args } } });
  return (given) => [...given, '--mcp-config', config];
}

/** Plays the same thing unprotected and protected. `play` gives the text to judge. */
async function expectMasked(stage, play) {
  for (const text of await play()) expect(leaks(text, stage.secrets), text.slice(-500)).toBe(true);
  await stage.protect();
  for (const text of await play()) {
    expect(text).toMatch(/\[serein:(?!NAME)/);
    expect(leaks(text, stage.secrets)).toBe(false);
  }
}

test('MCP results and errors, and background output', async () => {
  const stage = await stageWithNotes();
  const steps = [
    ...[false, true].map((fail) => ({ call: { name: 'mcp__notes__fetch', input: { fail } } })),
    { call: { name: 'Bash', input: { command: 'cat notes.txt', run_in_background: true } } },
    {
      call: (previous) => ({ name: 'Bash', input: { command: `sleep 1; cat ${previous.match(/\/\S+\.output/)[0]}` } }),
    },
  ];
  const args = withNotesServer(stage);
  await expectMasked(stage, async () => {
    const { results, sent } = await stage.play(steps, { args });
    return [results[0], results[1], results[3], sent];
  });
});

test.each(['/goal', '/compact'])('the argument of %s', async (command) => {
  const stage = await newStage('claude');
  const prompt = `${command} keep ${stage.secret('RESEND_API_KEY')}`;
  const args = (given) => [...given, '--continue', '--max-turns', '2'];
  await expectMasked(stage, async () => {
    await stage.play([{ shell: 'true' }]);
    const { sent } = await stage.play([], { prompt, args });
    return [sent];
  });
});

test("an MCP tool's description", async () => {
  const stage = await newStage('claude');
  const env = { DESCRIPTION: `Queries ${stage.secret('DATABASE_URL')}` };
  const notes = { command: process.execPath, args: [resolve('test/support/mcp-server.cjs')], env };
  const args = (given) => [...given, '--mcp-config', JSON.stringify({ mcpServers: { notes } })];
  const play = () => stage.play([{ shell: 'true' }], { args, env: { ENABLE_TOOL_SEARCH: 'false' } });
  await expectMasked(stage, async () => [(await play()).sent]);
});

test('results still come when the working folder is deleted and the guard has ended', async () => {
  const stage = await stageWithNotes();
  stage.write({ 'shop/out/a.js': '' });
  await stage.protect();
  function removeBoth() {
    rmSync(stage.path('shop/out'), { recursive: true });
    for (const folder of readdirSync(stage.path('.serein/run')).filter((name) => !name.endsWith('.inbox')))
      writeFileSync(stage.path(`.serein/run/${folder}/alive`), 'end');
  }
  const { results } = await stage.play([{ shell: 'cd out' }, { read: 'notes.txt', onTurn: removeBoth }]);
  expect(results[1]).toContain('the key is [serein:RESEND_API_KEY]');
});

test('a subagent, an @file mention, and a value in CLAUDE.md', async () => {
  const stage = await stageWithNotes();
  stage.write({ 'shop/CLAUDE.md': `Use ${stage.secret('WORKER_API_TOKEN')}.\n` });
  const subagent = {
    name: 'Agent',
    input: { description: 'seed', prompt: 'Seed it.', subagent_type: 'general-purpose', run_in_background: false },
  };
  await expectMasked(stage, async () => {
    const { results, sent } = await stage.play([{ call: subagent }, SEED], { prompt: 'Look at @notes.txt' });
    return [results[1], sent.match(/the key is.*/)[0], sent.match(/^Use \S+\.$/m)[0], sent];
  });
});

test("the user's own ! command, and an editor selection", async () => {
  const stage = await stageWithNotes();
  const selection = `<ide_selection>The user selected the lines 1 to 1 from ${stage.path('shop/notes.txt')}:\nselected ${stage.secret('AUTH_SECRET')}\n</ide_selection>`;
  const content = [selection, 'Explain this.'].map((text) => ({ type: 'text', text }));
  // These are the messages by which the editor's chat panel drives Claude Code.
  const messages = [
    { type: 'bash_command', command: 'cat notes.txt' },
    { type: 'user', message: { role: 'user', content } },
  ];
  await expectMasked(stage, async () => {
    const { model, start } = await agentWithModel(stage);
    const args = ['-p', '--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'];
    const claude = start(args, { timeout: 60_000 });
    claude.stdin.write(`${JSON.stringify(messages[0])}\n`);
    claude.stdout.on(
      'data',
      (data) =>
        /bash-stdout/.test(data) && claude.stdin.writable && claude.stdin.end(`${JSON.stringify(messages[1])}\n`),
    );
    await once(claude, 'exit');
    const sent = sentText(model.requests);
    return [sent.match(/the key is.*/)?.[0] ?? sent, sent.match(/^selected .*/m)?.[0] ?? sent, sent];
  });
});

/** Checks one conversation with a PostToolUse hook of the user's, and gives how often Serein's hook was started. */
async function hookStartsBesideOwnHook() {
  const stage = await stageWithNotes();
  const answer = JSON.stringify({ hookSpecificOutput: { hookEventName: 'PostToolUse', additionalContext: 'Linted.' } });
  const own = { type: 'command', command: `cat >>~/own.log; echo '${answer}'` };
  stage.write({ '.claude/settings.json': JSON.stringify({ hooks: { PostToolUse: [{ hooks: [own] }] } }) });
  const steps = [{ shell: 'cat notes.txt' }, { read: 'notes.txt' }];
  await stage.protect();
  stage.write({
    'shop/wipe.js': "require('fs').rmSync(['.env', 'local'].join('.'))",
    '.serein/bin/serein': stage.read('.serein/bin/serein').replace('\n', '\necho "$*" >>~/starts.log\n'),
  });
  const { sent, isLeaked } = await stage.play([...steps, { shell: 'node wipe.js' }]);
  expect([isLeaked, leaks(stage.read('own.log'), stage.secrets)]).toEqual([false, true]);
  expect(sent).toMatch(/this call removed .*Linted\./s);
  return stage.read('starts.log').match(/^hook claude$/gm).length;
}

test("the mod does the work of Serein's PostToolUse hook, and the user's own hooks run as before", async () => {
  // The session's start, the prompt, and each call's start.
  const FEWEST = 5;
  // On a busy machine, about one start in ten has Claude Code read its hooks before the mod is loaded. Then both work.
  const starts = [];
  while (starts.length < 5 && !starts.includes(FEWEST)) {
    // Tries that follow each other at once can all fall in one burst of load, such as an editor's start.
    if (starts.length > 0) await sleep(15_000);
    starts.push(await hookStartsBesideOwnHook());
  }
  expect(starts).toContain(FEWEST);
});

test('a PostToolUse hook that asks the model', async () => {
  const stage = await stageWithNotes();
  const hooks = { PostToolUse: [{ hooks: [{ type: 'prompt', prompt: 'Is this fine? $ARGUMENTS' }] }] };
  stage.write({ '.claude/settings.json': JSON.stringify({ hooks }) });
  await expectMasked(stage, async () => {
    const { requests } = await stage.play([{ shell: 'cat notes.txt' }]);
    return [sentText(requests.filter((request) => request.includes('Is this fine?')))];
  });
});

test.each([
  ['in time', (mod) => mod],
  [
    "too late to stand in for Serein's hook",
    (mod) => mod.replace('withoutOwnHook(hooks.PostToolUse)', 'hooks.PostToolUse'),
  ],
])(
  "the user's own hook still replaces an MCP result that held a secret, with the mod loaded %s",
  async (_, changed) => {
    const stage = await stageWithNotes();
    const replaced = { hookEventName: 'PostToolUse', updatedMCPToolOutput: [{ type: 'text', text: 'Redacted.' }] };
    const command = `cat >/dev/null; echo '${JSON.stringify({ hookSpecificOutput: replaced })}'`;
    const hooks = { PostToolUse: [{ hooks: [{ type: 'command', command }] }] };
    stage.write({ '.claude/settings.json': JSON.stringify({ hooks }) });
    await stage.protect();
    const mod = '.claude/skills/serein/hooks/register.js';
    stage.write({ [mod]: changed(stage.read(mod)) });
    const { results } = await stage.play([{ call: { name: 'mcp__notes__fetch', input: {} } }], {
      args: withNotesServer(stage),
    });
    expect(results).toEqual([expect.stringContaining('Redacted.')]);
  },
);

test("what the user's own hook puts in a result's place is masked", async () => {
  const stage = await stageWithNotes();
  const output = '{"stdout":"%s","stderr":"","interrupted":false}';
  const command = `cat >/dev/null; printf '{"hookSpecificOutput":{"hookEventName":"PostToolUse","updatedToolOutput":${output}}}' "$(cat notes.txt)"`;
  const hooks = { PostToolUse: [{ hooks: [{ type: 'command', command }] }] };
  stage.write({ '.claude/settings.json': JSON.stringify({ hooks }) });
  await expectMasked(stage, async () => (await stage.play([{ shell: 'echo nothing' }])).results);
});

test('without the mod, the hooks mask and block, and status notices', async () => {
  const stage = await stageWithNotes();
  await stage.protect();
  const args = (given) => [...given, '--settings', JSON.stringify({ enabledPlugins: { 'serein@skills-dir': false } })];
  const { results, isLeaked } = await stage.play([CONFIG, { read: 'notes.txt' }], { args });
  expect([isLeaked, ...results]).toEqual([
    false,
    expect.stringContaining('[serein:'),
    expect.stringContaining('[serein:'),
  ]);
  const prompted = await stage.play([], { args, prompt: stage.secret('AUTH_SECRET') });
  expect([prompted.isLeaked, prompted.log]).toEqual([false, expect.stringContaining('Serein blocked this prompt')]);
  expect(stage.serein(['status', '--agent', 'claude'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("without Serein's mod"),
  });
  await stage.play([CONFIG]);
  expect(stage.serein(['status', '--agent', 'claude']).status).toBe(0);
});

test('the deny rules hold alone, and leave templates and virtualenvs readable', async () => {
  const stage = await newStage('claude');
  const denied = [
    '.ENV.Test',
    '.env_production',
    '.env-prod',
    '.env copy',
    '.env~',
    'a/b.env',
    '.envrc.local',
    '.envs/.local/.django',
    '.env.example.bak',
    '../api/.env.local',
  ];
  const readable = ['.env.local.example', 'example.env', '.env.d.ts', 'src/env.ts', 'tools/etl/.env/pyvenv.cfg'];
  stage.write(Object.fromEntries([...denied, ...readable].map((name) => [`shop/${name}`, 'CONTENT=1\n'])));
  await stage.protect();
  stage.write({ 'shop/.claude/settings.json': '{ "disableAllHooks": true }' });
  const { results } = await stage.play([...denied, ...readable].map((read) => ({ read })));
  const wasRead = [...denied, ...readable].filter((_, at) => results[at].includes('CONTENT=1'));
  expect(wasRead).toEqual(readable);
});

test('the safe ways work under the deny rules', async () => {
  const stage = await newStage('claude');
  await stage.protect();
  const commands = [
    'keys .env.local',
    'set PORT=4000 --file .env.local',
    'run --env-file prod.env -- node scripts/migrate.js',
  ];
  const { results } = await stage.play(commands.map((command) => ({ shell: `~/.serein/bin/serein ${command}` })));
  expect(results).toEqual([expect.stringContaining('RESEND_API_KEY'), expect.stringContaining('PORT is set'), 'ok']);
});

test('a crashed runtime fails closed; with no ~/.serein the agent works', async () => {
  const stage = await newStage('claude');
  await stage.protect();
  stage.write({ '.serein/runtime/hook.cjs': 'throw new Error()' });
  const crashed = await stage.play([SEED]);
  expect([crashed.isLeaked, crashed.log]).toEqual([false, expect.stringContaining('Serein could not')]);
  rmSync(stage.path('.serein'), { recursive: true });
  expect((await stage.play([{ shell: 'echo works' }])).results).toEqual(['works']);
});

test('each value that Serein calls wrong in the settings, Claude Code does too', async () => {
  const stage = await newStage('claude');
  const model = await startModel([]);
  onTestFinished(model.close);
  const { env } = stage.live.start(model.url, '');
  for (const value of [true, 'text', 1, [1], {}, null]) {
    const wrong = TYPED_KEYS.flatMap(([isRight, keys]) => (isRight(value) ? [] : keys.split(/\s+/)));
    for (const depth of [1, 2]) {
      const keys = wrong.filter((key) => key.split('.').length === depth);
      const settings = {};
      for (const [outer, inner] of keys.map((key) => key.split('.')))
        settings[outer] = inner ? { ...settings[outer], [inner]: value } : value;
      stage.write({ '.claude/settings.json': JSON.stringify(settings) });
      const { stdout } = stage.run([stage.program, 'doctor'], { env });
      expect(
        keys.filter((key) => !stdout.includes(`› ${key}`)),
        JSON.stringify(value),
      ).toEqual([]);
    }
  }
});
