// An MCP server's tools are in no table. What one does is guessed from its name and its arguments, and never fails.

import { isTextList } from '../core/json';
import { shellWord } from '../core/text';
import { systemDialect } from '../platform/system';
import {
  commandLine,
  editTool,
  fetchTool,
  harmlessTool,
  holdsPatch,
  patchTool,
  pathsAt,
  readTool,
  searchTool,
  shellTool,
  type Tool,
  textAt,
  writeTool,
} from './tools';

const splitNames = (list: string): string[] => list.split(' ');

const PATH = splitNames(
  'file_path filePath path paths pathInProject relative_path absolute_path dir_path target_file uri',
);
const BEFORE = splitNames('old_string oldString old_str old_text oldText');
const AFTER = splitNames('content contents file_text new_string newString new_str new_text newText text code');
const PATCH = splitNames('input command patch patchText');
const SOURCE = splitNames('source source_path sourcePath src from old_path oldPath path');
const DESTINATION = splitNames('destination destination_path destinationPath dest target to new_path newPath');
/** With one of these, a path is in a hosted repository, a bucket or another machine. */
const REMOTE = splitNames('owner repo repository project_id projectId repo_slug bucket bucket_name host hostname');

/** The words of `readTextFile`, `read_text_file` or `mcp__files__read-text-file`. */
const wordsOf = (name: string): string[] =>
  name
    .replace(/^mcp__.*__/, '')
    .replace(/PowerShell/, 'powershell')
    .split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/)
    .map((word) => word.toLowerCase());

export const unknownTool =
  (name: string): Tool =>
  (input, caller) => {
    const words = wordsOf(name);
    const isNamed = (choices: string): boolean => splitNames(choices).some((choice) => words.includes(choice));
    if (holdsPatch(input, PATCH)) return patchTool(PATCH)(input, caller);

    const command = commandLine(input);
    if (command !== undefined && isNamed('bash shell powershell terminal command cmd exec execute process')) {
      const dialect = isNamed('powershell') ? 'powershell' : isNamed('bash') ? 'posix' : systemDialect;
      const folder = splitNames('workdir working_directory directory dir_path cwd');
      return shellTool(dialect, folder)({ ...input, command }, caller);
    }
    if (textAt(input, REMOTE) || typeof input.project_id === 'number') return harmlessTool(input, caller);

    // The rules already know what moving and copying a file does.
    const ends = [pathsAt(input, SOURCE)[0], pathsAt(input, DESTINATION)[0]];
    if (isNamed('move rename copy') && isTextList(ends)) {
      const asCommand = `${isNamed('copy') ? 'cp -r' : 'mv'} -- ${ends.map(shellWord).join(' ')}`;
      return shellTool('posix')({ command: asCommand }, caller);
    }
    if (isNamed('grep rg')) {
      const glob = splitNames('glob include include_pattern includePattern');
      return searchTool({ pattern: ['pattern', 'query'], path: PATH, glob })(input, caller);
    }
    if (pathsAt(input, PATH).length === 0) return fetchTool(['url', 'urls'])(input, caller);
    if (isNamed('directory folder')) return harmlessTool(input, caller);
    if (isNamed('edit replace append insert') || (isNamed('write') && input.mode === 'append'))
      return editTool({ path: PATH, before: BEFORE, after: AFTER, list: ['edits', 'replacements'] })(input, caller);
    if (isNamed('write create delete remove')) return writeTool(PATH, AFTER)(input, caller);
    return (isNamed('read view') ? readTool(PATH) : harmlessTool)(input, caller);
  };
