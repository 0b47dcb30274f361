// Agents and MCP servers name the same few tools in many ways. This reads any of them as a ToolCall.

import { asList, asText, isObject, type JsonObject, parseOrUndefined } from '../core/json';
import { resolvePath } from '../platform/paths';
import type { FileEdit, ToolCall } from '../rules/call';
import { patchEdits } from '../rules/patch';

const SHELL = /^(bash|shell|powershell|run_shell_command|run_in_terminal|exec_command)$/;
const PATH_KEYS = [
  'file_path',
  'filePath',
  'path',
  'paths',
  'notebook_path',
  'absolute_path',
  'dir_path',
  'target_file',
  'uri',
];
const OLD_KEYS = ['old_string', 'oldString', 'old_str', 'oldText'];
const NEW_KEYS = [
  'content',
  'contents',
  'file_text',
  'new_string',
  'newString',
  'new_str',
  'newText',
  'new_source',
  'code',
];

const firstText = (input: JsonObject, keys: string[]): string | undefined =>
  keys.map((key) => input[key]).find((value) => typeof value === 'string');

function pathsIn(input: JsonObject): string[] {
  const paths = PATH_KEYS.flatMap((key) => input[key]).filter((path) => typeof path === 'string');
  // Models copy the @ of a file mention, and some tools drop it.
  return paths.flatMap((path) => [
    path.startsWith('file://') ? decodeURIComponent(path.slice(7)) : path,
    ...(path[0] === '@' ? [path.slice(1)] : []),
  ]);
}

function editsIn(input: JsonObject, whole: boolean): FileEdit[] {
  const steps = asList(input.edits ?? input.replacements).filter(isObject);
  return (steps.length > 0 ? steps : [input]).flatMap((step) => {
    const replaces = firstText(step, OLD_KEYS) ?? (whole ? undefined : '');
    const content = firstText(step, NEW_KEYS) ?? '';
    return pathsIn({ ...input, ...step }).map((path) => ({ path, content, replaces }));
  });
}

export function toolCall(tool: unknown, given: unknown, folder: string): ToolCall {
  if (typeof tool !== 'string') throw new Error('The payload names no tool.');
  const name = tool
    .replace(/^mcp__.*__/, '')
    .replace(/([a-z])(?=[A-Z](?!hell))/g, '$1_')
    .toLowerCase();
  const has = (words: string): boolean => new RegExp(`(^|[^a-z])(${words})($|[^a-z])`).test(name);
  const parsed = typeof given === 'string' ? parseOrUndefined(given) : given;
  const input = isObject(parsed) ? parsed : { input: given };

  const patch = [input.input, input.command, input.patch, input.patchText]
    .map(asText)
    .find((text) => /^\s*\*\*\* Begin Patch/.test(text));
  if (patch) return { kind: 'write', folder, edits: patchEdits(patch) };

  const command = firstText(input, ['command', 'cmd']);
  if (command !== undefined && has('bash|shell|powershell|terminal|command|monitor|process')) {
    const elsewhere = firstText(input, ['workdir', 'working_directory', 'dir_path', 'cwd']);
    const start = elsewhere ? resolvePath(folder, elsewhere) : folder;
    const inPowerShell = name === 'powershell' || (process.platform === 'win32' && name !== 'bash');
    return { kind: 'shell', folder: start, command, dialect: inPowerShell ? 'powershell' : 'posix' };
  }
  if (SHELL.test(name)) throw new Error('The shell call holds no command.');

  const paths = pathsIn(input);
  if (has('grep|rg') || name === 'search_file_content') {
    const namesOnly = /^(files_with_matches|count)$/.test(asText(input.output_mode));
    const glob = firstText(input, ['glob', 'include', 'include_pattern', 'includePattern']);
    return { kind: 'search', folder, paths, glob, namesOnly, pattern: firstText(input, ['pattern', 'query']) ?? '' };
  }
  if (has('write|create|delete|edit|replace') && !has('directory')) {
    const whole = has('write|create|delete') || input.file_text !== undefined;
    return { kind: 'write', folder, edits: editsIn(input, whole) };
  }
  if (/^(read|view)$/.test(name) && paths.length === 0) throw new Error('The read call holds no path.');
  return has('read|view') ? { kind: 'read', folder, paths } : { kind: 'other', folder };
}
