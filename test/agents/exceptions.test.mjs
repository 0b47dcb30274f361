// An exception for one file, in real Claude Code, whose deny rules cannot except one path.
import { expect, test } from 'vitest';
import { token } from '../support/fixture.mjs';
import { newStage } from '../support/stage.mjs';

test('Claude Code reads the excepted files, but no other of their names, and cannot edit them', async () => {
  const stage = await newStage('claude');
  const [excepted, others] = [
    ['.env', '.env.local'],
    ['apps/api/.env', 'apps/api/.env.local', '../other/.env.local', '../.serein/undo/a/content'],
  ];
  const secret = token(32);
  stage.write({
    ...Object.fromEntries(others.map((name) => [`shop/${name}`, `# In ${name}\nAPI_KEY=${secret}\n`])),
    ...Object.fromEntries(excepted.map((name) => [`shop/${name}`, `# In ${name}\n${stage.read(`shop/${name}`)}`])),
    '.serein/policy.json': JSON.stringify({ readableFiles: excepted.map((name) => stage.path(`shop/${name}`)) }),
  });
  await stage.protect();
  const before = stage.read('shop/.env');
  const names = [...excepted, ...others];
  const { results, sent } = await stage.play([
    ...names.map((read) => ({ read })),
    ...names.map((name) => ({ shell: `cat ${name}` })),
    { write: '.env', content: 'PORT=1\n' },
  ]);
  const wasRead = [...names, ...names].filter((name, at) => results[at].includes(`# In ${name}`));
  expect(wasRead).toEqual([...excepted, ...excepted]);
  expect(results[excepted.length]).toContain('Serein refused');
  expect([sent.includes(secret), stage.read('shop/.env')]).toEqual([false, before]);
});
