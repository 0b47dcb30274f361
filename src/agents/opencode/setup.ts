import { join } from 'node:path';
import { say } from '../../core/message';
import type { Machine } from '../../platform/machine';
import { PLUGIN_LAYERS } from '../../policy/policy';
import { type Agent, allChannels, type Site } from '../agent';
import { PLUGIN_LOADER } from '../plugin-loader';
import { askPlugin } from '../self-test';
import { live } from './live';

// The plugin carries the instruction: a global AGENTS.md would hide the user's ~/.claude/CLAUDE.md.
const PLUGIN = `${PLUGIN_LOADER}
export const Serein = async (host) => {
  if (!installed()) {
    console.error(absent);
    return {};
  }
  try {
    return attach('opencode', host);
  } catch {
    return { 'tool.execute.before': () => Promise.reject(new Error(broken)) };
  }
};
`;

const folderOf = ({ env, home }: Machine): string => join(env.XDG_CONFIG_HOME || join(home, '.config'), 'opencode');
const dataFolder = ({ env, home }: Machine): string =>
  join(env.XDG_DATA_HOME || join(home, '.local', 'share'), 'opencode');
const pluginPath = ({ folder }: Site): string => join(folder, 'plugins', 'serein.js');

export const opencode: Agent = {
  id: 'opencode',
  name: 'OpenCode',
  folder: folderOf,
  signs: {
    program: 'opencode',
    extension: 'sst-dev.opencode',
    paths: (machine) => [folderOf(machine), dataFolder(machine)],
  },
  lacks: { denyRules: say("A project can override OpenCode's rules, so the hook does this job.") },
  channels: allChannels('masked'),
  gaps: [],
  parts: (site) => [{ kind: 'file', layers: PLUGIN_LAYERS, path: pluginPath(site), content: PLUGIN }],
  ask: (site, command) =>
    askPlugin(
      site.machine,
      pluginPath(site),
      `const hooks = await plugin.Serein({ directory: process.cwd() });
      return hooks['tool.execute.before']({ tool: 'bash' }, { args: { command: ${JSON.stringify(command)} } }).catch(String);`,
    ),
  check: async ({ machine }) =>
    /^(1|true)$/i.test(machine.env.OPENCODE_PURE ?? '')
      ? [
          {
            layers: PLUGIN_LAYERS,
            fix: 'edit',
            message: say('{0} is set, which switches protection off.', 'OPENCODE_PURE'),
          },
        ]
      : [],
  watched: () => [],
  live,
  history: {
    places: ({ machine }) =>
      ['opencode.db', 'opencode.db-wal', 'storage', 'tool-output'].map((name) => join(dataFolder(machine), name)),
    wasSent: (path, _lineStart, masked) => !masked && !path.includes('tool-output'),
  },
};
