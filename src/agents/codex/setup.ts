// What Serein installs for Codex, and how it checks that Codex will run it.
import { join } from 'node:path';
import { instructionFor } from '../../core/instruction';
import { asText, dig } from '../../core/json';
import { say, UserError } from '../../core/message';
import { lineOf, parseStrict } from '../../edits/json';
import { withoutBlock } from '../../edits/markdown';
import { attempt, isWritable, readText } from '../../platform/files';
import { HOOK_LAYERS } from '../../policy/policy';
import { unlessPassed } from '../../state/passed-checks';
import { holdsHookCommand } from '../../state/record';
import { type Agent, type AgentConfig, allChannels, type Finding, type Part } from '../agent';
import { editorSettingsFiles } from '../editor-settings';
import { CODEX_HOOK, windowsHook } from '../hook-command';
import { hookGroups, validateHookGroups } from '../hook-groups';
import { findMovedFolders } from '../moved-folder';
import { askPreToolUse } from '../self-test';
import { projectFiles } from '../settings-files';
import { CODEX_EXTENSION, findCodex, type ListedHook, listHooks } from './app-server';
import { liveWith } from './live';
import { codexHome, codexSystemFolder } from './rules';

const configFiles = (config: AgentConfig, projects: readonly string[]): string[] => [
  ...projectFiles(config, projects, '.codex/config.toml'),
  join(config.folder, 'config.toml'),
];

function validate(text: string): void {
  const settings = parseStrict(text);
  const stray = Object.keys(settings).find((key) => key !== 'hooks' && key !== 'description');
  if (stray !== undefined) {
    const line = lineOf(text, [stray]);
    throw new UserError(say('the key on line {0} makes Codex ignore the whole file', line), line);
  }
  validateHookGroups(text, settings);
}

/** An override that holds anything of the user's hides AGENTS.md, and so does one that cannot be read. */
function instructionsPath(folder: string): string {
  const override = join(folder, 'AGENTS.override.md');
  const usersText = attempt(() => withoutBlock(readText(override) ?? ''));
  return usersText?.trim() === '' ? join(folder, 'AGENTS.md') : override;
}

function parts({ folder, machine }: AgentConfig): Part[] {
  // Trust covers all of this definition, so none of it may change.
  const handler = { type: 'command', command: CODEX_HOOK, commandWindows: windowsHook('codex'), timeout: 30 };
  return [
    // They go last, because trust goes by position: an entry put ahead would untrust the others.
    ...hookGroups({ kind: 'entries', path: join(folder, 'hooks.json'), validate }, handler),
    {
      kind: 'block',
      layers: ['instructions'],
      path: instructionsPath(folder),
      content: instructionFor(machine.platform),
    },
  ];
}

function switchesHooksOff(configFile: string): boolean {
  // Loaded here, since few runs get this far.
  const { parse } = require('smol-toml') as typeof import('smol-toml');
  const settings = attempt(() => parse(readText(configFile) ?? ''));
  return ['hooks', 'codex_hooks'].some((feature) => dig(settings, 'features', feature) === false);
}

const willRun = ({ enabled, trustStatus }: ListedHook): boolean =>
  enabled && ['trusted', 'managed'].includes(trustStatus);

async function checkTrust(config: AgentConfig, projects: readonly string[]): Promise<Finding[]> {
  if (!holdsHookCommand(readText(join(config.folder, 'hooks.json')))) return [];
  const listed = await listHooks(config, projects.length > 0 ? projects : [config.machine.home]);
  const finding = { layers: HOOK_LAYERS, fix: 'review' } as const;
  if (!listed && !isWritable(config.folder)) {
    const message = say(
      'Codex could not be asked whether it trusts Serein\'s hooks, since its folder is read-only here, as in an agent\'s sandbox. They may well be working. To check, run "serein status" in a terminal of your own.',
    );
    return [{ ...finding, message }];
  }
  if (!listed) {
    const message = say(
      "Codex could not be started to ask whether it trusts Serein's hooks. Install it, or switch it off in Serein.",
    );
    return [{ ...finding, message }];
  }
  const ours = listed.map((hooks) => hooks.filter(({ command }) => holdsHookCommand(command)));
  if (ours.some((hooks) => hooks.length === 0)) {
    const files = configFiles(config, projects);
    const path = files.find(switchesHooksOff) ?? files.at(-1);
    return [{ ...finding, fix: 'edit', path, message: say('Codex does not load hooks here. See {0}.', path ?? '') }];
  }
  if (ours.flat().every(willRun)) return [];
  const message = say(
    'Codex skips Serein\'s hooks until you trust them. Run "codex" in a terminal, review them when it asks (or type /hooks), then restart your Codex sessions.',
  );
  return [{ ...finding, message }];
}

const SYSTEM_FILES = ['config.toml', 'managed_config.toml', 'requirements.toml'];

async function check(config: AgentConfig, projects: readonly string[]): Promise<Finding[]> {
  const reads = [
    join(config.folder, 'hooks.json'),
    ...configFiles(config, projects),
    ...SYSTEM_FILES.map((name) => join(codexSystemFolder(config.machine), name)),
    findCodex(config.machine) ?? '',
  ];
  return [
    ...(await unlessPassed(config.machine, { id: 'codex-trust', reads, run: () => checkTrust(config, projects) })),
    ...findMovedFolders(config, {
      agent: 'codex',
      key: 'chat.agentHost.codexAgent.codexHome',
      variable: 'CODEX_HOME',
      folderIn: asText,
    }),
  ];
}

export const codex: Agent = {
  id: 'codex',
  name: 'Codex',
  folder: codexHome,
  signs: { program: 'codex', extension: CODEX_EXTENSION },
  lacks: { denyRules: say("Codex's own rules would stop programs from loading .env, so the hook does this job.") },
  channels: {
    ...allChannels('masked'),
    mcpError: 'open',
    prompt: 'blocked',
    attachment: 'blocked',
    userCommand: 'open',
  },
  gaps: [
    say('MCP error results and the output of your own !command are not masked.'),
    say(
      'Output of a command that is still running is not masked if one of your Codex rules asks about it or names it by a path, or if it is a system tool that normally ends at once.',
    ),
    say(
      'Running output is not masked either if a shell function, a sourced script, a variable or exec starts the command. A key that you have rotated is not masked in any running output.',
    ),
    say('The first message of a /side conversation goes to the model that writes its title, even when it is blocked.'),
    say('A goal, and context that an editor adds beside your prompt, pass no hook and are not masked.'),
  ],
  parts,
  ask: askPreToolUse('codex'),
  check,
  watched: (config, projects) => [
    ...configFiles(config, projects),
    join(config.folder, 'AGENTS.override.md'),
    ...editorSettingsFiles(config.machine),
  ],
  locate: findCodex,
  live: liveWith('gpt-5.5'),
  history: {
    places: ({ folder }) => ['sessions', 'archived_sessions', 'history.jsonl'].map((name) => join(folder, name)),
    // Response items are what the model gets. Events keep the raw output.
    wasSent: (_, lineStart) => /"type":"(response_item|compacted)"/.test(lineStart),
  },
};
