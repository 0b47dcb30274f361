// Built from Cursor's documentation and its SDK, and never run against it.

import { join } from 'node:path';
import { instructionFor } from '../../core/instruction';
import { asList, asText, dig, type JsonObject, parseOrUndefined } from '../../core/json';
import { unique } from '../../core/text';
import { readJson, readText } from '../../platform/files';
import type { Machine } from '../../platform/machine';
import { childOf, isInside, resolvePath, withSlashes } from '../../platform/paths';
import { systemDialect } from '../../platform/system';
import type { Hook, HookAdapter, HookRun } from '../adapter';
import { commandsIn, namesCommand, pathsInAncestors } from '../command-rules';
import { callEvent, promptEvent, resultEvent } from '../common-hooks';
import type { GuardEvent, Outcome } from '../event';
import { fetchTool, readTool, searchTool, shellTool, type ToolTable, writeTool } from '../tools';

const PATH = ['file_path', 'path'];

const TOOLS: ToolTable = {
  Shell: shellTool(systemDialect, ['cwd', 'working_directory']),
  Read: readTool(PATH),
  Grep: searchTool({ pattern: 'pattern', path: PATH, glob: 'glob', skipsIgnored: true }),
  // An edit arrives as the whole new file.
  Write: writeTool(PATH, ['content', 'contents']),
  Delete: writeTool(PATH),
  Fetch: fetchTool('url'),
  FetchMcpResource: (input, caller) => [
    ...fetchTool('uri')(input, caller),
    ...writeTool('download_path')(input, caller),
  ],
};

export const deny = (reason: string): object => ({ permission: 'deny', user_message: reason, agent_message: reason });

/** Cursor expects JSON from a fail-closed hook. `{}` decides nothing, so Cursor's own approvals still apply. */
const permission = ({ refusal }: Outcome): object => (refusal ? deny(refusal) : {});

function deniedCommands({ home }: Machine, folder: string): string[] {
  const settings = [join(home, '.cursor', 'cli-config.json'), ...pathsInAncestors(folder, '.cursor/cli.json')].map(
    readJson,
  );
  return commandsIn(
    settings.flatMap((one) => asList(dig(one, 'permissions', 'deny'))),
    /^Shell$/,
  );
}

/** On Windows a root is written /c:/Users. */
const rootsOf = (payload: JsonObject): string[] =>
  asList(payload.workspace_roots).map((root) => asText(root).replace(/^\/(?=[a-z]:)/i, ''));

/** The folder that the payload names, or else the root that holds its file, or else the first root. */
function folderOf(payload: JsonObject): string | undefined {
  const roots = rootsOf(payload);
  const path = withSlashes(asText(payload.file_path ?? dig(payload, 'tool_input', 'file_path')));
  const root = roots.find((one) => isInside(path, one)) ?? roots[0];
  return root && resolvePath(root, asText(payload.cwd) || '.');
}

/** A text may hold a secret of any root. A path among an event's arguments leads the guard to the files beside it. */
const pathsToRoots = (payload: JsonObject): string[] => rootsOf(payload).map((root) => childOf(root, '.env'));

function decodeCall(run: HookRun): GuardEvent[] {
  const { payload, guard } = run;
  const searchesAllRoots = payload.tool_name === 'Grep' && !dig(payload, 'tool_input', 'file_path');
  const folders = unique([run.folder, ...(searchesAllRoots ? rootsOf(payload) : [])]);
  const isRestricted = (words: readonly string[]): boolean =>
    namesCommand(deniedCommands(guard.machine, run.folder), words);
  return folders.map((folder) => ({ ...callEvent({ ...run, folder }, TOOLS), canMask: false, isRestricted }));
}

const beforeRead: Hook = {
  decode({ payload, folder }) {
    const path = asText(payload.file_path);
    const input = [path, ...pathsToRoots(payload)];
    return [
      { kind: 'call', folder, calls: [{ kind: 'read', folder, paths: [path] }] },
      { kind: 'text', folder, channel: 'tool output', value: asText(payload.content), input, canReplace: false },
    ];
  },
  encode: permission,
};

const attachedFiles = (payload: JsonObject): string[] =>
  asList(payload.attachments).flatMap((attachment) => asText(dig(attachment, 'file_path')) || []);

/** An @file arrives as a path beside the prompt, and its content goes out with it. */
const beforePrompt: Hook = {
  decode(run) {
    const { payload, folder } = run;
    const paths = attachedFiles(payload).map((path) => resolvePath(folder, path));
    const value = [asText(payload.prompt), ...paths.map((path) => readText(path) ?? '')];
    const prompt = { ...promptEvent(run), value, input: [...paths, ...pathsToRoots(payload)] };
    return paths.length > 0 ? [prompt, { kind: 'call', folder, calls: [{ kind: 'read', folder, paths }] }] : [prompt];
  },
  encode({ refusal }, { payload }) {
    if (!refusal) return { continue: true };
    const advice = attachedFiles(payload).length > 0 ? ' If the secret is in an attached file, remove that file.' : '';
    return { continue: false, user_message: refusal + advice };
  },
};

export const cursor: HookAdapter = {
  id: 'cursor',
  // Cursor documents no setting that turns user hooks off.
  offSwitches: [],
  // Cursor runs Claude Code's hooks too, with its own payload, and may spell the event either way.
  recognises: (payload) => 'cursor_version' in payload,
  eventOf: (payload) => asText(payload.hook_event_name).replace(/^./, (first) => first.toLowerCase()),
  folderOf,
  hooks: {
    sessionStart: {
      decode: ({ payload, folder }) =>
        unique([folder, ...rootsOf(payload)]).map((root) => ({ kind: 'start', folder: root })),
      encode: (_, { guard }) =>
        guard.isOn('instructions') ? { additional_context: instructionFor(guard.machine.platform) } : {},
    },
    beforeSubmitPrompt: beforePrompt,
    userPromptSubmit: beforePrompt,
    preToolUse: { decode: decodeCall, encode: permission },
    beforeReadFile: beforeRead,
    beforeTabFileRead: beforeRead,
    postToolUse: {
      decode(run) {
        // Only the output of an MCP tool can be replaced. It arrives as JSON text.
        const { tool_name, tool_output } = run.payload;
        if (!/^mcp/i.test(asText(tool_name))) return [resultEvent(run)];
        const result = resultEvent(run, parseOrUndefined(asText(tool_output)) ?? tool_output);
        return [{ ...result, input: [result.input, ...pathsToRoots(run.payload)] }];
      },
      encode: ({ masked, notice }) => ({ updated_mcp_tool_output: masked, additional_context: notice }),
    },
    postToolUseFailure: {
      decode: (run) => [resultEvent(run)],
      encode: ({ notice }) => ({ additional_context: notice }),
    },
  },
};
