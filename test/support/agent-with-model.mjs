// For tests that talk to an agent while it runs, which `stage.play` cannot do.
import { spawn } from 'node:child_process';
import { onTestFinished } from 'vitest';
import { startModel } from '../../src/proof/model';

/** Starts a model that ends with the test. `start` runs the agent against it, and `args` is its usual command line. */
export async function agentWithModel(stage, turns = [], prompt = '') {
  const model = await startModel(turns);
  onTestFinished(model.close);
  const { args, env, files = {} } = stage.live.start(model.url, prompt);
  for (const [path, content] of Object.entries(files)) stage.write({ [path]: JSON.stringify(content) });
  const start = (words, options = {}) =>
    spawn(stage.program, words, {
      cwd: stage.project,
      stdio: ['pipe', 'pipe', 'ignore'],
      timeout: 120_000,
      ...options,
      env: { ...stage.env, ...env, ...options.env },
    });
  return { model, args, start };
}
