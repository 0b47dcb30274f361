// What a person does in the interface, through the server that it talks to.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startModel } from '../../src/proof/model';
import { keptCopies } from '../../src/state/kept-copies';
import { leaks, sentText } from '../support/oracle.mjs';
import { newStage } from '../support/stage.mjs';

/** Runs `work` with a function that asks the server. Gives its result, and what went to the model. */
async function withServer(stage, work, turns = []) {
  const model = await startModel(turns);
  const env = { ...stage.env, ...stage.live.start(model.url, '').env, PWD: stage.project };
  const server = spawn(stage.program, ['serve', '--hostname', '127.0.0.1', '--port', '0'], {
    cwd: stage.project,
    env,
    detached: true,
  });
  const ended = once(server, 'exit');
  try {
    const url = await new Promise((resolve) =>
      server.stdout.on('data', (data) => /http:\S+/.test(data) && resolve(/http:\S+/.exec(data)[0])),
    );
    const headers = { 'content-type': 'application/json' };
    const ask = async (path, body) =>
      (await fetch(url + path, body && { method: 'POST', headers, body: JSON.stringify(body) })).json();
    return { result: await work(ask), sent: sentText(model.requests) };
  } finally {
    process.kill(-server.pid, 'SIGKILL');
    await ended;
    model.close();
  }
}

const message = (text) => ({ parts: [{ type: 'text', text }] });
const newSession = async (ask) => `/session/${(await ask('/session', {})).id}`;

/** Starts a session with the command and a question. The result is the session's title. */
const askAfterOwnCommand = (stage, command) =>
  withServer(stage, async (ask) => {
    const session = await newSession(ask);
    await ask(`${session}/shell`, { agent: 'build', command });
    await ask(`${session}/message`, message('Why?'));
    const title = async () => (await ask(session)).title;
    await expect.poll(title, { timeout: 30_000 }).not.toMatch(/^New session/);
    return title();
  });

test("the output of the user's own command does not go out for a title", async () => {
  const stage = await newStage('opencode');
  expect(leaks((await askAfterOwnCommand(stage, 'cat .env')).sent, stage.secrets)).toBe(true);
  await stage.protect();
  const { result, sent } = await askAfterOwnCommand(stage, 'cat .env');
  expect([result, leaks(sent, stage.secrets), sent.includes('[serein:AUTH_SECRET]')]).toEqual([
    'cat .env',
    false,
    true,
  ]);
  expect((await askAfterOwnCommand(stage, 'ls')).result).toBe('done');
});

test.each(['opencode', 'kilo'])('%s: nor when its key is rotated and the session resumed', async (name) => {
  const stage = await newStage(name);
  const piece = stage.secret('RESEND_API_KEY').slice(-20);
  const settings = stage.read('shop/.env.local');
  async function resumeAfterRotation() {
    stage.write({ 'shop/old.log': `sent ${piece}\n`, 'shop/.env.local': settings });
    const first = await withServer(stage, async (ask) => {
      const session = await newSession(ask);
      await ask(`${session}/shell`, { agent: 'build', command: 'cat old.log' });
      await ask(`${session}/message`, message('Why?'));
      return { session, saved: JSON.stringify(await ask(`${session}/message`)) };
    });
    stage.write({ 'shop/.env.local': '' });
    const { sent } = await withServer(stage, (ask) => ask(`${first.result.session}/message`, message('Go on.')));
    return { isLeaked: leaks(sent, stage.secrets), isShownToUser: first.result.saved.includes(piece) };
  }
  expect(await resumeAfterRotation()).toEqual({ isLeaked: true, isShownToUser: true });
  await stage.protect();
  expect(await resumeAfterRotation()).toEqual({ isLeaked: false, isShownToUser: true });
});

test.each(['opencode', 'kilo'])('%s: only a message to the idle agent ends the watch over a command', async (name) => {
  const stage = await newStage(name);
  await stage.protect();
  stage.write({ [`shop/${name}.json`]: '{ "permission": { "bash": "allow" } }' });
  const turns = [
    () => stage.live.shell('touch started; until [ -e go ]; do sleep 0.1; done'),
    () => stage.live.shell('true &'),
  ];
  async function work(ask) {
    const session = await newSession(ask);
    const answered = ask(`${session}/message`, message('Start it.'));
    await expect.poll(() => existsSync(stage.path('shop/started')), { timeout: 60_000 }).toBe(true);
    const say = (text) => ask(`${session}/message`, { ...message(text), noReply: true });
    await say('One thing.');
    rmSync(stage.path('shop/.env'));
    await say('And another.');
    stage.write({ 'shop/go': '' });
    await answered;
    await expect.poll(() => ask('/session/status'), { timeout: 30_000 }).toEqual({});
    await ask(`${session}/message`, message('I change a file myself.'));
    rmSync(stage.path('shop/.env.local'));
    await ask(`${session}/message`, message('Done.'));
  }
  await withServer(stage, work, turns);
  expect(keptCopies(stage.machine).map(({ path }) => path)).toEqual([stage.path('shop/.env')]);
});
