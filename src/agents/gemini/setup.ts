import { join } from 'node:path';
import { say } from '../../core/message';
import { type Agent, type AgentConfig, allChannels, type Part } from '../agent';
import { nativeHook } from '../hook-command';
import { askCommand } from '../self-test';
import { findOffSwitches, projectFiles } from '../settings-files';
import { gemini as adapter, geminiHome } from './adapter';
import { enablementPath, extensionParts } from './extension';
import { live } from './live';

const settingsFiles = (config: AgentConfig, projects: readonly string[]): string[] => [
  join(config.folder, 'settings.json'),
  enablementPath(config.folder),
  ...projectFiles(config, projects, '.gemini/settings.json'),
];

function parts(config: AgentConfig): Part[] {
  const { machine } = config;
  // The timeout is in milliseconds.
  const handler = { type: 'command', name: 'serein', command: nativeHook(machine, 'gemini'), timeout: 30_000 };
  return extensionParts(config, adapter, handler);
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
  channels: { ...allChannels('masked'), prompt: 'blocked' },
  gaps: [
    say(
      'When Gemini CLI sums up a long conversation, editor selections and the output of your own !command go unmasked.',
    ),
    say(
      'With "summarizeToolOutput" on, or "disableLLMCorrection" off, Gemini CLI sends output and files to a model before any hook sees them.',
    ),
  ],
  parts,
  ask: ({ machine }, command) =>
    askCommand(machine, 'gemini', {
      hook_event_name: 'BeforeTool',
      tool_name: 'run_shell_command',
      tool_input: { command },
    }),
  check: async (config, projects) =>
    findOffSwitches(settingsFiles(config, projects), adapter.offSwitches, { ...config, projects }),
  watched: settingsFiles,
  live,
  history: { places: ({ folder }) => [join(folder, 'tmp')], wasSent: (_path, _lineStart, masked) => !masked },
};
