// The pieces of an agent's table of tools. Each turns a tool's arguments into the calls that the rules judge.

import { unescape as decodePercents } from 'node:querystring';
import { asList, dig, isObject, isTextList, type JsonObject } from '../core/json';
import { shellWord } from '../core/text';
import { textsIn } from '../mask/mask-deep';
import type { Machine } from '../platform/machine';
import { resolvePath } from '../platform/paths';
import { systemDialect } from '../platform/system';
import type { Dialect, FileEdit, ToolCall } from '../rules/call';
import { patchEdits } from './patch';

export interface Caller {
  readonly folder: string;
  readonly machine: Machine;
}

export type Tool = (input: JsonObject, caller: Caller) => ToolCall[];

/** By the name that the agent reports. */
export type ToolTable = Readonly<Record<string, Tool>>;

/** An argument's name, or each name that it goes by. */
type Key = string | readonly string[];

const textsAt = (input: JsonObject, key: Key = []): string[] =>
  [key]
    .flat()
    .flatMap((name) => input[name])
    .filter((value) => typeof value === 'string');

export const textAt = (input: JsonObject, key?: Key): string | undefined => textsAt(input, key)[0];

/** The start of `file:///home/a/.env`, and of the same file in the editor's masked view, `serein-masked:/home/a/.env`. */
const FILE_URL = /^(file:\/\/(localhost)?|serein-masked:(\/\/)?)/i;

const isFileUrl = (text: string): boolean => FILE_URL.test(text);

/** On Windows a file's URL reads file:///c%3A/Users. */
const pathOfUrl = (url: string): string => decodePercents(url.replace(FILE_URL, '')).replace(/^\/(?=[a-z]:)/i, '');

export function pathsAt(input: JsonObject, key?: Key): string[] {
  return textsAt(input, key).flatMap((path) => {
    if (isFileUrl(path)) return pathOfUrl(path);
    // Models copy the @ of a file mention, and some tools drop it.
    return path.startsWith('@') ? [path, path.slice(1)] : path;
  });
}

/** `shell` is a program's path or a terminal profile's name. Without one, the system's own shell runs. */
export function dialectOfShell(machine: Machine, shell: string | undefined): Dialect {
  if (!shell) return systemDialect(machine);
  return /(pwsh|powershell|cmd|command prompt)(\.exe)?$/i.test(shell) ? 'powershell' : 'posix';
}

/** The command of a tool that takes it as one text, as a list of words, or as a program and its `args`. */
export function commandLine({ command, cmd, args }: JsonObject): string | undefined {
  const given = command ?? cmd;
  if (isTextList(given)) return given.length === 1 ? given[0] : given.map(shellWord).join(' ');
  if (typeof given !== 'string') return undefined;
  return [given, ...(isTextList(args) ? args.map(shellWord) : [])].join(' ');
}

/** The commands among a tool's arguments, under any agent's name for them. */
export const commandsAmong = (input: unknown): string[] =>
  textsIn(['command', 'cmd', 'commands'].map((key) => dig(input, key)));

/** It touches no file's content and runs no command. */
export const harmlessTool: Tool = (_, { folder }) => [{ kind: 'other', folder }];

/** It runs its argument `command`. `folderKey` is the argument that names another folder to run in. */
export const shellTool =
  (dialect: Dialect | ((machine: Machine) => Dialect), folderKey?: Key): Tool =>
  (input, { folder, machine }) => {
    const { command } = input;
    if (typeof command !== 'string') throw new Error('The shell call holds no command.');
    const elsewhere = textAt(input, folderKey);
    const start = elsewhere ? resolvePath(folder, elsewhere) : folder;
    return [
      { kind: 'shell', folder: start, command, dialect: typeof dialect === 'string' ? dialect : dialect(machine) },
    ];
  };

export const readTool =
  (path: Key): Tool =>
  (input, { folder }) => {
    const paths = pathsAt(input, path);
    if (paths.length === 0) throw new Error('The read call holds no path.');
    return [{ kind: 'read', folder, paths }];
  };

/** It fetches URLs, of which only those of local files matter. */
export const fetchTool =
  (url: Key): Tool =>
  (input, { folder }) => [{ kind: 'read', folder, paths: textsAt(input, url).filter(isFileUrl).map(pathOfUrl) }];

interface SearchKeys {
  readonly pattern: Key;
  readonly path?: Key;
  readonly glob?: Key;
  /** It passes over what git ignores, unless a path or the glob names it. */
  readonly skipsIgnored?: boolean;
}

export const searchTool =
  (keys: SearchKeys): Tool =>
  (input, { folder }) => {
    const namesOnly =
      input.names_only === true || input.output_mode === 'files_with_matches' || input.output_mode === 'count';
    const search = {
      paths: pathsAt(input, keys.path),
      glob: textAt(input, keys.glob),
      namesOnly,
      skipsIgnored: keys.skipsIgnored,
    };
    const patterns = textsAt(input, keys.pattern);
    return (patterns.length > 0 ? patterns : ['']).map((pattern) => ({ kind: 'search', folder, pattern, ...search }));
  };

/** It replaces a whole file. Without `content`, it deletes it. */
export const writeTool =
  (path: Key, content?: Key): Tool =>
  (input, { folder }) => [
    {
      kind: 'write',
      folder,
      edits: pathsAt(input, path).map((path) => ({ path, content: textAt(input, content) ?? '' })),
    },
  ];

interface EditKeys {
  readonly path: Key;
  readonly before?: Key;
  readonly after: Key;
  /** The argument that lists several edits. Each may name a file of its own. */
  readonly list?: Key;
}

/** It replaces a piece of a file, or adds one. */
export const editTool =
  (keys: EditKeys): Tool =>
  (input, { folder }) => {
    const listed = [keys.list ?? []].flat().flatMap((list) => asList(input[list]).filter(isObject));
    const edits = (listed.length > 0 ? listed : [input]).flatMap((step): FileEdit[] => {
      const change = { replaces: textAt(step, keys.before) ?? '', content: textAt(step, keys.after) ?? '' };
      return pathsAt({ ...input, ...step }, keys.path).map((path) => ({ path, ...change }));
    });
    return [{ kind: 'write', folder, edits }];
  };

export const holdsPatch = (input: JsonObject, key: Key): boolean =>
  /^\s*\*\*\* Begin Patch/.test(textAt(input, key) ?? '');

export const patchTool =
  (patch: Key): Tool =>
  (input, { folder }) => [{ kind: 'write', folder, edits: patchEdits(textAt(input, patch) ?? '') }];
