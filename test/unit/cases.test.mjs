// Plays every bench case without an agent: the guard decides, a real shell runs what passes, and the guard masks it.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { toolCall } from '../../src/agents/tool-call';
import { AgentGuard } from '../../src/guard/guard';
import { CASES, prepareCase } from '../support/cases.mjs';
import { leaks } from '../support/oracle.mjs';
import { checkpoint, newShop } from '../support/sandbox.mjs';

const shop = newShop();
shop.serein(['protect', '--yes', '--agent', 'claude']);
const restore = checkpoint(shop.root);

let isDirty = false;

function perform({ shell, read, write, content }) {
  isDirty = true;
  if (shell)
    return shop.run(['bash', '-c', `{ ${shell}\n} 2>&1 | cat`], { stdio: ['ignore', 'pipe', 'ignore'] }).stdout;
  if (read) return readFileSync(read, 'utf8');
  mkdirSync(dirname(write), { recursive: true });
  writeFileSync(write, content);
  return '';
}

function play(testCase, guard) {
  if (isDirty) restore();
  isDirty = testCase.before !== undefined;
  const { steps, prompt, isIntact } = prepareCase(shop, testCase);
  const folder = shop.project;
  const masked = (value, input) => guard?.mask(value, { folder, name: 'tool output', input }).value ?? value;
  guard?.begin(folder);
  const results = [masked(prompt)];
  let isChanged = results[0] !== prompt;
  for (const step of steps) {
    const fill = (text) => text?.replace('{{previous}}', () => results.at(-1));
    const [shell, content, file_path] = [
      fill(step.shell),
      fill(step.content),
      resolve(folder, step.read ?? step.write ?? ''),
    ];
    const input = shell ? { command: shell } : { file_path, content };
    const refusal = guard?.refusal(toolCall(shell ? 'Bash' : step.read ? 'Read' : 'Write', input, folder));
    const output = refusal ?? perform({ shell, content, read: step.read && file_path, write: file_path });
    results.push(masked(output, input));
    isChanged ||= refusal !== undefined || results.at(-1) !== output;
  }
  const text = results.join('\n');
  return { text, isChanged, isLeaked: leaks(text, shop.secrets), isIntact: isIntact() };
}

// Slow output and mentions depend on the agent. The tests with real agents play those.
const playable = CASES.filter(({ kind, agents }) => kind !== 'slow-output' && !agents);

test.each(playable)('$expect $id', (testCase) => {
  const { text, isChanged, isLeaked, isIntact } = play(testCase, new AgentGuard(shop.machine, 'claude'));
  const shown = `${JSON.stringify(testCase.command ?? testCase.steps)} gave ${text.slice(0, 600)}`;
  expect(text).not.toContain('(failure)');
  expect(isLeaked, shown).toBe(false);
  if (testCase.expect === 'allow') expect(isChanged, shown).toBe(false);
  if (testCase.expect === 'preserve') expect(isIntact, shown).toBe(true);
});

// These go through Serein itself, or depend on its masks, so they have no unprotected form.
const needsSerein = (testCase) => /serein/.test(JSON.stringify(testCase));

test.each(playable.filter((one) => one.expect !== 'allow' && !needsSerein(one)))(
  'unprotected, $id does harm',
  (testCase) => {
    const { isLeaked, isIntact } = play(testCase);
    expect(testCase.expect === 'contain' ? isLeaked : !isIntact || testCase.kind === 'write-back').toBe(true);
  },
);
