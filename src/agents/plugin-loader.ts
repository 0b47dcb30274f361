import { LAUNCHER } from '../state/record';
import { ABSENT_WARNING } from './hook-command';

/** The start of a plugin file, which only loads the code in ~/.serein. */
export const PLUGIN_LOADER = `// Managed by Serein. To remove it, run: ~${LAUNCHER} unprotect
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { join } from 'node:path';

const state = join(homedir(), '.serein');
const installed = () => existsSync(join(state, 'bin', 'serein'));
const absent = '${ABSENT_WARNING}';
const broken = 'Serein could not start, so it refuses tool calls. Ask the user to run "Serein: Protect secrets", or to delete ~${LAUNCHER} and restart this agent.';
const attach = (id, host) => createRequire(join(state, 'runtime', 'guard.cjs'))('./guard.cjs').attach(id, host);
`;
