// What Serein installs for GitHub Copilot, in its CLI and in the editor, and where Copilot keeps its chats.
import { join } from 'node:path';
import { instructionFor } from '../../core/instruction';
import { jsonFile } from '../../core/json';
import { say } from '../../core/message';
import { unique } from '../../core/text';
import type { Machine } from '../../platform/machine';
import { HOOK_LAYERS } from '../../policy/policy';
import { type Agent, type AgentConfig, allChannels, type Part } from '../agent';
import { blockWith } from '../common-hooks';
import { editorDataFolders, editorSettingsFiles, foldersIn, workspaceFiles } from '../editor-settings';
import { posixHook, powerShellHook } from '../hook-command';
import { askPreToolUse } from '../self-test';
import { findOffSwitches, projectFiles } from '../settings-files';
import { copilot as adapter, deny } from './adapter';
import { live } from './live';

const EVENTS = Object.keys(adapter.hooks);

const folderOf = ({ env, home }: Machine): string => env.COPILOT_HOME || join(home, '.copilot');

const settingsFiles = (config: AgentConfig, projects: readonly string[]): string[] => [
  ...['settings.json', 'config.json'].map((name) => join(config.folder, name)),
  ...editorSettingsFiles(config.machine),
  ...workspaceFiles(projects),
  '/etc/vscode/policy.json',
  ...['.claude', '.github/copilot'].flatMap((folder) =>
    projectFiles(config, projects, `${folder}/settings.json`, `${folder}/settings.local.json`),
  ),
  ...projectFiles(config, projects, '.vscode/settings.json'),
];

/** The editor keeps a chat with its workspace, or in one place when no folder was open. */
const editorChats = (machine: Machine): string[] =>
  editorDataFolders(machine).flatMap((data) => [
    ...foldersIn(join(data, 'User', 'workspaceStorage')).flatMap((workspace) =>
      ['GitHub.copilot-chat/transcripts', 'GitHub.copilot-chat/chat-session-resources', 'chatSessions'].map((name) =>
        join(workspace, name),
      ),
    ),
    join(data, 'User', 'globalStorage', 'emptyWindowChatSessions'),
  ]);

function parts({ folder, machine }: AgentConfig): Part[] {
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
      content: instructionFor(machine.platform),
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
  channels: { ...allChannels('masked'), mcpError: 'open', prompt: 'blocked', userCommand: 'open' },
  inEditor: {
    lacks: {},
    channels: {
      ...allChannels('masked'),
      mcpError: 'open',
      prompt: 'blocked',
      attachment: 'open',
      userCommand: 'open',
    },
  },
  gaps: [
    say('MCP error results and the output of your own !command are not masked.'),
    say('In the CLI, a message that you send while the agent works passes no hook. Queue it with Ctrl+Q instead.'),
    say('On Windows, the last output of a command that ends in the background is not masked.'),
    say("In VS Code, a chat's first message goes to the model that writes its title, before any hook can block it."),
    say("In VS Code's Local engine, no hook sees completions, inline chat, or the results of tests and MCP tools."),
    say(
      "In VS Code's Ask mode, an attached file is sent as it is. In Agent mode it is checked, while the setting that Serein's extension adds for that stays on.",
    ),
  ],
  parts,
  // Standard error does not reach the model.
  failure: (message) => ({ ...deny(message), ...blockWith(message) }),
  ask: askPreToolUse('copilot'),
  check: async (config, projects) =>
    findOffSwitches(settingsFiles(config, projects), adapter.offSwitches, { ...config, projects }),
  watched: settingsFiles,
  live,
  history: {
    places: ({ folder, machine }) => [
      ...['session-state', 'history-session-state', 'command-history-state.json'].map((name) => join(folder, name)),
      ...editorChats(machine),
    ],
    // The CLI keeps the raw text of what was masked. The editor's Local engine keeps what it sent.
    wasSent: (path, _lineStart, masked) => !masked || /[\\/](workspace|global)Storage[\\/]/.test(path),
  },
};
