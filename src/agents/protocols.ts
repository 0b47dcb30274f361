import { claude } from './claude/protocol';
import { codex } from './codex/protocol';
import { copilot } from './copilot/protocol';
import { cursor } from './cursor/protocol';
import { gemini } from './gemini/protocol';
import { opencode } from './opencode/protocol';
import { pi } from './pi/protocol';
import type { Protocol } from './protocol';

export const PROTOCOLS: readonly Protocol[] = [claude, codex, pi, copilot, cursor, gemini, opencode];
