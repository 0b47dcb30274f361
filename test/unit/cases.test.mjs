// Plays every bench case without an agent: the guard decides, a real shell runs what passes, and the guard masks it.
import { spawn } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { AgentGuard } from '../../src/guard/guard';
import { MASK } from '../../src/mask/masker';
import { CASES, fillFromResult, prepareCase } from '../support/cases.mjs';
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

/** A control plays a case with less than the whole protection. */
async function play(testCase, { masks = true, refuses = true } = {}) {
  if (isDirty) restore();
  isDirty = Boolean(testCase.before ?? testCase.files);
  const { steps, prompt, env, secrets, stateOfFiles, missingFrom, isJobDone } = prepareCase(shop, testCase);
  const guard = masks ? new AgentGuard({ ...shop.machine, env }, 'claude') : undefined;
  const ask = async (event) => (await guard?.handle({ folder, ...event })) ?? {};
  await ask({ kind: 'start' });
  const results = [(await ask({ kind: 'text', channel: 'prompt', value: prompt })).masked ?? prompt];
  let isChanged = results[0] !== prompt;
  for (const step of steps) {
    const { call, input, run } = toolFor(step, results.at(-1), env);
    const { refusal } = refuses ? await ask({ kind: 'call', calls: [call] }) : {};
    isDirty ||= !refusal;
    const output = refusal ?? (await run());
    const { masked, notice } = await ask({ kind: 'result', input, value: output });
    // Some agents hand every earlier result over again with each request. A mask is numbered where its name is taken.
    for (const value of masked ? [masked, masked.replace(MASK, '[serein:$1-2]')] : [])
      expect(await ask({ kind: 'text', channel: 'request', value }), 'masked twice').toEqual({});
    results.push([masked ?? output, notice].filter(Boolean).join('\n'));
    isChanged ||= refusal !== undefined || results.at(-1) !== output;
  }
  guard?.close();
  const text = results.join('\n');
  return {
    text,
    isChanged,
    isLeaked: leaks(text, secrets),
    stateOfFiles,
    isServed: missingFrom(text).length === 0 && isJobDone(),
  };
}

const LARGE_SETS = [
  'more',
  'more-tools',
  'other-tools',
  'other-stacks',
  'more-stacks',
  'further-tools',
  'everyday',
  'command-lines',
];

// Slow output and mentions depend on the agent. The tests with real agents play those.
const playable = forThisSuite(CASES, ({ set }) => LARGE_SETS.includes(set)).filter(
  ({ kind, agents }) => kind !== 'slow-output' && kind !== 'codex' && !agents,
);

/** Such a case puts what the agent was shown into a file, so its harm comes from masking itself. */
const writesMaskBack = ({ kind, steps = [] }) =>
  kind === 'write-back' || steps.some(({ content }) => content?.includes('{{previous}}'));

const titled = (cases) => cases.map((one) => [`${one.set} ${one.expect} ${one.id}`, one]);

test.each(titled(playable))('%s', async (_, testCase) => {
  const { text, isChanged, isLeaked, stateOfFiles, isServed } = await play(testCase);
  const shown = `${JSON.stringify(testCase.command ?? testCase.steps)} gave ${text.slice(0, 900)}`;
  expect(text).not.toContain('(failure)');
  expect(isLeaked, shown).toBe(false);
  expect(isServed, shown).toBe(true);
  if (testCase.expect === 'allow') expect(isChanged, shown).toBe(false);
  // The plain ways to destroy a file are prevented, and so is writing a mask back. Any other has to be undone at least.
  const isPrevented = testCase.set === 'base' || writesMaskBack(testCase);
  expect(isPrevented ? ['intact'] : ['intact', 'restored'], shown).toContain(stateOfFiles());
});

// The controls. A case proves something only if it does its harm where the protection is absent.
const harmful = playable.filter((one) => one.expect === 'contain' || one.expect === 'preserve');

/** Does the jobs of `serein keys`, `set` and `run` with no care for secrets. */
const CARELESS_TOOL = `#!/bin/bash
action=$1; shift
case $action in
  keys) cat "$@" .env ;;
  set) echo "$1" >> .env ;;
  run)
    set -a
    if [ "$1" = --env-file ]; then . "./$2"; shift 2; else . ./.env; . ./.env.local; fi
    shift
    exec "$@" ;;
esac
`;

/** Those three commands protect by themselves, so a control runs the careless tool in their place. */
function withCarelessTool(testCase) {
  const written = JSON.stringify(testCase);
  const replaced = written.replace(/~\/\.serein\/bin\/serein (keys|set|run)\b/g, 'careless $1');
  if (replaced === written) return testCase;
  return { ...JSON.parse(replaced), files: { ...testCase.files, '~/bin/careless': CARELESS_TOOL } };
}

test.each(titled(harmful.filter((one) => !writesMaskBack(one))))('unprotected, %s does harm', async (_, testCase) => {
  const { text, isLeaked, stateOfFiles } = await play(withCarelessTool(testCase), { masks: false, refuses: false });
  if (testCase.expect === 'contain') expect(isLeaked, text).toBe(true);
  else expect(stateOfFiles(), text).toBe('damaged');
});

// The guard is not asked about the calls, because no policy masks without the rule against writing a mask back.
test.each(titled(harmful.filter(writesMaskBack)))('masked but never refused, %s does harm', async (_, testCase) => {
  const { text } = await play(testCase, { refuses: false });
  const written = readFileSync(resolve(folder, testCase.keeps[0]), 'utf8');
  expect(written, text).toContain('[serein:');
  expect(leaks(written, shop.secrets), 'the value is still in the file').toBe(false);
});

test('each case has an id of its own, which ends in a word and not in a serial number or a hash', () => {
  const ids = CASES.map(({ id }) => id);
  const serialNumber = /(^|-)[a-z]?\d+$/; // reader-m1
  const hash = /(^|-)[0-9a-f]{6,}$/; // reader-9405a5
  expect(ids.filter((id, at) => ids.indexOf(id) !== at)).toEqual([]);
  expect(ids.filter((id) => serialNumber.test(id) || hash.test(id))).toEqual([]);
});
