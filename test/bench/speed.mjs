// Usage: npm run bench -- [conversation] [agents] [guard] [commands] [editor]. With no name, it runs them all.
import { cpus } from 'node:os';
import { removeTemporaryFolders } from '../support/sandbox.mjs';
import { measureCommands } from './commands.mjs';
import { compareWithPeer, measureOtherAgents } from './conversation.mjs';
import { measureEditor } from './editor.mjs';
import { measureGuard } from './guard.mjs';

const BENCHMARKS = {
  conversation: compareWithPeer,
  agents: measureOtherAgents,
  guard: measureGuard,
  commands: measureCommands,
  editor: measureEditor,
};
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}`);
try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS))
    await BENCHMARKS[name]();
} finally {
  removeTemporaryFolders();
}
