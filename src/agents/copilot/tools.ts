// What each of Copilot's tools does, in the CLI and in the editor.
import { isObject } from '../../core/json';
import { systemDialect } from '../../platform/system';
import {
  commandLine,
  editTool,
  fetchTool,
  harmlessTool,
  holdsPatch,
  patchTool,
  readTool,
  searchTool,
  shellTool,
  type Tool,
  type ToolTable,
  writeTool,
} from '../tools';
import { terminalDialect } from './terminal';

const PATCH = ['input', 'patch'];
const replace = editTool({ path: 'path', before: 'old_str', after: 'new_str' });

/** GPT models send a patch under the same name. */
const edit: Tool = (input, caller) => (holdsPatch(input, PATCH) ? patchTool(PATCH) : replace)(input, caller);

/** The CLI reports its tools under Claude Code's names, with its own arguments. */
export const CLI_TOOLS: ToolTable = {
  Bash: shellTool(systemDialect),
  Read: readTool(['path', 'file_path']),
  Grep: searchTool({ pattern: 'pattern', path: ['paths', 'path'], glob: 'glob' }),
  Write: writeTool('path', 'file_text'),
  Edit: edit,
};

const inTerminal = shellTool(terminalDialect, 'workspaceFolder');

const runTask: Tool = ({ task, workspaceFolder }, caller) =>
  inTerminal({ workspaceFolder, command: isObject(task) ? commandLine(task) : undefined }, caller);

const replaceString = editTool({ path: 'filePath', before: 'oldString', after: 'newString', list: 'replacements' });

/** The tools of the editor's Local engine. */
export const LOCAL_TOOLS: ToolTable = {
  run_in_terminal: inTerminal,
  send_to_terminal: (input, caller) => (typeof input.command === 'string' ? inTerminal(input, caller) : []),
  create_and_run_task: runTask,
  get_changed_files: (input, caller) =>
    shellTool('posix', 'repositoryPath')({ ...input, command: 'git diff HEAD' }, caller),
  read_file: readTool('filePath'),
  fetch_webpage: fetchTool('urls'),
  grep_search: (input, caller) =>
    searchTool({ pattern: 'query', glob: 'includePattern', skipsIgnored: !input.includeIgnoredFiles })(input, caller),
  create_file: writeTool('filePath', 'content'),
  replace_string_in_file: replaceString,
  multi_replace_string_in_file: replaceString,
  insert_edit_into_file: editTool({ path: 'filePath', after: 'code' }),
  edit_notebook_file: editTool({ path: 'filePath', after: 'newCode' }),
  apply_patch: patchTool('input'),
  semantic_search: harmlessTool,
  get_terminal_output: harmlessTool,
  terminal_last_command: harmlessTool,
  terminal_selection: harmlessTool,
  run_task: harmlessTool,
  get_task_output: harmlessTool,
};
