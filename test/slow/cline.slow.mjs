import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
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
