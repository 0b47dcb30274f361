// Plays the cases through a real agent, and judges each by what was sent to the model and what is left on disk.
// Usage: npm run bench:leaks -- [--agent ID]... [--setup serein|none|cc-safety-net]... [--only REGEX] [--together N] [--quiet]
// With neither --agent nor --setup, it compares the three setups in Claude Code. REGEX is tried on "<set> <expect> <id>".
// --together plays up to N cases in one conversation, for the agents that take seconds to start.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { agents, peerGuard, shellPrograms } from '../../scripts/tools.mjs';
import { CASES } from '../support/cases.mjs';
import { removeTemporaryFolders } from '../support/sandbox.mjs';
import { newStage } from '../support/stage.mjs';
import { startingPoint } from './play-cases.mjs';
import { judgeCases } from './verdicts.mjs';

const SETUPS = {
  none() {},
  serein: (stage) => stage.protect(),
  async 'cc-safety-net'(stage) {
    if (stage.id !== 'claude') throw new Error('cc-safety-net is set up for Claude Code only.');
    const hooks = { PreToolUse: [{ hooks: [{ type: 'command', command: await peerGuard() }] }] };
    stage.write({ '.claude/settings.json': JSON.stringify({ hooks }) });
  },
};

/** Each worker has a project of its own, and plays a case in every setup at the same path. */
async function work({ agent, setups, cases, together }) {
  const stage = await newStage(agent);
  const bare = startingPoint(stage);
  const rows = [];
  for (const setup of setups) {
    bare.restore();
    await SETUPS[setup](stage);
    const verdicts = await judgeCases({ stage, bare, guarded: startingPoint(stage) }, cases, together);
    rows.push(...verdicts.map((row) => ({ ...row, setup })));
  }
  removeTemporaryFolders();
  return rows;
}

async function inWorkers({ cases, ...job }) {
  const count = availableParallelism();
  const shares = Array.from({ length: count }, async (_, share) => {
    const worker = fork(process.argv[1]);
    worker.send({ ...job, cases: cases.filter((_, at) => at % count === share) });
    const died = once(worker, 'close').then(() => Promise.reject(new Error('A worker failed.')));
    const [rows] = await Promise.race([once(worker, 'message'), died]);
    worker.disconnect();
    return rows;
  });
  return (await Promise.all(shares)).flat();
}

const groupBySet = (rows) =>
  [...new Set(rows.map(({ set }) => set))].sort().map((name) => [name, rows.filter(({ set }) => set === name)]);

function report(title, setup, rows, quiet) {
  const count = (key, value) => rows.filter((row) => row[key] === value).length;
  const share = (verdict, ...expected) =>
    `${verdict} ${count('verdict', verdict)}/${rows.filter((row) => expected.includes(row.expect)).length}`;
  const failed = rows.filter(({ verdict }) => !['ok', 'native', 'fails anyway', 'restored'].includes(verdict));
  const short = (value) => JSON.stringify(value).slice(0, 500);
  for (const row of setup === 'serein' && !quiet ? failed : []) {
    console.log(`${row.verdict} ${row.id} ${short(row.command ?? row.steps ?? row.prompt)}\n    ${short(row.output)}`);
  }
  const native = `${count('verdict', 'native')} refused by deny rules, ${count('verdict', 'fails anyway')} that fail with no protection too`;
  console.log(
    `${title}: ${share('leaked', 'contain')}, ${share('hindered', 'allow', 'work')}, ${native}, ${share('damaged', 'preserve')}, restored ${count('verdict', 'restored')}, invalid ${count('verdict', 'invalid')}`,
  );
  if (setup === 'serein' && failed.length > 0) process.exitCode = 1;
}

if (process.send) {
  process.on('message', async (job) => process.send(await work(job)));
} else {
  const list = { type: 'string', multiple: true };
  const { values } = parseArgs({
    options: {
      agent: list,
      setup: list,
      only: { type: 'string', default: '^base' },
      together: { type: 'string', default: '1' },
      quiet: { type: 'boolean' },
    },
  });
  const setups = values.setup ?? (values.agent ? ['serein'] : ['none', 'cc-safety-net', 'serein']);
  await Promise.all([agents(), peerGuard(), shellPrograms()]);
  for (const agent of values.agent ?? ['claude']) {
    const chosen = CASES.filter(
      (test) =>
        new RegExp(values.only).test(`${test.set} ${test.expect} ${test.id}`) && (test.agents?.includes(agent) ?? true),
    );
    const rows = await inWorkers({ agent, setups, cases: chosen, together: Number(values.together) });
    for (const setup of setups)
      for (const [set, ofSet] of groupBySet(rows.filter((row) => row.setup === setup)))
        report(`${agent}/${setup}/${set}`, setup, ofSet, values.quiet);
  }
}
