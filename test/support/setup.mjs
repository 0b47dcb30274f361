import fc from 'fast-check';
import { afterAll } from 'vitest';
import { removeTemporaryFolders, temporaryFolder } from './sandbox.mjs';

// Code that runs inside the test process must not find the real home either.
const home = temporaryFolder();
Object.assign(process.env, { HOME: home, USERPROFILE: home });
for (const name of Object.keys(process.env))
  if (/^(CLAUDE|CODEX|PI|COPILOT|GEMINI|OPENCODE|KILO|QWEN|CLINE|XDG)_/.test(name)) delete process.env[name];

fc.configureGlobal({ seed: Number(process.env.SEED ?? 20261231), numRuns: Number(process.env.RUNS ?? 200) });
afterAll(removeTemporaryFolders);
