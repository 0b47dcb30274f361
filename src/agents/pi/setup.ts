import { join } from 'node:path';
import { say } from '../../core/message';
import { expandHome } from '../../platform/paths';
import { PLUGIN_LAYERS } from '../../policy/policy';
import { type Agent, type AgentConfig, allChannels } from '../agent';
import { PLUGIN_LOADER } from '../plugin-loader';
import { askPlugin } from '../self-test';
import { findOffSwitches, projectFiles } from '../settings-files';
import { pi as adapter, extensionPath } from './adapter';
import { live } from './live';

const EXTENSION = `${PLUGIN_LOADER}
export default function (pi) {
  if (!installed()) return void pi.on('session_start', (_, { ui, hasUI }) => (hasUI ? ui.notify(absent, 'warning') : console.error(absent)));
  try {
    attach('pi', pi);
  } catch {
    pi.on('tool_call', () => ({ block: true, reason: broken }));
  }
}
`;

const settingsFiles = (config: AgentConfig, projects: readonly string[]): string[] => [
  join(config.folder, 'settings.json'),
  ...projectFiles(config, projects, '.pi/settings.json'),
];

export const pi: Agent = {
  id: 'pi',
  name: 'Pi',
  folder: ({ env, home }) => expandHome(env.PI_CODING_AGENT_DIR || join(home, '.pi', 'agent'), home),
  signs: { program: 'pi' },
  lacks: { denyRules: say('Pi has no deny rules, so the hook does this job.') },
  channels: allChannels('masked'),
  gaps: [],
  parts: (config) => [{ kind: 'file', layers: PLUGIN_LAYERS, path: extensionPath(config), content: EXTENSION }],
  ask: (config, command) =>
    askPlugin(
      config.machine,
      extensionPath(config),
      `const handlers = {};
      plugin.default({ on: (name, handler) => { handlers[name] = handler; } });
      return handlers.tool_call({ toolName: 'bash', input: { command: ${JSON.stringify(command)} } }, { cwd: process.cwd() });`,
    ),
  check: async (config, projects) =>
    findOffSwitches(settingsFiles(config, projects), adapter.offSwitches, { ...config, projects }),
  watched: settingsFiles,
  live,
  history: {
    places: ({ folder }) => [join(folder, 'sessions')],
    // The user's own !command is kept raw and masked in the request; !!command is never sent.
    wasSent: (_, lineStart, masked) => !masked && !lineStart.includes('"excludeFromContext":true'),
  },
};
