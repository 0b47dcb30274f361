// Reading an agent's JSON settings, to validate them or to find a switch that turns hooks off.
import { join } from 'node:path';
import { findNodeAtLocation, getNodeValue, parseTree } from 'jsonc-parser';
import { dig, isObject, type JsonObject } from '../core/json';
import { say } from '../core/message';
import { ancestorsOf, isInside, resolvePath } from '../core/paths';
import type { Layer } from '../core/policy';
import { lineAt, unique } from '../core/text';
import { readText } from '../disk/files';
import { projectRoot } from '../disk/walk';
import { type JsonPath, wrongType } from '../edits/json';
import type { Entries, Finding, Part, Site } from './agent';

export const HOOK_LAYERS: readonly Layer[] = ['hook', 'masking'];

/** Each of `names` in each project folder and its parents, up to the root of the repository. */
export function projectFiles({ machine }: Site, projects: readonly string[], ...names: string[]): string[] {
  const folders = projects.flatMap((project) => {
    const root = projectRoot(project, machine.home);
    return ancestorsOf(resolvePath(project, '.')).filter((folder) => isInside(folder, root));
  });
  return unique(folders).flatMap((folder) => names.map((name) => join(folder, name)));
}

export interface Switch {
  readonly at: JsonPath;
  readonly isOff: (value: unknown) => boolean;
  readonly layers: readonly Layer[];
}

export const switchWhen = (at: JsonPath, off: boolean, layers = HOOK_LAYERS): Switch => ({
  at,
  layers,
  isOff: (value) => value === off,
});

export function switchedOff(paths: readonly string[], switches: readonly Switch[]): Finding[] {
  return unique(paths).flatMap((path) => {
    const text = readText(path) ?? '';
    const tree = parseTree(text);
    return switches.flatMap(({ at, isOff, layers }): Finding[] => {
      const node = tree && findNodeAtLocation(tree, [...at]);
      if (!node || !isOff(getNodeValue(node))) return [];
      const line = lineAt(text, node.offset);
      const message = say('"{0}" in {1}, line {2}, switches protection off.', at.join('.'), path, line);
      return [{ layers, message, fix: 'edit', path, line }];
    });
  });
}

/** Returns a check that throws, with the line, unless the value at a path is absent or passes the test. */
export function expecting(
  text: string,
  settings: JsonObject,
): (path: JsonPath, test: (value: unknown) => boolean) => void {
  return (path, test) => {
    const value = dig(settings, ...path);
    if (value !== undefined && !test(value)) throw wrongType(text, path);
  };
}

const isHandler = (handler: unknown): boolean =>
  isObject(handler) &&
  typeof handler.type === 'string' &&
  (handler.type !== 'command' || typeof handler.command === 'string') &&
  ['undefined', 'number'].includes(typeof handler.timeout);

const GROUP_EVENTS: Record<string, readonly Layer[]> = {
  SessionStart: ['masking'],
  UserPromptSubmit: ['masking'],
  PreToolUse: HOOK_LAYERS,
  PostToolUse: ['masking'],
};

/** One `{ hooks: [handler] }` group for each event, in the format that several agents share. */
export const hookGroups = (file: Pick<Part, 'path'> & Pick<Entries, 'kind' | 'validate'>, handler: object): Part[] =>
  Object.entries(GROUP_EVENTS).map(([event, layers]) => {
    const hooks = [event === 'SessionStart' ? handler : { ...handler, onFailure: 'block' }];
    return { ...file, layers, at: ['hooks', event], values: [{ hooks }] };
  });

export function validateHookGroups(text: string, settings: JsonObject): void {
  const expect = expecting(text, settings);
  expect(['hooks'], isObject);
  for (const event of Object.keys(GROUP_EVENTS)) {
    expect(['hooks', event], Array.isArray);
    for (const at of ((dig(settings, 'hooks', event) ?? []) as unknown[]).keys()) {
      expect(
        ['hooks', event, at],
        (group) => isObject(group) && Array.isArray(group.hooks) && group.hooks.every(isHandler),
      );
      expect(['hooks', event, at, 'matcher'], (matcher) => typeof matcher === 'string' || matcher === null);
    }
  }
}

export const jsonFile = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;
