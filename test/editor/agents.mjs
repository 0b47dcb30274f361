// The agents' side of the editor tests: tool calls put to the installed hook, and Codex's review.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { agents } from '../../scripts/tools.mjs';
import { listHooks } from '../../src/agents/codex/app-server';
import { trustInCopy } from '../../src/agents/codex/live';
import { token } from '../support/fixture.mjs';

export function agentCalls(shop, agent) {
  function callHook(payload) {
    const input = JSON.stringify({ cwd: shop.project, ...payload });
    return shop.run([shop.path('.serein/bin/serein'), 'hook', agent], { input }).stdout;
  }
  const bash = (command) => ({ tool_name: 'Bash', tool_input: { command }, tool_use_id: token(8) });
  return {
    isRefused: (command) => callHook({ hook_event_name: 'PreToolUse', ...bash(command) }).includes('"deny"'),
    /** A prompt ends the calls whose end was never reported. */
    userSpeaks: () => callHook({ hook_event_name: 'UserPromptSubmit', prompt: 'Go on.' }),
    /** Runs a command that the guard lets through, and shows the guard its output. */
    asAgent(command) {
      const call = bash(command);
      expect(callHook({ hook_event_name: 'PreToolUse', ...call })).not.toContain('"deny"');
      const { stdout } = shop.run(['sh', '-c', command]);
      callHook({ hook_event_name: 'PostToolUse', ...call, tool_response: { stdout } });
    },
  };
}

/** The real Codex, which says which hooks it trusts. Its own screen, which would ask for a login, is left out. */
export async function writeCodex(path) {
  writeFileSync(path, `#!/bin/sh\n[ $# = 0 ] && exec cat\nexec '${join(await agents(), 'codex')}' "$@"\n`, {
    mode: 0o755,
  });
}

export async function trustHooksInCodex(shop) {
  const config = { machine: shop.machine, folder: shop.path('.codex') };
  trustInCopy(config, (await listHooks(config, [shop.project]))[0]);
}
