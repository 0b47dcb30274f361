// Reading an agent's JSON settings, to validate them or to find a switch that turns hooks off.
import { join } from 'node:path';
import { findNodeAtLocation, getNodeValue, parseTree } from 'jsonc-parser';
import { dig, type JsonObject } from '../core/json';
import { say } from '../core/message';
import { lineAt, unique } from '../core/text';
import { type JsonPath, wrongType } from '../edits/json';
import { readText } from '../platform/files';
import { ancestorsOf, isInside, resolvePath } from '../platform/paths';
import { HOOK_LAYERS, type Layer } from '../policy/policy';
import { projectRoot } from '../sources/walk';
import type { Finding, Site } from './agent';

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
