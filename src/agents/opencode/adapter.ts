import { INSTRUCTION_TITLE, instructionFor } from '../../core/instruction';
import { asList, asText, dig, isObject, type JsonObject } from '../../core/json';
import type { Dialect } from '../../rules/call';
import type { PluginAdapter } from '../adapter';
import { namesCommand } from '../command-rules';
import { withNotice } from '../common-hooks';
import type { Guard, Origin, TextEvent } from '../event';
import { toolCalls } from '../tool-calls';
import {
  dialectOfShell,
  editTool,
  patchTool,
  readTool,
  searchTool,
  shellTool,
  type ToolTable,
  writeTool,
} from '../tools';
import { type Client, isEndedCommand, maskSavedCommand } from './user-commands';

function toolsFor(dialect: Dialect): ToolTable {
  const edit = editTool({ path: 'filePath', before: 'oldString', after: 'newString', list: 'edits' });
  return {
    bash: shellTool(dialect, 'workdir'),
    // Kilo Code's. Only the action that starts a process has a command.
    background_process: (input, caller) => (input.command ? shellTool(dialect, 'workdir')(input, caller) : []),
    read: readTool('filePath'),
    grep: searchTool({ pattern: 'pattern', path: 'path', glob: 'include' }),
    write: writeTool('filePath', 'content'),
    edit,
    multiedit: edit,
    apply_patch: patchTool('patchText'),
  };
}

/** OpenCode keeps its own references, so only the texts that changed are put into the objects that it passed. */
function assignChanges(target: JsonObject, source: JsonObject): void {
  for (const key of Object.keys(target)) if (!(key in source)) delete target[key];
  for (const [key, value] of Object.entries(source)) {
    if (Object.is(value, target[key])) continue;
    if (typeof value === 'object' && key in target) assignChanges(target[key] as JsonObject, value as JsonObject);
    else target[key] = value;
  }
}

/** The commands that the user's settings deny or ask about. */
function restrictedCommands(config: JsonObject): string[] {
  const rules = dig(config, 'permission', 'bash');
  return Object.entries(isObject(rules) ? rules : {}).flatMap(([command, action]) =>
    action === 'allow' || command === '*' ? [] : command,
  );
}

interface ToolUse {
  readonly tool: string;
  readonly sessionID?: string;
  readonly callID?: string;
  readonly args?: unknown;
}

interface Host {
  readonly directory: string;
  readonly client: Client;
}

function attach({ directory: folder, client }: Host, guard: Guard): object {
  const { machine } = guard;
  let config: JsonObject = {};
  /** The calls that have started, and whose result the guard has not had. */
  const running = new Set<string | undefined>();
  /** The conversations that have made a call since they were last idle. */
  const working = new Set<string | undefined>();
  /** The agent's own calls, and the user's that were seen once. Saving a masked command brings its event again. */
  const maskedCalls = new Set<unknown>();
  const noticesOfFailures = new Map<string, string>();
  /** OpenCode does not wait for an event's handler, so the next prompt has to. */
  let savedCommands: Promise<unknown> = Promise.resolve();

  async function maskInPlace(
    target: object,
    about: Omit<TextEvent & Origin, 'kind' | 'folder' | 'value'>,
  ): Promise<void> {
    const { masked } = await guard.handle({ kind: 'text', folder, value: target, ...about });
    if (masked) assignChanges(target as JsonObject, masked as JsonObject);
  }

  /** A tool that throws has no event of its own. It shows in the next request, which is built afresh each time. */
  async function reportFailures(messages: unknown): Promise<void> {
    for (const part of asList(messages).flatMap((message) => asList(dig(message, 'parts')))) {
      const [id, state] = [asText(dig(part, 'callID')), dig(part, 'state')];
      if (!isObject(state) || state.status !== 'error') continue;
      if (running.delete(id)) {
        const { notice } = await guard.handle({ kind: 'result', folder, id, input: state.input });
        if (notice) noticesOfFailures.set(id, notice);
      }
      const notice = noticesOfFailures.get(id);
      if (notice && !asText(state.error).includes(notice)) state.error = withNotice(asText(state.error), notice);
    }
  }

  void guard.handle({ kind: 'start', folder });
  return {
    async config(loaded: JsonObject) {
      config = loaded;
    },
    async event({ event }: { event: { type: string; properties?: { part?: unknown; sessionID?: string } } }) {
      const part = event.properties?.part;
      if (event.type === 'message.part.updated' && isEndedCommand(part) && !maskedCalls.has(part.callID)) {
        maskedCalls.add(part.callID);
        savedCommands = savedCommands.then(() => maskSavedCommand(part, folder, client, guard)).catch(() => {});
      }
      if (event.type === 'session.idle') working.delete(event.properties?.sessionID);
      if (event.type === 'session.created') await guard.handle({ kind: 'start', folder });
    },
    async 'experimental.chat.system.transform'(_: unknown, { system }: { system: string[] }) {
      await maskInPlace(system, { channel: 'request' });
      if (guard.isOn('instructions') && !system.some((text) => text.includes(INSTRUCTION_TITLE)))
        system.push(instructionFor(machine.platform));
    },
    async 'tool.execute.before'({ tool, sessionID: conversation, callID: id }: ToolUse, { args }: JsonObject) {
      // The tool is named bash, whichever shell runs.
      const dialect = dialectOfShell(machine, asText(config.shell) || machine.env.SHELL);
      const calls = toolCalls(toolsFor(dialect), tool, args, { folder, machine });
      const isRestricted = (words: readonly string[]): boolean => namesCommand(restrictedCommands(config), words);
      const { refusal } = await guard.handle({ kind: 'call', folder, conversation, id, calls, isRestricted });
      if (refusal) throw new Error(refusal);
      running.add(id);
      maskedCalls.add(id);
      working.add(conversation);
    },
    // All three are needed: the first misses MCP errors, and the second the request for a title.
    async 'tool.execute.after'({ sessionID: conversation, callID: id, args: input }: ToolUse, result: JsonObject = {}) {
      running.delete(id);
      const { masked, notice } = await guard.handle({ kind: 'result', folder, conversation, id, input, value: result });
      if (masked) assignChanges(result, masked as JsonObject);
      if (!notice) return;
      if (Array.isArray(result.content)) result.content.push({ type: 'text', text: notice });
      else result.output = withNotice(asText(result.output), notice);
    },
    async 'experimental.chat.messages.transform'(_: unknown, request: JsonObject) {
      await reportFailures(request.messages);
      await maskInPlace(request, { channel: 'request' });
    },
    async 'chat.message'({ sessionID: conversation }: Pick<ToolUse, 'sessionID'>, { parts }: { parts: object }) {
      await savedCommands;
      await maskInPlace(parts, { channel: 'prompt', conversation, startsTurn: !working.has(conversation) });
    },
  };
}

export const opencode: PluginAdapter = { id: 'opencode', offSwitches: [], attach };

/** Kilo Code is a fork of OpenCode, with the same plugins. */
export const kilo: PluginAdapter = {
  id: 'kilo',
  offSwitches: [],
  attach(host: Host, guard) {
    // Having a plugin makes Kilo Code run its built-in npm, which leaves this behind. Every command would inherit it,
    // and tools read it to tell which package manager has started them.
    if (process.env.npm_config_user_agent?.startsWith('npm/undefined ')) delete process.env.npm_config_user_agent;
    return attach(host, guard);
  },
};
