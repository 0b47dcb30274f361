import { join } from 'node:path';
import { globToRegExp } from '../../core/glob';
import { asList, asText } from '../../core/json';
import { say } from '../../core/message';
import { expandHome, withSlashes } from '../../platform/paths';
import { PLUGIN_LAYERS } from '../../policy/policy';
import { type Agent, allChannels, type Site } from '../agent';
import { PLUGIN_LOADER } from '../plugin-loader';
import { askPlugin } from '../self-test';
import { projectFiles, switchedOff } from '../settings-files';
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

const extensionPath = ({ folder }: Site): string => join(folder, 'extensions', 'serein.js');

const settingsFiles = (site: Site, projects: readonly string[]): string[] => [
  join(site.folder, 'settings.json'),
  ...projectFiles(site, projects, '.pi/settings.json'),
];

/** An entry that starts with `-` or `!` excludes the extensions that it matches. */
function excludes(site: Site, entries: unknown): boolean {
  const names = ['serein.js', 'extensions/serein.js', withSlashes(extensionPath(site))];
  const patterns = asList(entries)
    .map(asText)
    .filter((entry) => /^[-!]/.test(entry));
  return patterns.some((entry) =>
    names.some((name) => globToRegExp(expandHome(entry.slice(1).replace(/^\.\//, ''), site.machine.home)).test(name)),
  );
}

export const pi: Agent = {
  id: 'pi',
  name: 'Pi',
  folder: ({ env, home }) => expandHome(env.PI_CODING_AGENT_DIR || join(home, '.pi', 'agent'), home),
  signs: { program: 'pi' },
  lacks: { denyRules: say('Pi has no deny rules, so the hook does this job.') },
  channels: allChannels('masked'),
  gaps: [],
  parts: (site) => [{ kind: 'file', layers: PLUGIN_LAYERS, path: extensionPath(site), content: EXTENSION }],
  ask: (site, command) =>
    askPlugin(
      site.machine,
      extensionPath(site),
      `const handlers = {};
      plugin.default({ on: (name, handler) => { handlers[name] = handler; } });
      return handlers.tool_call({ toolName: 'bash', input: { command: ${JSON.stringify(command)} } }, { cwd: process.cwd() });`,
    ),
  check: async (site, projects) =>
    switchedOff(settingsFiles(site, projects), [
      { at: ['extensions'], layers: PLUGIN_LAYERS, isOff: (entries) => excludes(site, entries) },
    ]),
  watched: settingsFiles,
  live,
  history: {
    places: ({ folder }) => [join(folder, 'sessions')],
    // The user's own !command is kept raw and masked in the request; !!command is never sent.
    wasSent: (_, lineStart, masked) => !masked && !lineStart.includes('"excludeFromContext":true'),
  },
};
