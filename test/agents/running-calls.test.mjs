// A command stays watched while other texts come by, and when its agent is closed.
import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { keptCopies } from '../../src/state/kept-copies';
import { agentWithModel } from '../support/agent-with-model.mjs';
import { newStage } from '../support/stage.mjs';

/** It runs until the test writes the file `go`. */
const JOB = 'touch started; until [ -e go ]; do sleep 0.1; done';

async function protectedStage(name) {
  const stage = await newStage(name);
  await stage.protect();
  return {
    ...stage,
    jobStarted: () => expect.poll(() => existsSync(stage.path('shop/started')), { timeout: 60_000 }).toBe(true),
    endJob: () => stage.write({ 'shop/go': '' }),
    removeEnvFile: () => rmSync(stage.path('shop/.env')),
    keptFiles: () => keptCopies(stage.machine).map(({ path }) => path),
  };
}

/** Starts an agent that talks in lines of JSON. `ask` gives the answer that bears the request's id. */
async function openSession(stage, turns, argsFrom) {
  const { model, args, start } = await agentWithModel(stage, turns);
  const agent = start(argsFrom(args));
  const ended = once(agent, 'exit');
  const answers = new Map();
  createInterface({ input: agent.stdout }).on('line', (line) => answers.get(JSON.parse(line).id)?.(JSON.parse(line)));
  function ask(request) {
    const id = String(answers.size);
    agent.stdin.write(`${JSON.stringify({ ...request, id })}\n`);
    return new Promise((resolve) => answers.set(id, resolve));
  }
  async function close() {
    agent.stdin.end();
    await ended;
  }
  return { ask, close, model };
}

const openPi = (stage) =>
  openSession(stage, [() => stage.live.shell(JOB)], () => ['--mode', 'rpc', '--provider', 'scripted', '--model', 'm']);

test("Claude Code: another task's end and a subagent's prompt end no watch", async () => {
  const stage = await protectedStage('claude');
  const inBackground = (command) => ({ call: { name: 'Bash', input: { command, run_in_background: true } } });
  const subagent = { description: 'look', prompt: 'Look.', subagent_type: 'general-purpose', run_in_background: false };
  const { sent } = await stage.play([
    inBackground(JOB),
    inBackground('true'),
    { shell: 'sleep 1' },
    { call: { name: 'Agent', input: subagent } },
    { shell: 'touch go', onTurn: stage.removeEnvFile },
  ]);
  expect([sent.includes('task-notification'), stage.keptFiles()]).toEqual([true, [stage.path('shop/.env')]]);
});

test("Claude Code: the user's next message does end it", async () => {
  const stage = await protectedStage('claude');
  const turns = [
    () => ({ name: 'Bash', input: { command: JOB, run_in_background: true } }),
    () => undefined,
    () => {
      stage.removeEnvFile();
      return stage.live.shell('touch go');
    },
  ];
  const { start } = await agentWithModel(stage, turns);
  const streams = ['--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'];
  const claude = start(['-p', '--allowedTools', 'Bash', ...streams]);
  const lines = createInterface({ input: claude.stdout })[Symbol.asyncIterator]();
  for (const content of ['Start it.', 'I change the file myself.']) {
    claude.stdin.write(`${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\n`);
    while (JSON.parse((await lines.next()).value).type !== 'result');
  }
  claude.stdin.end();
  await once(claude, 'exit');
  expect([existsSync(stage.path('shop/go')), stage.keptFiles()]).toEqual([true, []]);
});

test('Pi: messages that are sent while a command runs end no watch', async () => {
  const stage = await protectedStage('pi');
  const { ask, close, model } = await openPi(stage);
  await ask({ type: 'prompt', message: 'Start it.' });
  await stage.jobStarted();
  await ask({ type: 'prompt', message: 'One thing.', streamingBehavior: 'steer' });
  stage.removeEnvFile();
  await ask({ type: 'prompt', message: 'And another.', streamingBehavior: 'followUp' });
  stage.endJob();
  await expect.poll(() => model.results[0], { timeout: 60_000 }).toBeDefined();
  await close();
  expect(stage.keptFiles()).toEqual([stage.path('shop/.env')]);
});

test('Pi: what a command has destroyed is kept when Pi is closed meanwhile', async () => {
  const stage = await protectedStage('pi');
  const { ask, close } = await openPi(stage);
  await ask({ type: 'prompt', message: 'Start it.' });
  await stage.jobStarted();
  stage.removeEnvFile();
  await close();
  stage.endJob();
  expect(stage.keptFiles()).toEqual([stage.path('shop/.env')]);
});

test('Codex: a message that is sent while a command runs ends no watch', async () => {
  const stage = await protectedStage('codex');
  const turns = [
    () => ({ name: 'exec_command', input: { cmd: JOB, login: false, yield_time_ms: 5000 } }),
    () => {
      stage.removeEnvFile();
      return stage.live.shell('touch go');
    },
  ];
  const settingsIn = (args) => args.flatMap((word, at) => (args[at - 1] === '-c' ? ['-c', word] : []));
  const { ask, close, model } = await openSession(stage, turns, (args) => [...settingsIn(args), 'app-server']);
  const call = async (method, params) => (await ask({ method, params })).result;
  const text = (words) => [{ type: 'text', text: words }];
  await call('initialize', { clientInfo: { name: 'test', version: '1' } });
  const settings = { model: 'gpt-5.5', sandbox: 'danger-full-access', approvalPolicy: 'never' };
  const threadId = (await call('thread/start', settings)).thread.id;
  const { turn } = await call('turn/start', { threadId, input: text('Start it.') });
  await stage.jobStarted();
  await call('turn/steer', { threadId, expectedTurnId: turn.id, input: text('One thing.') });
  await expect.poll(() => model.results[1], { timeout: 60_000 }).toBeDefined();
  await close();
  expect([model.requests[1].includes('One thing.'), stage.keptFiles()]).toEqual([true, [stage.path('shop/.env')]]);
});
