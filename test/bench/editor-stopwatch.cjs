// Times Serein from inside a real extension host, for test/bench/editor.mjs. It adds each result to ~/times.jsonl.
const { appendFileSync, existsSync } = require('node:fs');
const { homedir } = require('node:os');
const { join } = require('node:path');
const { monitorEventLoopDelay } = require('node:perf_hooks');
const { setTimeout: sleep } = require('node:timers/promises');
const vscode = require('vscode');

const RESULTS = join(homedir(), 'times.jsonl');
const SETTLE_MILLISECONDS = 10_000;

const report = (result) => appendFileSync(RESULTS, `${JSON.stringify(result)}\n`);

async function waitUntil(isDone) {
  while (!isDone()) await sleep(5);
}

async function time(step, work) {
  const delays = monitorEventLoopDelay({ resolution: 5 });
  const [start, usage] = [performance.now(), process.cpuUsage()];
  delays.enable();
  await work();
  const [wall, { user, system }] = [performance.now() - start, process.cpuUsage(usage)];
  // What is drawn after the step can hold the thread too.
  await sleep(2000);
  delays.disable();
  report({ step, wall, processor: (user + system) / 1000, hold: delays.max / 1e6 });
}

async function open(name, scheme) {
  const uri = vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, name);
  await vscode.commands.executeCommand('vscode.open', uri);
  await waitUntil(() => {
    const shown = vscode.window.activeTextEditor?.document.uri;
    return shown?.scheme === scheme && shown.path === uri.path;
  });
}

async function run() {
  const isFirstWindow = !existsSync(RESULTS);
  await sleep(SETTLE_MILLISECONDS);
  let serein;
  await time(isFirstWindow ? 'first shield, before Protect' : 'first shield, once protected', async () => {
    serein = await vscode.extensions.getExtension('serein.serein').activate();
    await waitUntil(() => serein.health);
  });
  if (isFirstWindow) {
    await time('Protect, with its dialog', () => vscode.commands.executeCommand('serein.protect'));
  } else {
    // The first file also loads the editor's own parts.
    await open('.env.example', 'file');
    await sleep(3000);
    await time('opening a plain file', () => open('settings.txt', 'file'));
    await time('opening a masked env file', () => open('.env', 'serein-masked'));
    await time('idle for 10 s', () => sleep(10_000));
  }
  report({ state: serein.health.state });
}

exports.activate = () => void run().catch((error) => report({ state: String(error) }));
