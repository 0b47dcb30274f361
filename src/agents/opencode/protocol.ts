// Runs inside OpenCode's process, so it must not exit, print or read standard input.
import { INSTRUCTION, INSTRUCTION_TITLE } from '../../core/instruction';
import { dig, isObject, type JsonObject } from '../../core/json';
import { namesCommand } from '../command-rules';
import type { Channel, Guard, Protocol } from '../protocol';
import { toolCall } from '../tool-call';

/** OpenCode keeps its own references, so only the texts that changed are put into the objects that it passed. */
function assignChanges(target: JsonObject, source: JsonObject): void {
  for (const key of Object.keys(target)) if (!(key in source)) delete target[key];
  for (const [key, value] of Object.entries(source)) {
    if (Object.is(value, target[key])) continue;
    if (typeof value === 'object' && key in target) assignChanges(target[key] as JsonObject, value as JsonObject);
    else target[key] = value;
  }
}

function attach({ directory: folder }: { directory: string }, guard: Guard): object {
  const scrub = (target: object, name: Channel['name'], input?: unknown): void =>
    assignChanges(target as JsonObject, guard.mask(target, { folder, name, input }).value as JsonObject);

  let restricted: string[] = [];
  guard.begin(folder);
  return {
    config: async (config: JsonObject) => {
      const rules = dig(config, 'permission', 'bash');
      restricted = Object.entries(isObject(rules) ? rules : {}).flatMap(([command, action]) =>
        action === 'allow' || command === '*' ? [] : command,
      );
    },
    event: async ({ event }: { event: { type: string } }) =>
      event.type === 'session.created' ? guard.begin(folder) : undefined,
    'experimental.chat.system.transform': async (_: unknown, { system }: { system: string[] }) => {
      scrub(system, 'request');
      if (guard.isOn('instructions') && !system.some((text) => text.includes(INSTRUCTION_TITLE)))
        system.push(INSTRUCTION);
    },
    'tool.execute.before': async ({ tool }: JsonObject, { args }: JsonObject) => {
      const reason = guard.refusal(toolCall(tool, args, folder), {
        isRestricted: (words) => namesCommand(restricted, words),
      });
      if (reason) throw new Error(reason);
    },
    // All three are needed: the first misses MCP errors, and the second the request for a title.
    'tool.execute.after': async ({ args }: JsonObject, output?: object) => scrub(output ?? {}, 'tool output', args),
    'experimental.chat.messages.transform': async (_: unknown, output: object) => scrub(output, 'request'),
    'chat.message': async (_: unknown, { parts }: { parts: object }) => scrub(parts, 'prompt'),
  };
}

export const opencode: Protocol = { id: 'opencode', offSwitches: [], attach };
