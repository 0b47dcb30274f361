// `npm run test:copilot`: installs the one editor build that bundles Copilot Chat, and runs the suite that drives it.
import { spawnSync } from 'node:child_process';
import { chromium, npmCodeServer } from './tools.mjs';

await Promise.all([npmCodeServer(), chromium()]);
const vitest = ['vitest', 'run', '--config', 'test/copilot/vitest.config.mjs', ...process.argv.slice(2)];
process.exit(spawnSync('npx', vitest, { stdio: 'inherit' }).status ?? 1);
