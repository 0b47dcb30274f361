import { join } from 'node:path';
import { say } from '../../core/message';
import { isWindows } from '../../platform/system';
import { type Agent, type AgentConfig, allChannels, type Part } from '../agent';
import { blockWith, denyToolUse } from '../common-hooks';
import { enablementPath, extensionParts } from '../gemini/extension';
import { nativeHook } from '../hook-command';
import { askCommand } from '../self-test';
import { findOffSwitches, findOffVariables, projectFiles } from '../settings-files';
import { qwen as adapter, qwenHome, replaceResult } from './adapter';
import { live } from './live';

const settingsFiles = (config: AgentConfig, projects: readonly string[]): string[] => [
  join(config.folder, 'settings.json'),
  enablementPath(config.folder),
  ...projectFiles(config, projects, '.qwen/settings.json'),
];

function parts(config: AgentConfig): Part[] {
  const { machine } = config;
  const shell = isWindows(machine) && { shell: 'powershell' };
  const handler = { type: 'command', name: 'serein', command: nativeHook(machine, 'qwen'), ...shell, timeout: 30 };
  return extensionParts(config, adapter, handler);
}

export const qwen: Agent = {
  id: 'qwen',
  name: 'Qwen Code',
  folder: qwenHome,
  signs: { program: 'qwen', extension: 'qwenlm.qwen-code-vscode-ide-companion' },
  lacks: { denyRules: say('Serein installs no deny rules in {0}, so the hook does this job.', 'Qwen Code') },
  channels: { ...allChannels('masked'), prompt: 'blocked', attachment: 'open', userCommand: 'open' },
  gaps: [
    say('Editor selections and the output of your own !command are not masked.'),
    say(
      "Not masked: a page that web_fetch gets, recent commit subjects, what your own hooks add, and some of a subagent's MCP errors.",
    ),
    say('What you type after /btw, /goal or /compress passes no hook, and is not masked.'),
    say('When a call fails with a secret in its output, and is not the last of several, the chat is blocked.'),
    say('Run with -p, Qwen Code ends without a word when Serein blocks it. "serein log" says why.'),
  ],
  parts,
  // Status 2 would let a result through.
  failure: (message) => ({ ...replaceResult(message), ...blockWith(message), ...denyToolUse(message) }),
  ask: ({ machine }, command) =>
    askCommand(machine, 'qwen', {
      hook_event_name: 'PreToolUse',
      tool_name: 'run_shell_command',
      tool_input: { command },
    }),
  check: async (config, projects) => [
    ...findOffSwitches(settingsFiles(config, projects), adapter.offSwitches, { ...config, projects }),
    ...findOffVariables(config.machine, ['QWEN_CODE_SAFE_MODE', 'QWEN_CODE_SIMPLE']),
  ],
  watched: settingsFiles,
  live,
  history: {
    places: ({ folder }) => ['projects', 'tmp'].map((name) => join(folder, name)),
    wasSent: (_path, _lineStart, masked) => !masked,
  },
};
