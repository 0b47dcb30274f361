import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { startModel } from '../../src/proof/model';
import { keptCopies } from '../../src/state/kept-copies';
import { newStage } from '../support/stage.mjs';

test('started in a subfolder, its commands are judged there, and three refusals do not end the task', async () => {
  const stage = await newStage('cline');
  await stage.protect();
  const commands = ['cat ../../.env', 'cat ../../prod.env', 'rm ../../.env.local', 'cp .env.example .env.local'];
  const { results } = await stage.play(
    commands.map((shell) => ({ shell })),
    { args: (given) => [...given, '--cwd', stage.path('shop/apps/web')] },
  );
  expect(results.map((result) => result.includes('Serein refused'))).toEqual([true, true, true, false]);
  expect(existsSync(stage.path('shop/apps/web/.env.local'))).toBe(true);
});

/** The port of a server that has just closed. Cline's usual one may belong to the developer's own hub. */
async function freePort() {
  const { url, close } = await startModel([]);
  close();
  return new URL(url).port;
}

test('with its hub, what a command has destroyed is kept when the user quits meanwhile', async () => {
  const stage = await newStage('cline');
  await stage.protect();
  const model = await startModel([() => stage.live.shell('touch started; sleep 60')]);
  onTestFinished(model.close);
  const run = stage.live.start(model.url, 'Start it.');
  for (const [path, content] of Object.entries(run.files)) stage.write({ [path]: JSON.stringify(content) });
  const env = { ...stage.env, ...run.env, CLINE_SESSION_BACKEND_MODE: 'hub' };
  const start = (args) => spawn(stage.program, args, { cwd: stage.project, env, stdio: 'ignore', timeout: 120_000 });
  onTestFinished(() => once(start(['hub', 'stop']), 'exit'));
  await once(start(['hub', '--port', await freePort(), 'start']), 'exit');
  const cline = start(run.args);
  await expect.poll(() => existsSync(stage.path('shop/started')), { timeout: 60_000 }).toBe(true);
  rmSync(stage.path('shop/.env'));
  cline.kill('SIGINT');
  await expect
    .poll(() => keptCopies(stage.machine), { timeout: 30_000 })
    .toMatchObject([{ path: stage.path('shop/.env') }]);
});
