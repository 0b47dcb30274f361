// Usage: npm run bench -- [conversation] [agents] [guard] [scan] [editor]. With no name, it runs them all.
import { closeSync, openSync, readFileSync, writeSync } from 'node:fs';
import { cpus } from 'node:os';
import { CLI, removeTemporaryFolders } from '../support/sandbox.mjs';
import { compareWithPeer, measureOtherAgents } from './conversation.mjs';
import { measureEditor } from './editor.mjs';
import { measureGuard } from './guard.mjs';
import { makeLarge, protectedShop, timed } from './workloads.mjs';

const MB = 1024 * 1024;

/** Real JavaScript and prose, with one secret to mask. */
function output(shop, size) {
  const text = ['node_modules/unbash/dist/lexer.js', 'node_modules/unbash/README.md']
    .map((path) => readFileSync(path, 'utf8'))
    .join('');
  return `${shop.secrets[1].value}\n${text.repeat(Math.ceil(size / text.length))}`.slice(0, size);
}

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

const BENCHMARKS = {
  conversation: compareWithPeer,
  agents: measureOtherAgents,
  guard: measureGuard,
  scan,
  editor: () => measureEditor(makeLarge(protectedShop())),
};
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}`);
try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS))
    await BENCHMARKS[name]();
} finally {
  removeTemporaryFolders();
}
