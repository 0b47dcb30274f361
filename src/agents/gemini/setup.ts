import { join } from 'node:path';
import { INSTRUCTION } from '../../core/instruction';
import { jsonFile } from '../../core/json';
import { say } from '../../core/message';
import { HOOK_LAYERS, type Layer, PLUGIN_LAYERS } from '../../policy/policy';
import { type Agent, allChannels, type Part, type Site } from '../agent';
import { nativeHook } from '../hook-command';
import { askCommand } from '../self-test';
import { projectFiles, switchedOff } from '../settings-files';
import { gemini as adapter, geminiHome } from './adapter';
import { live } from './live';

const EVENTS = Object.keys(adapter.hooks);

const settingsFiles = (site: Site, projects: readonly string[]): string[] => [
  join(site.folder, 'settings.json'),
  join(site.folder, 'extensions', 'extension-enablement.json'),
  ...projectFiles(site, projects, '.gemini/settings.json'),
];

function parts({ folder, machine }: Site): Part[] {
  // The timeout is in milliseconds.
  const hooks = [{ type: 'command', name: 'serein', command: nativeHook(machine, 'gemini'), timeout: 30_000 }];
  const inExtension = (name: string): string => join(folder, 'extensions', 'serein', name);
  const file = (name: string, layers: readonly Layer[], content: string): Part => ({
    kind: 'file',
    path: inExtension(name),
    layers,
    content,
  });
  return [
    file(
      'hooks/hooks.json',
      HOOK_LAYERS,
      jsonFile({ hooks: Object.fromEntries(EVENTS.map((event) => [event, [{ hooks }]])) }),
    ),
    { kind: 'block', path: inExtension('GEMINI.md'), layers: ['instructions'], content: INSTRUCTION },
    file('gemini-extension.json', PLUGIN_LAYERS, jsonFile({ name: 'serein', version: '1.0.0' })),
  ];
}

export const gemini: Agent = {
  id: 'gemini',
  name: 'Gemini CLI',
  folder: geminiHome,
  // Antigravity uses the folder too, so only files that the CLI writes count.
  signs: {
    program: 'gemini',
    paths: (machine) => ['projects.json', 'tmp'].map((name) => join(geminiHome(machine), name)),
  },
  lacks: {
    denyRules: say(
      "Gemini CLI's policies see only the text of a call and would refuse ordinary commands, so the hook does this job.",
    ),
  },
  channels: { ...allChannels('masked'), prompt: 'blocked', attachment: 'blocked', userCommand: 'open' },
  gaps: [say('The output of your own !command is not masked.')],
  parts,
  ask: ({ machine }, command) =>
    askCommand(machine, 'gemini', {
      hook_event_name: 'BeforeTool',
      tool_name: 'run_shell_command',
      tool_input: { command },
    }),
  check: async (site, projects) =>
    switchedOff(settingsFiles(site, projects), adapter.offSwitches, { ...site, projects }),
  watched: settingsFiles,
  live,
  history: { places: ({ folder }) => [join(folder, 'tmp')], wasSent: (_path, _lineStart, masked) => !masked },
};
