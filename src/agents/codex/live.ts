// Starts the real Codex against the scripted model, for `serein verify` and the tests.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runProgram } from '../../platform/programs';
import { isWindows } from '../../platform/system';
import type { AgentConfig, LiveRun } from '../agent';
import { type ListedHook, listHooks, OFFLINE_SETTINGS } from './app-server';

/** Trusts hooks in a throwaway home. In the real one, that is for the user alone to do. */
export function trustInCopy(copy: AgentConfig, hooks: readonly ListedHook[]): void {
  const tables = hooks.map(
    ({ key, currentHash }) => `[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`,
  );
  writeFileSync(join(copy.folder, 'config.toml'), tables.join('\n'), { flag: 'a' });
}

export const liveWith = (model: string, sandbox = 'danger-full-access'): LiveRun => ({
  start: (url, prompt) => ({
    args: [
      ...['exec', '--skip-git-repo-check', '-s', sandbox, '-m', model, ...OFFLINE_SETTINGS],
      ...['-c', 'model_provider="scripted"', '-c'],
      `model_providers.scripted={name="scripted",base_url="${url}/v1",wire_api="responses",env_key="MODEL_KEY"}`,
      prompt,
    ],
    env: { MODEL_KEY: 'made-up' },
  }),
  shell: (cmd) => ({ name: 'exec_command', input: { cmd, login: false } }),
  async inDefaultSandbox(program, machine, project) {
    // On Windows, setting the sandbox up asks for elevation.
    if (isWindows(machine)) return this;
    const trial = [program, ...OFFLINE_SETTINGS, 'sandbox', '--', 'true'];
    const { status } = await runProgram(trial, { cwd: project, env: machine.env });
    return status === 0 ? liveWith(model, 'workspace-write') : this;
  },
  async prepare(real, copy, project) {
    const [granted, copied] = await Promise.all([listHooks(real, [real.machine.home]), listHooks(copy, [project])]);
    const trusted = granted?.[0]?.filter(({ enabled, trustStatus }) => enabled && trustStatus === 'trusted') ?? [];
    const isTrusted = (hook: ListedHook): boolean => trusted.some((one) => one.currentHash === hook.currentHash);
    trustInCopy(copy, copied?.[0]?.filter(isTrusted) ?? []);
  },
});
