// The warm guard, through the registered command: time for a call, masking speed, memory, and rest.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { AgentGuard } from '../../src/guard/guard';
import { startHookedAgent } from '../support/hooked-agent.mjs';
import { makeLarge, median, protectedShop, timed } from './workloads.mjs';

const MB = 1e6;
const MANY_CALLS = 5000;
/** V8 has compiled the searches by then. */
const WARM_UP_MEGABYTES = 10;

const lines = (line) => Array.from({ length: 100_000 }, (_, at) => line(at)).join('');
const filesUnder = (folder, pattern) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => pattern.test(name))
    .map((name) => readFileSync(`${folder}/${name}`, 'utf8'))
    .join('');

const OUTPUTS = {
  code: () => filesUnder('node_modules/vitest/dist', /\.js$/),
  logs: () =>
    lines(
      (at) => `${JSON.stringify({ time: new Date(at * 1e6), id: crypto.randomUUID(), url: `/orders?q=%20${at}` })}\n`,
    ),
  'colour codes': () => lines((at) => `\x1b[32m✓\x1b[39m case ${at} \x1b[2m(3 ms)\x1b[22m passed in src/server.js\n`),
  'git log -p': () =>
    execFileSync('git', ['log', '-p', '--', 'src', 'docs', 'package-lock.json'], {
      encoding: 'utf8',
      maxBuffer: 1 << 28,
    }),
};

async function medianTime(rounds, work) {
  const times = [];
  for (let round = 0; round < rounds; round++) times.push(await timed(work));
  return median(times);
}

async function measureMasking(shop, agent) {
  const guard = new AgentGuard(shop.machine, 'claude');
  const secret = shop.secrets[1].value;
  for (const [name, make] of Object.entries(OUTPUTS)) {
    const sample = make();
    const cells = [];
    for (const size of [1, 10]) {
      // Through JSON, as it arrives, so that the text is one flat string.
      const text = `${secret}\n${sample.repeat(Math.ceil((size * MB) / sample.length))}`.slice(0, size * MB);
      const value = JSON.parse(JSON.stringify(text));
      const mask = async () => {
        const { masked } = await guard.handle({ kind: 'result', folder: shop.project, value });
        if (!masked.startsWith('[serein:')) throw new Error('The secret was not masked.');
      };
      for (let megabytes = 0; megabytes < WARM_UP_MEGABYTES; megabytes += size) await mask();
      const inGuard = await medianTime(7, mask);
      const throughHook = await medianTime(3, () => agent.after(value));
      cells.push(
        `${size} MB: ${((size * 1000) / inGuard).toFixed(0)} MB/s, ${throughHook.toFixed(0)} ms through the hook`,
      );
    }
    console.log(`masking ${name.padEnd(13)} ${cells.join('; ')}`);
  }
  guard.close();
}

const memoryOf = (pid) => Math.round((Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) * 1024) / MB);
const processorMilliseconds = (pid) =>
  readdirSync(`/proc/${pid}/task`).reduce(
    (sum, task) => sum + Number.parseInt(readFileSync(`/proc/${pid}/task/${task}/schedstat`, 'utf8'), 10) / 1e6,
    0,
  );

export async function measureGuard() {
  const shops = { small: protectedShop(), large: makeLarge(protectedShop()) };
  const output = readFileSync('src/guard/guard.ts', 'utf8').slice(0, 4096);
  for (const [name, shop] of Object.entries(shops)) {
    const agent = startHookedAgent(shop);
    const call = async () => {
      await agent.before('git status && cat src/server.js | head -20');
      await agent.after(`${shop.secrets[1].value}\n${output}`);
    };
    const first = await timed(call);
    const [guard] = agent.guards();
    const [times, memory] = [[], []];
    for (let fifth = 0; fifth < 5; fifth++) {
      times.push(await medianTime(MANY_CALLS / 5, call));
      memory.push(memoryOf(guard));
    }
    await sleep(10_000);
    const busy = processorMilliseconds(guard);
    await sleep(20_000);
    const idle = processorMilliseconds(guard) - busy;
    console.log(`${name}: first call ${first.toFixed(0)} ms, then ${median(times).toFixed(1)} ms for both hooks`);
    console.log(
      `${name}: ${memory.join(', ')} MB after each 1,000 calls; ${idle.toFixed(0)} ms of CPU in 20 idle seconds`,
    );
    if (name === 'large') await measureMasking(shop, agent);
    agent.end();
  }
}
