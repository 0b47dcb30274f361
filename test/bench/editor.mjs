// How long Serein holds the extension host's thread, measured from inside a real host by a probe extension.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { startCodeServer } from '../../scripts/editor.mjs';
import { openBrowser } from '../editor/browser.mjs';
import { write } from '../support/fixture.mjs';

// It waits for the editor to settle, then loads and activates Serein as the host would.
const PROBE = `
const { setTimeout: sleep } = require('node:timers/promises');
const vscode = require('vscode');
exports.activate = async () => {
  await sleep(15000);
  let [last, longest] = [performance.now(), 0];
  const beat = setInterval(() => { longest = Math.max(longest, performance.now() - last); last = performance.now(); }, 1);
  const start = performance.now();
  const serein = await vscode.extensions.getExtension('serein.serein').activate();
  while (!serein.health) await sleep(10);
  const seconds = (performance.now() - start) / 1000;
  await sleep(1000);
  clearInterval(beat);
  const checked = serein.health;
  await sleep(20000);
  const result = { longest, seconds, files: checked.files.length, state: checked.state, checkedAgain: serein.health !== checked };
  require('node:fs').writeFileSync(require('node:os').homedir() + '/probe.json', JSON.stringify(result));
};`;

export async function measureEditor(shop) {
  const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
  const probe = {
    name: 'probe',
    publisher: 'test',
    version: '1.0.0',
    main: 'main.js',
    engines: manifest.engines,
    activationEvents: ['*'],
  };
  write(shop.root, {
    'extensions/test.probe/package.json': JSON.stringify(probe),
    'extensions/test.probe/main.js': PROBE,
    'extensions/serein.serein/package.json': JSON.stringify({ ...manifest, activationEvents: [] }),
  });
  execFileSync('cp', ['-r', 'dist', 'media', 'package.nls.json', `${shop.root}/extensions/serein.serein`]);
  const server = await startCodeServer({
    root: shop.root,
    env: shop.env,
    flags: ['--auth', 'none', '--disable-workspace-trust'],
  });
  const { browser, page } = await openBrowser(shop.env);
  try {
    await page.goto(`${server.url}?folder=${shop.project}`);
    for (let tries = 0; tries < 120 && !existsSync(shop.path('probe.json')); tries++) await sleep(1000);
    const { longest, seconds, files, state, checkedAgain } = JSON.parse(shop.read('probe.json'));
    console.log(
      `editor, large repository: ${state} with ${files} env files after ${seconds.toFixed(1)} s; longest hold of the host ${longest.toFixed(0)} ms`,
    );
    console.log(`editor, idle for 20 s: ${checkedAgain ? 'checked again' : 'no further check'}`);
  } finally {
    await browser.close();
    await server.stop();
  }
}
