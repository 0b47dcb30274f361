// Claude Code follows every refusal's advice. test/slow/advice.slow.mjs does the same for the other agents.
import { expect, test } from 'vitest';
import { readActivity } from '../../src/state/activity';
import { expectWorkWithoutLauncher, followAllAdvice } from '../support/advised-agent.mjs';

const listsKeys = { pick: / keys /, shows: /STRIPE_SECRET_KEY/ };
const creates = { rule: 'denied-create', pick: / init /, after: 'cat site/.env.local', shows: /PORT=4000/ };
const setsTitle = (file) => ({ rule: 'denied-write', pick: / set /, after: `grep TITLE ${file}`, shows: /My shop/ });

/** Claude Code's deny rules stop these. */
const DENIED = [
  { refused: { read: '.env' }, rule: 'print-file', ...listsKeys },
  { refused: 'ls -la .env', rule: 'denied-look', ...listsKeys },
  { refused: 'cp .env .env.backup', rule: 'denied-look', ...listsKeys },
  { refused: 'cp site/.env.example site/.env.local', ...creates },
  { refused: 'echo \'TITLE="My shop"\' >> .env', ...setsTitle('.env') },
  { refused: { write: '.env.test', content: 'TITLE="My shop"\n' }, ...setsTitle('.env.test') },
];

test('claude', async () => {
  const { stage, refusals } = await followAllAdvice('claude', DENIED);
  for (const refusal of refusals) expect(refusal).toMatch(/(denied|deny rule)[\s\S]*\nSerein refused this call/);
  const refused = readActivity(stage.machine).filter(({ action }) => action === 'refused');
  expect(refused.slice(0, DENIED.length).map(({ rule }) => rule)).toEqual(DENIED.map(({ rule }) => rule));
  await expectWorkWithoutLauncher(stage);
});
