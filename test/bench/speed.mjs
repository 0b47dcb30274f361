// Usage: npm run bench -- [hook] [conversation] [scan] [editor]. With no name, it runs all four.
import { closeSync, mkdirSync, openSync, readFileSync, writeFileSync, writeSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { peerGuard } from '../../scripts/tools.mjs';
import { token } from '../support/fixture.mjs';
import { CLI, newShop, removeTemporaryFolders } from '../support/sandbox.mjs';
import { newStage } from '../support/stage.mjs';
import { measureEditor } from './editor.mjs';

const ROUNDS = 41;
const MB = 1024 * 1024;
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

function protectedShop() {
  const shop = newShop();
  shop.serein(['protect', '--yes', '--agent', 'claude']);
  return shop;
}

/** 100,000 files in 5,000 folders that are all walked, with 30 env files and 200 secrets. */
function largeShop() {
  const shop = protectedShop();
  for (let count = 0; count < 5000; count++) {
    const folder = join(shop.project, 'packages', `p${count % 50}`, `m${Math.floor(count / 50)}`);
    mkdirSync(folder, { recursive: true });
    for (let file = 0; file < 20; file++) writeFileSync(join(folder, `f${file}.js`), '');
    const entries = () => Array.from({ length: 8 }, (_, at) => `KEY_${count}_${at}=${token(32)}\n`).join('');
    if (count % 209 === 0) writeFileSync(join(folder, '.env'), entries());
  }
  return shop;
}

/** Real JavaScript and prose, with one secret to mask. */
function output(shop, size) {
  const text = ['node_modules/unbash/dist/lexer.js', 'node_modules/unbash/README.md']
    .map((path) => readFileSync(path, 'utf8'))
    .join('');
  return `${shop.secrets[1].value}\n${text.repeat(Math.ceil(size / text.length))}`.slice(0, size);
}

const jsonLog = (at) =>
  `${JSON.stringify({ id: crypto.randomUUID(), file: 'C:\\shop\\a.js', request: JSON.stringify({ url: `/orders?q=%20${at}` }) })}\n`;

/** Peak memory of a Node script, in MB. */
function peakMemory(shop, script, args, input) {
  const probe = `process.on('exit', () => console.error(process.resourceUsage().maxRSS)); process.argv.splice(1, 0, ''); require(${JSON.stringify(script)})`;
  return Math.round(
    Number(
      shop
        .run([process.execPath, '-e', probe, ...args], { input })
        .stderr.trim()
        .split('\n')
        .at(-1),
    ) / 1024,
  );
}

async function hook() {
  const [small, large] = [protectedShop(), largeShop()];
  const installed = JSON.parse(small.read('.claude/settings.json')).hooks.PreToolUse[0].hooks[0].command;
  const payload = (shop, hook_event_name, more) =>
    JSON.stringify({
      cwd: shop.project,
      hook_event_name,
      session_id: 's',
      tool_name: 'Bash',
      tool_input: { command: 'git status && cat src/server.js | head -20' },
      ...more,
    });
  const call = (shop, event, more, command = installed) => {
    const input = Buffer.from(payload(shop, event, more));
    const holdsSecret = input.includes(shop.secrets[1].value);
    return () => {
      const { status, stdout } = shop.run(['/bin/sh', '-c', command], { input, encoding: 'buffer' });
      if (status !== 0 || stdout.includes('[serein:') !== holdsSecret) throw new Error(`The hook failed on ${event}.`);
    };
  };
  const response = (shop, size) => ({ tool_response: { stdout: output(shop, size), stderr: '' } });
  const after = (shop, size) => call(shop, 'PostToolUse', response(shop, size));
  const repeated = (shop, line) => {
    const text = Array.from({ length: 20_000 }, (_, at) => line(at)).join('');
    return call(shop, 'PostToolUse', { tool_response: { stdout: `${shop.secrets[1].value}\n\n${text}`.slice(0, MB) } });
  };
  const work = {
    'node -e 0': () => small.run([process.execPath, '-e', '0']),
    'cc-safety-net, before a call': call(small, 'PreToolUse', undefined, await peerGuard()),
    'before a call': call(small, 'PreToolUse'),
    'after a call, 4 KB': after(small, 4096),
    'after a call, 1 MB with no secret': call(small, 'PostToolUse', {
      tool_response: { stdout: output(small, MB).slice(100) },
    }),
    'after a call, 1 MB of ASCII': call(small, 'PostToolUse', {
      tool_response: { stdout: output(small, MB).replace(/[^\0-~]/g, '?') },
    }),
    'after a call, 1 MB': after(small, MB),
    'after a call, 1 MB of JSON logs': repeated(small, jsonLog),
    'after a call, 1 MB in colour': repeated(
      small,
      (at) => `\x1b[32m✓\x1b[39m case ${at} \x1b[2m(3 ms)\x1b[22m passed in src/server.js\n`,
    ),
    'after a call, 1 MB of base64': repeated(small, (at) => `${btoa(`line ${at} of a text file`.padEnd(57, '.'))}\n`),
    'after a call, 10 MB': after(small, 10 * MB),
    'large repository, start of a conversation': call(large, 'SessionStart'),
    'large repository, before a call': call(large, 'PreToolUse'),
    'large repository, after a call, 4 KB': after(large, 4096),
  };
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const times = [];
    for (const run of Object.values(work)) times.push(await timed(run));
    rounds.push(times);
  }
  for (const [at, name] of Object.keys(work).entries()) {
    const [time, ratio] = [
      median(rounds.map((times) => times[at])),
      median(rounds.map((times) => times[at] / times[0])),
    ];
    console.log(`${name.padEnd(44)} ${time.toFixed(0).padStart(4)} ms  ${ratio.toFixed(2)}x`);
  }
  const input = payload(small, 'PostToolUse', response(small, 10 * MB));
  console.log(
    `peak memory after a call, 10 MB: ${peakMemory(small, small.path('.serein/runtime/hook.cjs'), ['claude'], input)} MB`,
  );
}

async function conversation() {
  const [bare, guarded] = [await newStage('claude'), await newStage('claude')];
  await guarded.protect();
  const steps = Array.from({ length: 20 }, (_, at) =>
    at % 2 ? { read: 'src/config.js' } : { shell: 'git status --short' },
  );
  const rounds = [];
  for (let round = 0; round < 5; round++)
    rounds.push([await timed(() => bare.play(steps)), await timed(() => guarded.play(steps))]);
  const [without, withSerein] = [0, 1].map((at) => (median(rounds.map((times) => times[at])) / 1000).toFixed(1));
  console.log(`20 calls in Claude Code: ${without} s without Serein, ${withSerein} s with it`);
}

async function scan() {
  const shop = protectedShop();
  shop.write({ '.claude/projects/shop/1.jsonl': '' });
  const line = `${JSON.stringify({ type: 'user', message: output(shop, MB).slice(100) })}\n`;
  const history = openSync(shop.path('.claude/projects/shop/1.jsonl'), 'w');
  for (let size = 0; size < 1024 * MB; ) size += writeSync(history, line);
  closeSync(history);
  let memory;
  const time = await timed(() => {
    memory = peakMemory(shop, CLI, ['scan']);
  });
  console.log(`scan of 1 GB: ${(time / 1000).toFixed(0)} s, peak memory ${memory} MB`);
}

const BENCHMARKS = { hook, conversation, scan, editor: () => measureEditor(largeShop()) };
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}`);
try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS))
    await BENCHMARKS[name]();
} finally {
  removeTemporaryFolders();
}
