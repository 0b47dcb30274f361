// The time of each command, as users call it, on a usual input and on one ten times its size.
import { closeSync, openSync, readFileSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { token, write } from '../support/fixture.mjs';
import { CLI } from '../support/sandbox.mjs';
import { newStage } from '../support/stage.mjs';
import { median } from './workloads.mjs';

const MB = 1024 * 1024;
const ROUNDS = Number(process.env.ROUNDS ?? 5);
const SCALES = [1, 10];
const USUAL = { files: 500, entries: 20, packages: 2, historyMb: 50, outputMb: 5 };
const FILE_BYTES = 4096;
const AGENTS = ['claude', 'codex', 'pi', 'copilot', 'gemini', 'opencode'].flatMap((id) => ['--agent', id]);
const HISTORY = '.claude/projects/shop/1.jsonl';

/** Real JavaScript and prose. */
const ORDINARY_TEXT = ['node_modules/unbash/dist/lexer.js', 'node_modules/unbash/README.md']
  .map((path) => readFileSync(path, 'utf8'))
  .join('');

const textOfSize = (size) => ORDINARY_TEXT.repeat(Math.ceil(size / ORDINARY_TEXT.length)).slice(0, size);
const numbered = (count, make) => Array.from({ length: count }, (_, at) => make(at));

function writeRepeated(path, text, size) {
  const descriptor = openSync(path, 'w');
  for (let written = 0; written < size; ) written += writeSync(descriptor, text);
  closeSync(descriptor);
}

function sourceFile(at) {
  const start = (at * 97) % (ORDINARY_TEXT.length - FILE_BYTES);
  return [`src/m${Math.floor(at / 10)}/f${at}.js`, `// ${at}\n${ORDINARY_TEXT.slice(start, start + FILE_BYTES)}`];
}

/** The sample project, grown to `scale` times the usual size, with six agents protected. */
async function shopOfScale(scale) {
  const shop = await newStage('codex');
  const names = numbered(USUAL.entries * scale, (at) => `SERVICE_${at}_API_KEY`);
  const templates = numbered(USUAL.packages * scale, (at) => [`packages/p${at}/.env.example`, 'PORT=3000\nAPI_KEY=\n']);
  write(shop.project, {
    ...Object.fromEntries([...numbered(USUAL.files * scale, sourceFile), ...templates]),
    '.env': shop.read('shop/.env') + names.map((name) => `${name}=${token(32)}\n`).join(''),
  });
  shop.run(['git', 'add', '--all']);
  shop.run(['git', 'commit', '--message', 'Grow']);
  write(
    shop.project,
    Object.fromEntries(numbered(5 * scale, (at) => [`src/new${at}.js`, textOfSize(FILE_BYTES + at)])),
  );
  shop.run(['git', 'add', '--all']);

  const withSecret = `${shop.secret('STRIPE_SECRET_KEY')}\n${textOfSize(MB)}`;
  shop.write({ [HISTORY]: '' });
  const message = `${JSON.stringify({ type: 'user', message: withSecret })}\n`;
  writeRepeated(shop.path(HISTORY), message, USUAL.historyMb * scale * MB);
  writeRepeated(join(shop.tmp, 'output'), withSecret, USUAL.outputMb * scale * MB);

  // The tests' other agents are on PATH too.
  shop.write({ '.serein/policy.json': JSON.stringify({ agents: { kilo: false, qwen: false, cline: false } }) });
  shop.serein(['protect', '--yes', ...AGENTS]);
  await shop.protect();
  return { ...shop, scale, templates: templates.map(([path]) => join(shop.project, path)) };
}

const launcherOf = (shop) => [shop.path('.serein/bin/serein')];
const npmBin = () => [CLI];

/**
 * `prepare` runs untimed before each round. `megabytes` adds a throughput. The first round only warms up, unless
 * `isSlow`. `protect` comes last, as its rounds undo Codex's review.
 */
const COMMANDS = [
  { label: '`status`', args: () => ['status'] },
  { label: '`keys`', args: () => ['keys'] },
  { label: '`set`', args: () => ['set', `PORT=${Math.floor(performance.now())}`] },
  {
    label: '`init`',
    args: () => ['init'],
    prepare(shop) {
      for (const template of shop.templates) rmSync(template.replace(/\.example$/, ''), { force: true });
    },
  },
  { label: '`restore`', args: () => ['restore', '--yes'], prepare: (shop) => shop.serein(['unset', 'AUTH_SECRET']) },
  { label: '`check`', args: () => ['check'] },
  { label: '`check --staged`', args: () => ['check', '--staged'] },
  { label: "`check --staged`, by npm's bin", program: npmBin, args: () => ['check', '--staged'] },
  { label: '`run -- echo`', args: () => ['run', '--', 'echo', 'ready'] },
  { label: "`run -- echo`, by npm's bin", program: npmBin, args: () => ['run', '--', 'echo', 'ready'] },
  { label: '`run -- cat`', args: (shop) => ['run', '--', 'cat', join(shop.tmp, 'output')], megabytes: USUAL.outputMb },
  { label: '`scan`', args: () => ['scan'], status: 1, megabytes: USUAL.historyMb },
  { label: '`verify`, Claude Code', args: () => ['verify', '--agent', 'claude'], isSlow: true },
  {
    label: "`protect`, by npm's bin",
    program: npmBin,
    args: () => ['protect', '--yes', ...AGENTS],
    prepare: (shop) => shop.serein(['unprotect', '--yes']),
    isSlow: true,
  },
];

function millisecondsOf(shop, argv, expectedStatus = 0) {
  const start = performance.now();
  const { status, stderr } = shop.run(argv, { stdio: ['ignore', 'ignore', 'pipe'] });
  if (status !== expectedStatus) throw new Error(`${argv.join(' ')} exited with ${status}. ${stderr}`);
  return performance.now() - start;
}

/** Each round times a bare Node too, so that both meet the same load. */
function measure(shop, { args, program = launcherOf, prepare, status, megabytes, isSlow }) {
  const rounds = numbered(isSlow ? 1 : ROUNDS + 1, () => {
    prepare?.(shop);
    const own = millisecondsOf(shop, [...program(shop), ...args(shop)], status);
    return { own, bare: median(numbered(3, () => millisecondsOf(shop, [process.execPath, '-e', '0']))) };
  }).slice(isSlow ? 0 : 1);
  const [own, bare] = ['own', 'bare'].map((key) => median(rounds.map((round) => round[key])));
  const throughput = megabytes ? `, ${Math.round((megabytes * shop.scale * 1000) / own)} MB/s` : '';
  return `${Math.round(own)} ms, ${(own / bare).toFixed(1)}×${throughput}`;
}

function peakMegabytesOfScan(shop) {
  shop.write({ '../peak.cjs': "process.on('exit', () => console.error(process.resourceUsage().maxRSS));" });
  return Math.round(Number(shop.run([process.execPath, '-r', shop.path('../peak.cjs'), CLI, 'scan']).stderr) / 1024);
}

export async function measureCommands() {
  const shops = [];
  for (const scale of SCALES) shops.push(await shopOfScale(scale));
  const { files, entries, historyMb, outputMb } = USUAL;
  console.log(
    `Usual: the sample project with ${files} more files and ${entries} more secrets, six agents, ${historyMb} MB of ` +
      `conversations and ${outputMb} MB of output. × is the multiple of \`node -e 0\`.\n`,
  );
  console.log('| Command | Usual | Ten times the size |\n| --- | --- | --- |');
  for (const command of COMMANDS)
    console.log(`| ${command.label} | ${shops.map((shop) => measure(shop, command)).join(' | ')} |`);
  console.log(`| \`scan\`, peak memory | ${shops.map((shop) => `${peakMegabytesOfScan(shop)} MB`).join(' | ')} |`);
}
