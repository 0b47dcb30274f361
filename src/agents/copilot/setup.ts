import { join } from 'node:path';
import { INSTRUCTION } from '../../core/instruction';
import { jsonFile } from '../../core/json';
import { say } from '../../core/message';
import { unique } from '../../core/text';
import type { Machine } from '../../platform/machine';
import { HOOK_LAYERS } from '../../policy/policy';
import { type Agent, allChannels, type Part, type Site } from '../agent';
import { blockWith } from '../common-hooks';
import { posixHook, powerShellHook } from '../hook-command';
import { askPreToolUse } from '../self-test';
import { projectFiles, switchedOff } from '../settings-files';
import { copilot as adapter, deny } from './adapter';
import { live } from './live';

const EVENTS = Object.keys(adapter.hooks);

const folderOf = ({ env, home }: Machine): string => env.COPILOT_HOME || join(home, '.copilot');

function editorSettings({ home, env, platform }: Machine): string[] {
  const base = { win32: env.APPDATA, darwin: join(home, 'Library/Application Support') }[platform as string];
  return [
    join(base ?? env.XDG_CONFIG_HOME ?? join(home, '.config'), 'Code/User/settings.json'),
    join(home, '.vscode-server/data/Machine/settings.json'),
  ];
}

const settingsFiles = (site: Site, projects: readonly string[]): string[] => [
  ...['settings.json', 'config.json'].map((name) => join(site.folder, name)),
  ...editorSettings(site.machine),
  ...['.claude', '.github/copilot'].flatMap((folder) =>
    projectFiles(site, projects, `${folder}/settings.json`, `${folder}/settings.local.json`),
  ),
  ...projectFiles(site, projects, '.vscode/settings.json'),
];

function parts({ folder, machine }: Site): Part[] {
  const handler = {
    type: 'command',
    bash: posixHook('copilot'),
    powershell: powerShellHook('copilot'),
    timeoutSec: 30,
  };
  const hooks = jsonFile({ version: 1, hooks: Object.fromEntries(EVENTS.map((event) => [event, [handler]])) });
  // The editor's Local engine does not follow COPILOT_HOME.
  return unique([folder, join(machine.home, '.copilot')]).flatMap((base): Part[] => [
    { kind: 'file', layers: HOOK_LAYERS, path: join(base, 'hooks', 'serein.json'), content: hooks },
    {
      kind: 'block',
      layers: ['instructions'],
      path: join(base, 'instructions', 'serein.instructions.md'),
      initial: '---\napplyTo: "**"\n---\n',
      content: INSTRUCTION,
    },
  ]);
}

export const copilot: Agent = {
  id: 'copilot',
  name: 'GitHub Copilot',
  folder: folderOf,
  signs: {
    program: 'copilot',
    extension: 'github.copilot-chat',
    // The bare folder proves nothing, since Serein makes it too.
    paths: (machine) => ['config.json', 'session-state'].map((name) => join(folderOf(machine), name)),
  },
  lacks: { denyRules: say('Copilot has no lasting deny rules, so the hook does this job.') },
  channels: { ...allChannels('masked'), mcpError: 'open', userCommand: 'open' },
  gaps: [
    say('MCP error results and the output of your own !command are not masked.'),
    say("The editor's older Local engine (untested) cannot mask output or attachments, so it gets the stricter rules."),
  ],
  parts,
  // Standard error does not reach the model.
  failure: (message) => ({ ...deny(message), ...blockWith(message) }),
  ask: askPreToolUse('copilot'),
  check: async (site, projects) =>
    switchedOff(settingsFiles(site, projects), adapter.offSwitches, { ...site, projects }),
  watched: settingsFiles,
  live,
  history: {
    places: ({ folder }) =>
      ['session-state', 'history-session-state', 'command-history-state.json'].map((name) => join(folder, name)),
    wasSent: (_path, _lineStart, masked) => !masked,
  },
};
