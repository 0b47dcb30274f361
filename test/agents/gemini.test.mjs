import { expect, test } from 'vitest';
import { newStage } from '../support/stage.mjs';

test('a long output with a secret is cut as Gemini CLI cuts any other', async () => {
  const stage = await newStage('gemini');
  const filler = 'an ordinary line\n'.repeat(20_000);
  stage.write({ 'shop/app.log': `first\n${filler}last ${stage.secret('RESEND_API_KEY')}\n` });
  const play = () => stage.play([{ shell: 'cat app.log' }]);
  const bare = await play();
  await stage.protect();
  const { results, isLeaked } = await play();
  expect([bare.isLeaked, isLeaked]).toEqual([true, false]);
  expect(results[0]).toMatch(/first\n.*left out.*last \[serein:RESEND_API_KEY\]/s);
  expect(results[0].length).toBeLessThan(1.05 * bare.results[0].length);
});
