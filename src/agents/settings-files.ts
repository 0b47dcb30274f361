// Reading an agent's JSON settings, to validate them or to find a switch that turns hooks off.

import { join } from 'node:path';
import { findNodeAtLocation, getNodeValue, parseTree } from 'jsonc-parser';
import { dig, type JsonObject } from '../core/json';
import { say } from '../core/message';
import { lineAt, unique } from '../core/text';
import { type JsonPath, wrongType } from '../edits/json';
import { readText } from '../platform/files';
import type { Machine } from '../platform/machine';
import { ancestorsOf, isInside, resolvePath, withSlashes } from '../platform/paths';
import { PLUGIN_LAYERS } from '../policy/policy';
import { projectRoot } from '../sources/walk';
import type { AgentConfig, Finding } from './agent';
import type { Setting, Switch, SwitchScope } from './off-switches';

/** Each of `names` in each project folder and its parents, up to the root of the repository. */
export function projectFiles({ machine }: AgentConfig, projects: readonly string[], ...names: string[]): string[] {
  const folders = projects.flatMap((project) => {
    const root = projectRoot(project, machine.home);
    return ancestorsOf(resolvePath(project, '.')).filter((folder) => isInside(folder, root));
  });
  return unique(folders).flatMap((folder) => names.map((name) => join(folder, name)));
}

/** Finds the settings that are off in one file. */
export function findOffSettings(path: string, settings: readonly Setting[], scope: SwitchScope): Finding[] {
  const text = readText(path) ?? '';
  const tree = parseTree(text);
  return settings.flatMap(({ at, isOff, layers }): Finding[] => {
    // A workspace file holds its settings under one key.
    const node = tree && findNodeAtLocation(tree, path.endsWith('.code-workspace') ? ['settings', ...at] : [...at]);
    if (!node || !isOff(getNodeValue(node), scope)) return [];
    const line = lineAt(text, node.offset);
    const message = say('"{0}" in {1}, line {2}, switches protection off.', at.join('.'), path, line);
    return [{ layers, message, fix: 'edit', path, line }];
  });
}

/** Finds an agent's off-switches that are set in any of its files. */
export function findOffSwitches(paths: readonly string[], switches: readonly Switch[], scope: SwitchScope): Finding[] {
  return unique(paths).flatMap((path) => {
    const forFile = switches.filter(({ file }) => file.test(withSlashes(path)));
    // A config folder that the user has moved can have any name.
    const settings = (forFile.length > 0 ? forFile : switches).flatMap(({ setting }) => setting ?? []);
    return findOffSettings(path, settings, scope);
  });
}

/** Finds the variables that are set, among those that keep an agent from loading Serein. */
export const findOffVariables = ({ env }: Machine, names: readonly string[]): Finding[] =>
  names
    .filter((name) => /^(1|true)$/i.test(env[name] ?? ''))
    .map((name) => ({
      layers: PLUGIN_LAYERS,
      fix: 'edit',
      message: say('{0} is set, which switches protection off.', name),
    }));

/** Returns a check that throws, with the line, unless the value at a path is absent or passes the test. */
export function settingChecker(
  text: string,
  settings: JsonObject,
): (path: JsonPath, test: (value: unknown) => boolean) => void {
  return (path, test) => {
    const value = dig(settings, ...path);
    if (value !== undefined && !test(value)) throw wrongType(text, path);
  };
}
