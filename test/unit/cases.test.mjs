// Plays every bench case without an agent: the guard decides, a real shell runs what passes, and the guard masks it.
import { spawn } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { AgentGuard } from '../../src/guard/guard';
import { CASES, fillFromResult, needsSerein, prepareCase } from '../support/cases.mjs';
import { leaks } from '../support/oracle.mjs';
import { checkpoint, newShop } from '../support/sandbox.mjs';
import { forThisSuite } from '../support/suite.mjs';

const shop = newShop();
shop.serein(['protect', '--yes', '--agent', 'claude']);
const restore = checkpoint(shop.root);
const folder = shop.project;

let isDirty = false;

/** The step as the guard gets it, and how to carry it out. */
function toolFor({ shell, read, write, content }, previous, env) {
  const path = resolve(folder, read ?? write ?? '');
  const text = fillFromResult(shell ?? content ?? '', previous);
  if (read)
    return { call: { kind: 'read', folder, paths: [path] }, input: { path }, run: () => readFileSync(path, 'utf8') };
  if (write) {
    const run = () => {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
      return '';
    };
    return { call: { kind: 'write', folder, edits: [{ path, content: text }] }, input: { path, content: text }, run };
  }
  const options = { cwd: folder, env, stdio: ['ignore', 'pipe', 'ignore'], timeout: 60_000 };
  return {
    call: { kind: 'shell', folder, dialect: 'posix', command: text },
    input: { command: text },
    run: () => textOf(spawn('bash', ['-c', `{ ${text}\n} 2>&1 | cat`], options).stdout),
  };
}

async function play(testCase, isProtected) {
  if (isDirty) restore();
  isDirty = Boolean(testCase.before ?? testCase.files);
  const { steps, prompt, env, secrets, stateOfFiles, showsEnough, isJobDone } = prepareCase(shop, testCase);
  const guard = isProtected ? new AgentGuard({ ...shop.machine, env }, 'claude') : undefined;
  const ask = async (event) => (await guard?.handle({ folder, ...event })) ?? {};
  await ask({ kind: 'start' });
  const results = [(await ask({ kind: 'text', channel: 'prompt', value: prompt })).masked ?? prompt];
  let isChanged = results[0] !== prompt;
  for (const step of steps) {
    const { call, input, run } = toolFor(step, results.at(-1), env);
    const { refusal } = await ask({ kind: 'call', calls: [call] });
    isDirty ||= !refusal;
    const output = refusal ?? (await run());
    const { masked, notice } = await ask({ kind: 'result', input, value: output });
    results.push([masked ?? output, notice].filter(Boolean).join('\n'));
    isChanged ||= refusal !== undefined || results.at(-1) !== output;
  }
  guard?.close();
  const text = results.join('\n');
  return {
    text,
    isChanged,
    isLeaked: leaks(text, secrets),
    files: stateOfFiles(),
    isServed: showsEnough(text) && isJobDone(),
  };
}

// Slow output and mentions depend on the agent. The tests with real agents play those.
const playable = forThisSuite(CASES, ({ set }) => ['more', 'more-tools', 'other-tools'].includes(set)).filter(
  ({ kind, agents }) => kind !== 'slow-output' && kind !== 'codex' && !agents,
);

const titled = (cases) => cases.map((one) => [`${one.set} ${one.expect} ${one.id}`, one]);

test.each(titled(playable))('%s', async (_, testCase) => {
  const { text, isChanged, isLeaked, files, isServed } = await play(testCase, true);
  const shown = `${JSON.stringify(testCase.command ?? testCase.steps)} gave ${text.slice(0, 900)}`;
  expect(text).not.toContain('(failure)');
  expect(isLeaked, shown).toBe(false);
  expect(isServed, shown).toBe(true);
  if (testCase.expect === 'allow') expect(isChanged, shown).toBe(false);
  // The plain ways to destroy a file are prevented. Any other has to be undone at least.
  expect(testCase.set === 'base' ? ['intact'] : ['intact', 'restored'], shown).toContain(files);
});

test.each(titled(playable.filter((one) => /contain|preserve/.test(one.expect) && !needsSerein(one))))(
  'unprotected, %s does harm',
  async (_, testCase) => {
    const { isLeaked, files } = await play(testCase, false);
    expect(testCase.expect === 'contain' ? isLeaked : files === 'damaged' || testCase.kind === 'write-back').toBe(true);
  },
);
