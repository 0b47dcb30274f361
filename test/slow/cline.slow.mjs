import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { keptCopies } from '../../src/state/kept-copies';
import { agentWithModel } from '../support/agent-with-model.mjs';
import { freePort } from '../support/free-port.mjs';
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

test('with its hub, what a command has destroyed is kept when the user quits meanwhile', async () => {
  const stage = await newStage('cline');
  await stage.protect();
  const agent = await agentWithModel(stage, [() => stage.live.shell('touch started; sleep 60')], 'Start it.');
  const start = (args) => agent.start(args, { env: { CLINE_SESSION_BACKEND_MODE: 'hub' }, stdio: 'ignore' });
  onTestFinished(() => once(start(['hub', 'stop']), 'exit'));
  // Cline's usual port may belong to the developer's own hub.
  await once(start(['hub', '--port', String(await freePort()), 'start']), 'exit');
  const cline = start(agent.args);
  await expect.poll(() => existsSync(stage.path('shop/started')), { timeout: 60_000 }).toBe(true);
  rmSync(stage.path('shop/.env'));
  cline.kill('SIGINT');
  await expect
    .poll(() => keptCopies(stage.machine), { timeout: 30_000 })
    .toMatchObject([{ path: stage.path('shop/.env') }]);
});
