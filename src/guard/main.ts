// What the launcher runs: `hook.cjs AGENT [--serve PID | --held]`. On any failure it exits 1, and the launcher blocks.
import { join } from 'node:path';
import type * as Entry from './entry';

// Plugins load the same file, so it is not bundled into this one.
const guard: typeof Entry = require(join(__dirname, 'guard.cjs'));

const [agent = '', mode, agentProcess] = process.argv.slice(2);
if (mode === '--serve') void guard.serve(Number(agentProcess)).then(() => process.exit());
else if (mode === '--held') guard.servePlugin();
else void guard.answerOnce(agent).then((answer) => process.stdout.write(answer, () => process.exit()));
