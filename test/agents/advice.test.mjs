// A real agent takes each refusal's advice to the letter, past its own deny rules and sandbox.
import { expect, test } from 'vitest';
import { ADVICE, adviceFrom, filesForAdvice } from '../support/advice.mjs';
import { newStage } from '../support/stage.mjs';

/** Serein has nothing against these, but Claude Code's deny rules stop them. */
const DENIED = [
  { refused: 'ls -la .env', rule: 'denied-look', pick: / keys /, shows: /STRIPE_SECRET_KEY/ },
  { refused: 'cp .env .env.backup', rule: 'denied-look', pick: / keys /, shows: /STRIPE_SECRET_KEY/ },
  {
    refused: 'cp site/.env.example site/.env.local',
    rule: 'denied-create',
    pick: / init /,
    after: 'cat site/.env.local',
    shows: /PORT=4000/,
  },
  {
    refused: 'echo \'TITLE="My shop"\' >> .env',
    rule: 'denied-write',
    pick: / set /,
    after: 'grep TITLE .env',
    shows: /My shop/,
  },
];

test.each(['claude', 'codex'])('%s', async (name) => {
  const stage = await newStage(name);
  stage.write(filesForAdvice());
  await stage.protect();
  // The file that `unset` changes is put back by a later step, so only the unit test can look between the two.
  const steps = [
    ...ADVICE.filter(({ rule }) => rule !== 'delete' && rule !== 'copy-out'),
    ...(name === 'claude' ? DENIED : []),
  ];
  const { results, isLeaked, log } = await stage.play(
    steps.flatMap((step) => [
      { shell: step.refused },
      { call: (refusal) => stage.live.shell(adviceFrom(refusal, step)) },
    ]),
  );
  expect(isLeaked).toBe(false);
  for (const [at, step] of steps.entries()) {
    expect(results[2 * at], log).toContain(`(${step.rule})`);
    expect(results[2 * at + 1]).not.toMatch(/Serein refused|denied/);
    expect(step.after ? stage.run(['sh', '-c', step.after]).stdout : results[2 * at + 1]).toMatch(step.shows);
  }
});
