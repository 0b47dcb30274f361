// Times the first shield, Protect and the opening of a masked env file in the real editor, with five agents.
import { cpSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openEditor } from '../editor/browser.mjs';
import { token, write } from '../support/fixture.mjs';
import { newShop } from '../support/sandbox.mjs';

const SIZES = { usual: 1, 'ten times': 10 };
const AGENT_FOLDERS = ['.claude', '.pi/agent', '.copilot/session-state', '.gemini', '.config/opencode'];

const secretLines = (count) => Array.from({ length: count }, (_, at) => `SERVICE_${at}_KEY=${token(32)}\n`).join('');

/** For each unit of `scale`: 10,000 files, 3 more env files, and 30 more secrets in .env. */
function makeProject(scale) {
  const shop = newShop();
  for (const folder of AGENT_FOLDERS) mkdirSync(shop.path(folder), { recursive: true });
  for (let at = 0; at < 500 * scale; at++) {
    const files = Object.fromEntries(Array.from({ length: 20 }, (_, file) => [`f${file}.js`, '']));
    if (at < 3 * scale) files['.env'] = secretLines(12);
    write(join(shop.project, 'packages', `p${at % 50}`, `m${at}`), files);
  }
  const env = shop.read('shop/.env') + secretLines(30 * scale);
  shop.write({ 'shop/.env': env, 'shop/settings.txt': env.replace(/=.*/g, '=value') });
  return shop;
}

/** Serein gets no activation event, so that the stopwatch starts it once the editor has settled. */
function installExtensions(root) {
  const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
  const stopwatch = {
    name: 'stopwatch',
    publisher: 'test',
    version: '1.0.0',
    main: 'main.cjs',
    activationEvents: ['*'],
  };
  write(join(root, 'extensions'), {
    'test.stopwatch/package.json': JSON.stringify({ ...stopwatch, engines: manifest.engines }),
    'test.stopwatch/main.cjs': readFileSync('test/bench/editor-stopwatch.cjs', 'utf8'),
    'serein.serein/package.json': JSON.stringify({ ...manifest, activationEvents: [] }),
  });
  for (const name of ['dist', 'media', 'package.nls.json'])
    cpSync(name, join(root, 'extensions/serein.serein', name), { recursive: true });
}

/** Each window ends its results with the shield's state. */
async function waitForResults(shop, windows) {
  for (let seconds = 0; seconds < 300; seconds++) {
    const lines = existsSync(shop.path('times.jsonl')) ? shop.read('times.jsonl').trim().split('\n') : [];
    const results = lines.map((line) => JSON.parse(line));
    const state = results.filter((result) => result.state)[windows - 1]?.state;
    if (state === 'protected') return results.filter(({ step }) => step);
    if (state) throw new Error(`The window ended in this state: ${state}`);
    await sleep(1000);
  }
  throw new Error('The stopwatch did not finish.');
}

async function measure(scale) {
  const shop = makeProject(scale);
  installExtensions(shop.root);
  const { page, ui, close } = await openEditor(shop, {
    server: { install: false, flags: ['--disable-workspace-trust'] },
  });
  try {
    page.setDefaultTimeout(300_000);
    await ui.press(ui.dialog, 'Protect');
    await waitForResults(shop, 1);
    await page.reload();
    return await waitForResults(shop, 2);
  } finally {
    await close();
  }
}

export async function measureEditor() {
  const table = {};
  for (const [size, scale] of Object.entries(SIZES)) {
    for (const { step, wall, processor, hold } of await measure(scale))
      table[step] = { ...table[step], [size]: [wall, processor, hold].map(Math.round).join(' / ') };
  }
  console.log("The editor, in ms: elapsed / the extension host's processor time / the longest hold of its thread");
  console.table(table);
}
