// The drop-in extension folder of Gemini CLI, which Qwen Code has taken over.
import { join } from 'node:path';
import { globToRegExp } from '../../core/glob';
import { instructionFor } from '../../core/instruction';
import { asList, asText, jsonFile } from '../../core/json';
import { escapeRegExp } from '../../core/text';
import { childOf, withSlashes } from '../../platform/paths';
import { HOOK_LAYERS, PLUGIN_LAYERS } from '../../policy/policy';
import type { HookAdapter } from '../adapter';
import type { AgentConfig, Part } from '../agent';
import type { Switch } from '../off-switches';

/** `handler` is registered for each of the adapter's events. The manifest goes last, as it is what turns all on. */
export function extensionParts({ folder, machine }: AgentConfig, { id, hooks }: HookAdapter, handler: object): Part[] {
  const inExtension = (name: string): string => join(folder, 'extensions', 'serein', name);
  const events = Object.fromEntries(Object.keys(hooks).map((event) => [event, [{ hooks: [handler] }]]));
  const manifest = jsonFile({ name: 'serein', version: '1.0.0' });
  return [
    { kind: 'file', path: inExtension('hooks/hooks.json'), layers: HOOK_LAYERS, content: jsonFile({ hooks: events }) },
    {
      kind: 'block',
      path: inExtension(`${id.toUpperCase()}.md`),
      layers: ['instructions'],
      content: instructionFor(machine.platform),
    },
    { kind: 'file', path: inExtension(`${id}-extension.json`), layers: PLUGIN_LAYERS, content: manifest },
  ];
}

export const enablementPath = (folder: string): string => join(folder, 'extensions', 'extension-enablement.json');

/** `extensions disable` writes folder patterns. The last that matches decides, and `!` disables. */
function isDisabledIn(project: string, overrides: unknown): boolean {
  const folder = childOf(withSlashes(project), '').replace(/^(?!\/)/, '/');
  const rules = asList(overrides).map(asText);
  return rules.findLast((rule) => globToRegExp(rule.replace(/^!/, ''), true).test(folder))?.startsWith('!') ?? false;
}

export const disabledExtension = (folderName: string): Switch => ({
  file: new RegExp(`/${escapeRegExp(folderName)}/extensions/extension-enablement\\.json$`, 'i'),
  text: /serein/i,
  setting: {
    at: ['serein', 'overrides'],
    layers: PLUGIN_LAYERS,
    isOff: (rules, { projects, machine }) => [...projects, machine.home].some((folder) => isDisabledIn(folder, rules)),
  },
});
