// One call holds several commands or files, and Cline accepts each list in many shapes.

import { asList, isObject, type JsonObject } from '../../core/json';
import { systemDialect } from '../../platform/system';
import {
  commandLine,
  editTool,
  fetchTool,
  patchTool,
  pathsAt,
  searchTool,
  shellTool,
  type Tool,
  type ToolTable,
  writeTool,
} from '../tools';

/** The items under the first of `keys` that is given, or else the arguments themselves as the one item. */
function itemsOf(input: JsonObject, ...keys: string[]): unknown[] {
  const listed = [...keys, 'input'].map((key) => input[key]).find((value) => value !== undefined);
  return [listed ?? input].flat();
}

const runCommands: Tool = (input, caller) =>
  itemsOf(input, 'commands').flatMap((item) =>
    shellTool(systemDialect)({ command: isObject(item) ? commandLine(item) : item }, caller),
  );

const readFiles: Tool = (input, { folder }) => {
  const paths = itemsOf(input, 'files', 'file_paths', 'paths').flatMap((item) =>
    pathsAt(isObject(item) ? item : { path: item }, ['path', 'file_path', 'filePath']),
  );
  return [{ kind: 'read', folder, paths }];
};

/** With neither a text to replace nor a line to insert at, it makes the file. */
const editor: Tool = (input, caller) => {
  const isEdit = Boolean(input.old_text) || typeof input.insert_line === 'number';
  const edit = editTool({ path: 'path', before: 'old_text', after: 'new_text' });
  return (isEdit ? edit : writeTool('path', 'new_text'))(input, caller);
};

export const TOOLS: ToolTable = {
  run_commands: runCommands,
  read_files: readFiles,
  editor,
  apply_patch: patchTool('input'),
  search_codebase: searchTool({ pattern: ['queries', 'input'], skipsIgnored: true }),
  fetch_web_content: (input, caller) =>
    asList(input.requests)
      .filter(isObject)
      .flatMap((request) => fetchTool('url')(request, caller)),
};
