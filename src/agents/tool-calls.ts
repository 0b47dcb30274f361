// Turns one use of an agent's tool into the calls that the rules judge.
import { isObject, parseOrUndefined } from '../core/json';
import type { ToolCall } from '../rules/call';
import type { Caller, ToolTable } from './tools';
import { unknownTool } from './unknown-tool';

/** `given` is the tool's arguments: an object, its JSON text, or free text, which is then the argument `input`. */
export function toolCalls(table: ToolTable, name: unknown, given: unknown, caller: Caller): ToolCall[] {
  if (typeof name !== 'string') throw new Error('The payload names no tool.');
  const parsed = typeof given === 'string' ? parseOrUndefined(given) : given;
  const tool = (Object.hasOwn(table, name) && table[name]) || unknownTool(name);
  return tool(isObject(parsed) ? parsed : { input: Array.isArray(parsed) ? parsed : given }, caller);
}
