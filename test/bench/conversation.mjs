// The time that a protection adds to each call of a real agent, against a model that answers at once.
import { peerGuard } from '../../scripts/tools.mjs';
import { newStage } from '../support/stage.mjs';
import { makeLarge, median } from './workloads.mjs';

const CALLS = 40;
const ROUNDS = Number(process.env.ROUNDS ?? 9);
const STEPS = [
  { shell: 'ls src' },
  { read: 'src/config.js' },
  { shell: 'cat README.md | head -3' },
  { read: 'package.json' },
];

/** Milliseconds for each call: over the whole run with the agent's start, and from the first result on. */
async function converse(stage) {
  const times = [];
  const steps = Array.from({ length: CALLS }, (_, at) => ({
    ...STEPS[at % STEPS.length],
    onTurn: () => times.push(performance.now()),
  }));
  const start = performance.now();
  const { results, log } = await stage.play(steps);
  const whole = (performance.now() - start) / CALLS;
  if (results.length !== CALLS || !results[1].includes('databaseUrl'))
    throw new Error(`${stage.id} made ${results.length} calls. ${log}`);
  return { whole, later: (times.at(-1) - times[1]) / (CALLS - 2) };
}

/** Plays each stage in turn, round after round, and gives what each adds to the first. */
async function addedTimes(stages) {
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const times = [];
    for (const stage of stages) times.push(await converse(stage));
    rounds.push(times);
  }
  const added = (at, key) => median(rounds.map((times) => times[at][key] - times[0][key]));
  return stages.map((_, at) => ({ whole: added(at, 'whole'), later: added(at, 'later') }));
}

async function stagesOf(agent, prepare = (stage) => stage) {
  const [bare, guarded] = [prepare(await newStage(agent)), prepare(await newStage(agent))];
  await guarded.protect();
  return [bare, guarded];
}

async function peerStage() {
  const stage = await newStage('claude');
  const hooks = { PreToolUse: [{ hooks: [{ type: 'command', command: await peerGuard() }] }] };
  stage.write({ '.claude/settings.json': JSON.stringify({ hooks }) });
  return stage;
}

const report = (name, { whole, later }, more = '') =>
  console.log(`${name.padEnd(32)} +${whole.toFixed(1)} ms a call (+${later.toFixed(1)} after the first)  ${more}`);

/** Each pair is an agent without Serein and with it. All are interleaved with cc-safety-net in Claude Code. */
async function comparePairs(pairs) {
  const stages = [await newStage('claude'), await peerStage(), ...Object.values(pairs).flat()];
  const [, peer, ...others] = await addedTimes(stages);
  report('cc-safety-net, Claude Code', peer);
  return Object.keys(pairs).map((name, at) => {
    const [bare, guarded] = others.slice(2 * at);
    const added = { whole: guarded.whole - bare.whole, later: guarded.later - bare.later };
    report(`Serein, ${name}`, added, `${(added.whole / peer.whole).toFixed(2)} of the peer's`);
    return added;
  });
}

export async function compareWithPeer() {
  const [small, large] = await comparePairs({
    'Claude Code': await stagesOf('claude'),
    'Claude Code, large': await stagesOf('claude', makeLarge),
    Codex: await stagesOf('codex'),
  });
  console.log(`large against small, after the first call: ${(large.later / small.later).toFixed(2)}`);
}

/** Gemini CLI would take the fifth round of the same calls for a loop, and stop. */
function allowRepeats(stage) {
  stage.write({ 'shop/.gemini/settings.json': JSON.stringify({ model: { disableLoopDetection: true } }) });
  return stage;
}

export async function measureOtherAgents() {
  await comparePairs({
    'Copilot CLI': await stagesOf('copilot'),
    'Gemini CLI': await stagesOf('gemini', allowRepeats),
    Pi: await stagesOf('pi'),
  });
}
