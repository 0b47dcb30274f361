// The user's own !command, through the server that OpenCode's interface talks to.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { startModel } from '../../src/proof/model';
import { leaks, sentText } from '../support/oracle.mjs';
import { newStage } from '../support/stage.mjs';

/** Starts a session with the command and a question. Gives what went to the model once the session has a title. */
async function askAfterOwnCommand(stage, command) {
  const model = await startModel([]);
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
    const post = async (path, body = {}) =>
      (await fetch(url + path, { method: 'POST', headers, body: JSON.stringify(body) })).json();
    const session = `/session/${(await post('/session')).id}`;
    await post(`${session}/shell`, { agent: 'build', command });
    await post(`${session}/message`, { parts: [{ type: 'text', text: 'Why?' }] });
    const title = async () => (await (await fetch(url + session)).json()).title;
    await expect.poll(title, { timeout: 30_000 }).not.toMatch(/^New session/);
    return { title: await title(), sent: sentText(model.requests) };
  } finally {
    process.kill(-server.pid, 'SIGKILL');
    await ended;
    model.close();
  }
}

test("the output of the user's own command does not go out for a title", async () => {
  const stage = await newStage('opencode');
  expect(leaks((await askAfterOwnCommand(stage, 'cat .env')).sent, stage.secrets)).toBe(true);
  await stage.protect();
  const { title, sent } = await askAfterOwnCommand(stage, 'cat .env');
  expect([title, leaks(sent, stage.secrets), sent.includes('[serein:AUTH_SECRET]')]).toEqual(['cat .env', false, true]);
  expect((await askAfterOwnCommand(stage, 'ls')).title).toBe('done');
});
