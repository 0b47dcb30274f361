// What Serein installs for Claude Code, and how it checks that Claude Code still runs it.
import { join } from 'node:path';
import { instructionFor } from '../../core/instruction';
import { asList, asText, dig, jsonFile } from '../../core/json';
import { say } from '../../core/message';
import { parseStrict } from '../../edits/json';
import { attempt, readText, statOf } from '../../platform/files';
import { findProgram } from '../../platform/find-program';
import { HOOK_LAYERS } from '../../policy/policy';
import { lastSeen, modSignal, sessionSignal } from '../../state/activity';
import { type Agent, type AgentConfig, allChannels, type Finding, type Part } from '../agent';
import { editorSettingsFiles } from '../editor-settings';
import { bundledProgram } from '../find';
import { claudeHook } from '../hook-command';
import { hookGroups } from '../hook-groups';
import { findMovedFolders } from '../moved-folder';
import type { Setting } from '../off-switches';
import { askPreToolUse } from '../self-test';
import { findOffSettings, findOffSwitches, projectFiles } from '../settings-files';
import { claude as adapter, claudeHome, managedPath } from './adapter';
import { denyRules, readDenied } from './deny-rules';
import { findHandMade } from './hand-made';
import { live } from './live';
import { modSource } from './mod';
import { checkSandbox } from './sandbox';
import { validate } from './validate';

const EXTENSION = 'anthropic.claude-code';

const settingsPath = ({ folder }: AgentConfig): string => join(folder, 'settings.json');
const modPath = ({ folder }: AgentConfig, ...names: string[]): string => join(folder, 'skills', 'serein', ...names);
const settingsFiles = (config: AgentConfig, projects: readonly string[]): string[] => [
  settingsPath(config),
  managedPath(config.machine),
  ...projectFiles(config, projects, '.claude/settings.json', '.claude/settings.local.json'),
];

function parts(config: AgentConfig): Part[] {
  const inSettings = { kind: 'entries', path: settingsPath(config), validate } as const;
  const handler = { type: 'command', command: claudeHook(config.machine), timeout: 30 };
  const modFile = (name: string, content: string): Part => ({
    kind: 'file',
    layers: ['masking'],
    path: modPath(config, name),
    content,
  });
  return [
    // First, so that Serein's negations cannot reopen what the user's own rules deny.
    { ...inSettings, layers: ['denyRules'], at: ['permissions', 'deny'], values: denyRules(config), first: true },
    // A result is also where the model is told of a lost secret.
    ...hookGroups(inSettings, handler, { PostToolUse: HOOK_LAYERS }),
    {
      kind: 'block',
      layers: ['instructions'],
      path: join(config.folder, 'rules', 'serein.md'),
      content: instructionFor(config.machine.platform),
    },
    modFile('hooks/register.js', modSource(config.machine)),
    modFile('hooks/hooks.json', jsonFile({ modules: ['./register.js'] })),
    modFile(
      '.claude-plugin/plugin.json',
      jsonFile({ name: 'serein', version: '1.0.0', description: 'Masks secrets.' }),
    ),
  ];
}

const PERMISSION_MODES = ['acceptEdits', 'auto', 'bypassPermissions', 'default', 'dontAsk', 'manual', 'plan'];
/** How much later than the mod the hook may be heard from, in a session that has both. */
const MOD_LEAD_MILLISECONDS = 60_000;

const timeOf = (date: Date | undefined): number => date?.getTime() ?? 0;
const lastHookCall = ({ machine }: AgentConfig): number => timeOf(lastSeen(machine, sessionSignal('claude')));

/** An unknown mode makes Claude Code ignore the file. A newer Claude Code may know it, which a hook call since the edit shows. */
function checkPermissionMode(config: AgentConfig): Finding[] {
  if (lastHookCall(config) > timeOf(statOf(settingsPath(config))?.mtime)) return [];
  const isOff = (mode: unknown): boolean => !PERMISSION_MODES.includes(asText(mode));
  const mode: Setting = { at: ['permissions', 'defaultMode'], layers: ['denyRules', 'hook'], isOff };
  return findOffSettings(settingsPath(config), [mode], { ...config, projects: [] });
}

/** The mod sees each tool call before the hook does, so a hook that ran well after it ran without it. */
function checkModLoads(config: AgentConfig): Finding[] {
  const hook = lastHookCall(config);
  const mod = timeOf(lastSeen(config.machine, modSignal('claude')));
  const installed = timeOf(statOf(modPath(config, 'hooks', 'register.js'))?.mtime);
  if (hook <= installed || hook - mod < MOD_LEAD_MILLISECONDS) return [];
  const message = say(
    "Claude Code last ran without Serein's mod, so the output of failing commands was not masked. Update and restart Claude Code.",
  );
  return [{ layers: ['masking'], message, fix: 'verify' }];
}

/** The editor's setting is a list of `{ name, value }`. */
function configFolderIn(variables: unknown): string {
  const entry = asList(variables).find((variable) => dig(variable, 'name') === 'CLAUDE_CONFIG_DIR');
  return asText(dig(entry, 'value'));
}

/** `~/.claude/projects/-home-shop/ID.jsonl`. */
const TRANSCRIPT = /[\\/]projects[\\/].*\.jsonl$/;
const UNSENT_ROW = /"type":"(queue-operation|system)"/;

export const claude: Agent = {
  id: 'claude',
  name: 'Claude Code',
  folder: claudeHome,
  signs: { program: 'claude', extension: EXTENSION },
  lacks: {},
  channels: allChannels('masked'),
  gaps: [
    say(
      'Under managed settings or a Team or Enterprise login, @file mentions and editor selections of unprotected files are not masked.',
    ),
    say(
      'Not masked: a subagent\'s own prompt, what a hook of the type "prompt" sends, and a conversation from before Serein that you resume.',
    ),
  ],
  parts,
  ask: askPreToolUse('claude'),
  check: async (config, projects) => [
    ...findOffSwitches(settingsFiles(config, projects), adapter.offSwitches, { ...config, projects }),
    ...findMovedFolders(config, {
      agent: 'claude',
      key: 'claudeCode.environmentVariables',
      variable: 'CLAUDE_CONFIG_DIR',
      folderIn: configFolderIn,
    }),
    ...checkPermissionMode(config),
    ...checkModLoads(config),
    ...checkSandbox(config, settingsPath(config), projects),
  ],
  watched: (config, projects) => [...settingsFiles(config, projects), ...editorSettingsFiles(config.machine)],
  denies(config, project) {
    const text = readText(settingsPath(config)) ?? '{}';
    const rules = attempt(() => {
      validate(text);
      return dig(parseStrict(text), 'permissions', 'deny');
    });
    return readDenied(asList(rules).map(asText), config.machine.home, project);
  },
  locate: (machine) => findProgram(machine, 'claude') ?? bundledProgram(machine, EXTENSION, 'resources', 'claude'),
  findHandMade,
  live,
  history: {
    places: ({ folder }) => ['projects', 'history.jsonl', 'paste-cache'].map((name) => join(folder, name)),
    // A transcript holds the rows as they were sent. Spilled output and typed prompts are kept raw.
    wasSent: (path, lineStart) => TRANSCRIPT.test(path) && !UNSENT_ROW.test(lineStart),
  },
};
