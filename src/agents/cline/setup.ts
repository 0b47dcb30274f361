import { join } from 'node:path';
import { instructionFor } from '../../core/instruction';
import { say } from '../../core/message';
import { isFolder, readText } from '../../platform/files';
import { findProgram } from '../../platform/find-program';
import type { Machine } from '../../platform/machine';
import { isWindows } from '../../platform/system';
import { HOOK_LAYERS } from '../../policy/policy';
import { holdsHookCommand, LAUNCHER } from '../../state/record';
import { type Agent, type AgentConfig, allChannels, type Finding, type Part } from '../agent';
import { editorDataFolders } from '../editor-settings';
import { posixHook, powerShellHook } from '../hook-command';
import { PLUGIN_LOADER } from '../plugin-loader';
import { askCommand, askPlugin } from '../self-test';
import { findOffSwitches } from '../settings-files';
import { cline as adapter, cancelWith, EXTENSION_EVENTS } from './adapter';
import { live } from './live';

// Cline takes the list of hooks before it calls setup, which is where the project's folder is first known.
const PLUGIN = `${PLUGIN_LOADER}
let hooks = {};
const forward = (name) => (context) => hooks[name]?.(context);

export default {
  name: 'serein',
  manifest: { capabilities: ['hooks', 'rules'] },
  setup(api, context) {
    if (!installed()) return void console.error(absent);
    try {
      hooks = attach('cline', { api, context });
    } catch {
      hooks = { beforeTool: () => ({ skip: true, reason: broken }) };
    }
  },
  hooks: { beforeTool: forward('beforeTool'), afterTool: forward('afterTool'), beforeModel: forward('beforeModel') },
};
`;

const EXTENSION = 'saoudrizwan.claude-dev';

const MARK = `# Managed by Serein. To remove it, run: ~${LAUNCHER} unprotect`;

const folderOf = ({ env, home }: Machine): string => env.CLINE_DIR || join(home, '.cline');
const dataFolder = ({ machine, folder }: AgentConfig): string => machine.env.CLINE_DATA_DIR || join(folder, 'data');
const pluginPath = ({ folder }: AgentConfig): string => join(folder, 'plugins', 'serein.js');

/** The extension looks in the system's Documents folder. Where that is in doubt, this gives both, the likelier first. */
function documentsFolders(machine: Machine): [string, ...string[]] {
  const { home, env, platform } = machine;
  const usual = join(home, 'Documents');
  const inOneDrive = platform === 'win32' && env.OneDrive && join(env.OneDrive, 'Documents');
  if (inOneDrive && isFolder(inOneDrive)) return [inOneDrive, usual];
  if (platform !== 'linux' || !findProgram(machine, 'xdg-user-dir')) return [usual];
  const userFolders = readText(join(env.XDG_CONFIG_HOME || join(home, '.config'), 'user-dirs.dirs')) ?? '';
  const chosen = /^XDG_DOCUMENTS_DIR="(.*)"/m.exec(userFolders)?.[1]?.replace('$HOME', () => home);
  // With none chosen, xdg-user-dir answers the home itself.
  return chosen ? [chosen] : [home, usual];
}

function hookFiles({ machine }: AgentConfig): string[] {
  const names = EXTENSION_EVENTS.map((event) => (isWindows(machine) ? `${event}.ps1` : event));
  return documentsFolders(machine).flatMap((documents) => names.map((name) => join(documents, 'Cline', 'Hooks', name)));
}

const hookCommand = (machine: Machine): string => (isWindows(machine) ? powerShellHook : posixHook)('cline');

/** There is one file for each event, so the user's own may be in the way. */
const isUsersOwn = (path: string): boolean => !(readText(path) ?? MARK).includes(MARK);

function parts(config: AgentConfig): Part[] {
  const { machine, folder } = config;
  const script = `${isWindows(machine) ? '' : '#!/bin/sh\n'}${MARK}\n${hookCommand(machine)}\n`;
  // The CLI reads both folders, and sends one of two rules that share a name.
  const ruleFolders = [join(folder, 'rules'), join(documentsFolders(machine)[0], 'Cline', 'Rules')];
  return [
    { kind: 'file', layers: HOOK_LAYERS, path: pluginPath(config), content: PLUGIN },
    ...ruleFolders.map(
      (rules): Part => ({
        kind: 'block',
        layers: ['instructions'],
        path: join(rules, 'serein.md'),
        content: instructionFor(machine.platform),
      }),
    ),
    ...hookFiles(config)
      .filter((path) => !isUsersOwn(path))
      .map((path): Part => ({ kind: 'file', layers: HOOK_LAYERS, path, content: script })),
  ];
}

const hooksInTheWay = (config: AgentConfig): Finding[] =>
  hookFiles(config)
    .filter((path) => isUsersOwn(path) && !holdsHookCommand(readText(path)))
    .map((path) => ({
      layers: ['hook'],
      fix: 'edit',
      path,
      message: say(
        "Cline's extension runs one hook for each event, and {0} is your own. Move it and protect again, or have it pass its input to: {1}",
        path,
        `~${LAUNCHER} hook cline`,
      ),
    }));

const settingsFiles = (config: AgentConfig): string[] =>
  ['settings/global-settings.json', 'globalState.json'].map((name) => join(dataFolder(config), name));

const ask: Agent['ask'] = async (config, command) => {
  const input = JSON.stringify({ commands: [command] });
  const answers = await Promise.all([
    askPlugin(
      config.machine,
      pluginPath(config),
      `plugin.default.setup({ registerRule() {} }, { workspaceInfo: { rootPath: process.cwd() } });
      return plugin.default.hooks.beforeTool({ toolCall: { toolName: 'run_commands' }, input: ${input} });`,
    ),
    askCommand(config.machine, 'cline', {
      hookName: 'PreToolUse',
      preToolUse: { toolName: 'run_commands', parameters: { commands: JSON.stringify([command]) } },
    }),
  ]);
  return answers[0] === answers[1] ? answers[0] : 'failed';
};

export const cline: Agent = {
  id: 'cline',
  name: 'Cline',
  folder: folderOf,
  signs: { program: 'cline', extension: EXTENSION },
  lacks: { denyRules: say('Serein installs no deny rules in {0}, so the hook does this job.', 'Cline') },
  channels: allChannels('masked'),
  inEditor: {
    lacks: { masking: say("Only Cline's CLI can mask. Its editor extension cannot, so it gets the stricter rules.") },
    channels: { ...allChannels('open'), prompt: 'blocked' },
  },
  gaps: [
    say(
      'The editor extension (untested) masks nothing: a refusal ends its task, and project scripts are masked only under "serein run".',
    ),
    say('A secret in one of your rule files is not masked.'),
    say('When Cline sums up a long conversation, a secret that you pasted into a prompt or attached goes unmasked.'),
  ],
  parts,
  failure: cancelWith,
  ask,
  check: async (config, projects) => [
    ...findOffSwitches(settingsFiles(config), adapter.offSwitches, { ...config, projects }),
    ...hooksInTheWay(config),
  ],
  watched: (config) => [...settingsFiles(config), ...hookFiles(config)],
  live,
  history: {
    places: (config) => [
      ...['sessions', 'tasks', 'db', 'logs'].map((name) => join(dataFolder(config), name)),
      ...editorDataFolders(config.machine).map((data) => join(data, 'User', 'globalStorage', EXTENSION, 'tasks')),
    ],
    // The extension, which cannot mask, saves its tasks beside the CLI's.
    wasSent: (path, _lineStart, masked) => !masked || !/[\\/]logs[\\/]/.test(path),
  },
};
