import { expect, test } from 'vitest';
import { newStage } from '../support/stage.mjs';

test('a subagent runs project code through the filter, since its failures cannot all be replaced', async () => {
  const stage = await newStage('qwen');
  await stage.protect();
  const input = { description: 'look', prompt: 'Seed.', subagent_type: 'general-purpose', run_in_background: false };
  const { results, isLeaked } = await stage.play([
    { call: { name: 'agent', input } },
    { shell: 'npm run seed; sleep 0.2' },
    { call: (refusal) => stage.live.shell(/the same way as: ([^"\n]*)/.exec(refusal)[1]) },
    { shell: 'ls src; sleep 0.2' },
  ]);
  expect(isLeaked).toBe(false);
  expect(results.slice(1)).toEqual(
    [/unmasked-subagent/, /\[serein:DATABASE_URL\]/, /server\.js/].map((pattern) => expect.stringMatching(pattern)),
  );
});
