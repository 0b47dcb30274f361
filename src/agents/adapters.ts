import type { HookAdapter, PluginAdapter } from './adapter';
import { claude } from './claude/adapter';
import { codex } from './codex/adapter';
import { copilot } from './copilot/adapter';
import { cursor } from './cursor/adapter';
import { gemini } from './gemini/adapter';
import { opencode } from './opencode/adapter';
import { pi } from './pi/adapter';

/** The first that recognises a payload answers it. */
export const HOOK_ADAPTERS: readonly HookAdapter[] = [cursor, copilot, claude, codex, gemini];

export const PLUGIN_ADAPTERS: readonly PluginAdapter[] = [pi, opencode];

/** Every agent's, since one agent can write another's settings. */
export const OFF_SWITCHES = [...HOOK_ADAPTERS, ...PLUGIN_ADAPTERS].flatMap(({ offSwitches }) => offSwitches);
