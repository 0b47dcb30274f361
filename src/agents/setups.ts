import type { Agent } from './agent';
import { claude } from './claude/setup';
import { cline } from './cline/setup';
import { codex } from './codex/setup';
import { copilot } from './copilot/setup';
import { cursor } from './cursor/setup';
import { gemini } from './gemini/setup';
import { kilo, opencode } from './opencode/setup';
import { pi } from './pi/setup';
import { qwen } from './qwen/setup';

export const AGENTS: readonly Agent[] = [claude, codex, pi, copilot, cursor, gemini, opencode, kilo, qwen, cline];
