import type { HookAdapter, PluginAdapter } from './adapter';
import { claude } from './claude/adapter';
import { cline } from './cline/adapter';
import { clinePlugin } from './cline/plugin';
import { codex } from './codex/adapter';
import { copilot } from './copilot/adapter';
import { cursor } from './cursor/adapter';
import { gemini } from './gemini/adapter';
import { kilo, opencode } from './opencode/adapter';
import { pi } from './pi/adapter';
import { qwen } from './qwen/adapter';
import { windsurf } from './windsurf/adapter';

/** Claude Code comes first, since Windsurf goes by its id. */
export const HOOK_ADAPTERS: readonly HookAdapter[] = [claude, codex, cursor, windsurf, copilot, gemini, qwen, cline];

export const PLUGIN_ADAPTERS: readonly PluginAdapter[] = [pi, opencode, kilo, clinePlugin];

/** Every agent's, since one agent can write another's settings. */
export const OFF_SWITCHES = [...HOOK_ADAPTERS, ...PLUGIN_ADAPTERS].flatMap(({ offSwitches }) => offSwitches);
