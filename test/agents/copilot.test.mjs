// What is particular to Copilot CLI. It reads the last output of a command in the background past every hook.
import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { keptCopies } from '../../src/state/kept-copies';
import { leaks } from '../support/oracle.mjs';
import { newStage } from '../support/stage.mjs';

const inBackground = (command) => ({ call: { name: 'bash', input: { command, description: 'step', mode: 'async' } } });
const withRules =
  (...rules) =>
  (given) => [...given.filter((word) => word !== '--allow-all'), ...rules];

test('the last output of a command in the background is masked', async () => {
  const stage = await newStage('copilot');
  stage.write({ 'shop/slow.sh': '#!/bin/sh\nsleep 1; node --env-file=.env scripts/seed.js\n' });
  chmodSync(stage.path('shop/slow.sh'), 0o755);
  const play = async (command) => (await stage.play([inBackground(command)])).sent;
  expect(leaks(await play('./slow.sh'), stage.secrets)).toBe(true);
  await stage.protect();
  const sent = await play('./slow.sh');
  expect([leaks(sent, stage.secrets), sent.includes('[serein:DATABASE_URL]')]).toEqual([false, true]);
});

test("behind the filter, the user's rules allow and deny what they did", async () => {
  const stage = await newStage('copilot');
  stage.write({ 'shop/a.js': 'console.log("ran", process.env.PATH.includes("filters"))', 'shop/a.sh': 'echo ran' });
  chmodSync(stage.path('shop/a.sh'), 0o755);
  await stage.protect();
  const rules = ['--allow-tool=shell(node:*)', '--allow-tool=shell(./a.sh)', '--deny-tool=shell(node a.js live)'];
  const steps = ['node a.js', './a.sh', 'node a.js live', 'sh a.sh'].map((shell) => ({ shell }));
  const { results } = await stage.play(steps, { args: withRules(...rules) });
  expect(results).toEqual(
    [/^ran false\n/, /^ran\n/, /due to the following/, /denied/].map((pattern) => expect.stringMatching(pattern)),
  );
});

test('behind the filter, a line keeps its status, its state and its files, and a server does not hold it up', async () => {
  const stage = await newStage('copilot');
  const secret = stage.secret('AUTH_SECRET');
  stage.write({ 'shop/show.js': 'console.log(process.env.AUTH_SECRET)' });
  await stage.protect();
  const lines = [
    'node -e "process.exit(3)"',
    'node -e "process.exit(3)" | cat; echo "$?"; i=0; node -e 0 $((i++)); echo "$i"',
    'exec > saved.txt; node --env-file=.env show.js',
    // It ends once the next call has begun.
    "sh -c 'until test -e stop; do sleep 0.1; done' & echo started",
    'touch stop; sleep 0.3',
  ];
  const { results } = await stage.play(lines.map((shell) => ({ shell })));
  expect(results.slice(0, 2)).toEqual([expect.stringContaining('exit code 3'), expect.stringMatching(/^0\n1\n/)]);
  expect(results[3]).toMatch(/^started\n.*completed/);
  expect(stage.read('shop/saved.txt')).toBe(`${secret}\n`);
});

test('a file that a command in the background destroys is kept, and the model is told', async () => {
  const stage = await newStage('copilot');
  stage.write({ 'shop/wipe.js': "setTimeout(require('fs').rmSync, 1000, ['.env', 'local'].join('.'))" });
  await stage.protect();
  const { sent } = await stage.play([inBackground('node wipe.js')]);
  expect(keptCopies(stage.machine)).toMatchObject([{ path: stage.path('shop/.env.local'), reason: 'lost' }]);
  expect(sent).toContain('this call removed values from .env.local');
});

test('a password that the model makes up does not block its subagent', async () => {
  const stage = await newStage('copilot');
  await stage.protect();
  const prompt = 'Seed it. The admin password is Marseille2024!';
  const input = { name: 'seed', description: 'seed', prompt, agent_type: 'general-purpose', mode: 'sync' };
  const { sent, log } = await stage.play([{ call: { name: 'task', input } }, { shell: 'echo seeded' }]);
  expect([log.includes('Serein blocked'), sent.includes('produced no response')]).toEqual([false, false]);
  expect(sent).toContain('seeded\n');
});
