import { thisMachine } from '../platform/machine';
import type { ToolCall } from '../rules/call';
import { CLAUDE_TOOLS } from './claude/adapter';
import { toolCalls } from './tool-calls';

/** @deprecated Use toolCalls with an agent's table. */
export const toolCall = (tool: unknown, given: unknown, folder: string): ToolCall =>
  toolCalls(CLAUDE_TOOLS, tool, given, { folder, machine: thisMachine() })[0] as ToolCall;
