import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { agentWithModel } from '../support/agent-with-model.mjs';
import { leaks, sentText } from '../support/oracle.mjs';
import { newStage } from '../support/stage.mjs';

// Branch summaries start only from the interface or from an extension's command.
const TREE_COMMAND = `export default (pi) => pi.registerCommand('back', { handler: async (customInstructions, context) => {
  const first = context.sessionManager.getEntries().find((entry) => entry.message?.role === 'assistant');
  await context.navigateTree(first.id, { summarize: true, customInstructions });
} });`;

/** Drives an open session. Gives what was sent for the user's own ! command, a branch summary, two compactions, and a removed key in a new conversation. */
async function session(stage) {
  const { model, start } = await agentWithModel(stage);
  const pi = start(['--mode', 'rpc', '--provider', 'scripted', '--model', 'm'], { timeout: 60_000 });
  const lines = createInterface({ input: pi.stdout })[Symbol.asyncIterator]();
  async function sentFor(command, endsWith = 'response') {
    const from = model.requests.length;
    pi.stdin.write(`${JSON.stringify(command)}\n`);
    for (;;) if (JSON.parse((await lines.next()).value).type === endsWith) return sentText(model.requests.slice(from));
  }
  const say = (message) => sentFor({ type: 'prompt', message }, 'agent_settled');
  await say('Hello.');
  await sentFor({ type: 'bash', command: 'cat .env' });
  const sent = [await say('Go on.')];
  sent.push(await sentFor({ type: 'prompt', message: `/back Keep ${stage.secret('AUTH_SECRET')}` }));
  await sentFor({ type: 'bash', command: 'cat .env.local' });
  await say('And on.');
  await say('And more.');
  sent.push(await sentFor({ type: 'compact' }));
  await say('One more.');
  await say('And a last one.');
  sent.push(await sentFor({ type: 'compact', customInstructions: `Keep ${stage.secret('AUTH_SECRET')}` }));
  const settings = stage.read('shop/.env.local');
  stage.write({ 'shop/.env.local': '', 'shop/old.log': `sent ${stage.secret('RESEND_API_KEY').slice(-20)}` });
  await sentFor({ type: 'new_session' });
  await sentFor({ type: 'bash', command: 'cat old.log' });
  sent.push(await say('Why?'));
  stage.write({ 'shop/.env.local': settings });
  pi.stdin.end();
  await once(pi, 'exit');
  return sent;
}

test('the provider request, a branch summary, a compaction and a new conversation', async () => {
  const stage = await newStage('pi');
  stage.write({
    '.pi/agent/extensions/back.js': TREE_COMMAND,
    '.pi/agent/settings.json': '{ "compaction": { "keepRecentTokens": 1 } }',
  });
  expect((await session(stage)).map((sent) => leaks(sent, stage.secrets))).toEqual(Array(5).fill(true));
  await stage.protect();
  const guarded = await session(stage);
  // The compaction whose instructions hold a secret is called off.
  expect(guarded.splice(3, 1)).toEqual(['']);
  expect(guarded.map((sent) => [leaks(sent, stage.secrets), /\[serein:(?!NAME)/.test(sent)])).toEqual(
    Array(4).fill([false, true]),
  );
});

test('a crashed runtime fails closed; with no ~/.serein Pi works, and warns', async () => {
  const stage = await newStage('pi');
  await stage.protect();
  stage.write({ '.serein/runtime/guard.cjs': 'throw new Error()' });
  expect((await stage.play([{ shell: 'cat .env' }])).results[0]).toContain('Serein could not start');
  rmSync(stage.path('.serein'), { recursive: true });
  const { results, log } = await stage.play([{ shell: 'echo works' }]);
  expect([results[0], log]).toEqual([
    expect.stringContaining('works'),
    expect.stringContaining('not installed on this machine'),
  ]);
});
