// OpenCode, and its fork Kilo Code, which differs in its names alone.
import { join } from 'node:path';
import { say } from '../../core/message';
import type { Machine } from '../../platform/machine';
import { PLUGIN_LAYERS } from '../../policy/policy';
import { type Agent, type AgentConfig, allChannels } from '../agent';
import { PLUGIN_LOADER } from '../plugin-loader';
import { askPlugin } from '../self-test';
import { findOffVariables } from '../settings-files';
import { liveWith } from './live';

// The plugin carries the instruction: a global AGENTS.md would hide the user's ~/.claude/CLAUDE.md.
const pluginFor = (id: string): string => `${PLUGIN_LOADER}
export const Serein = async (host) => {
  if (!installed()) {
    console.error(absent);
    return {};
  }
  try {
    return attach('${id}', host);
  } catch {
    return { 'tool.execute.before': () => Promise.reject(new Error(broken)) };
  }
};
`;

const pluginPath = ({ folder }: AgentConfig): string => join(folder, 'plugins', 'serein.js');

const ask: Agent['ask'] = (config, command) =>
  askPlugin(
    config.machine,
    pluginPath(config),
    `const hooks = await plugin.Serein({ directory: process.cwd() });
    return hooks['tool.execute.before']({ tool: 'bash' }, { args: { command: ${JSON.stringify(command)} } }).catch(String);`,
  );

/** The id is also the name of the agent's program, of its folders and, in capitals, of its variables. */
function agentNamed(id: string, name: string, extension: string): Agent {
  const folder = ({ env, home }: Machine): string => join(env.XDG_CONFIG_HOME || join(home, '.config'), id);
  const dataFolder = ({ env, home }: Machine): string => join(env.XDG_DATA_HOME || join(home, '.local', 'share'), id);
  return {
    id,
    name,
    folder,
    signs: { program: id, extension, paths: (machine) => [folder(machine), dataFolder(machine)] },
    lacks: { denyRules: say("A project can override {0}'s rules, so the hook does this job.", name) },
    channels: allChannels('masked'),
    gaps: [],
    parts: (config) => [{ kind: 'file', layers: PLUGIN_LAYERS, path: pluginPath(config), content: pluginFor(id) }],
    ask,
    check: async ({ machine }) => findOffVariables(machine, [`${id.toUpperCase()}_PURE`]),
    watched: () => [],
    live: liveWith(id.toUpperCase()),
    history: {
      places: ({ machine }) =>
        [`${id}.db`, `${id}.db-wal`, 'storage', 'tool-output'].map((place) => join(dataFolder(machine), place)),
      wasSent: (path, _lineStart, masked) => !masked && !path.includes('tool-output'),
    },
  };
}

export const opencode = agentNamed('opencode', 'OpenCode', 'sst-dev.opencode');

export const kilo: Agent = {
  ...agentNamed('kilo', 'Kilo Code', 'kilocode.kilo-code'),
  gaps: [
    say("The editor extension's inline completions pass no plugin, and are not masked."),
    say('Indexing, if you switch it on, sends source files to the embedding model as they are.'),
  ],
};
