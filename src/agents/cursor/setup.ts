import { join } from 'node:path';
import { asList, asText, isObject, jsonFile } from '../../core/json';
import { say, UserError } from '../../core/message';
import { lineOf, parseStrict } from '../../edits/json';
import { attempt } from '../../platform/files';
import { isWindows } from '../../platform/system';
import { HOOK_LAYERS, type Layer } from '../../policy/policy';
import { type Agent, type AgentConfig, allChannels, type Part } from '../agent';
import { posixHook, windowsHook } from '../hook-command';
import { askCommand } from '../self-test';
import { settingChecker } from '../settings-files';
import { deny } from './adapter';

const EVENTS: Record<string, readonly Layer[]> = {
  // User rules live in Cursor's own database, so the instruction goes through this event.
  sessionStart: ['instructions', 'masking'],
  beforeSubmitPrompt: ['masking'],
  preToolUse: HOOK_LAYERS,
  beforeReadFile: HOOK_LAYERS,
  beforeTabFileRead: HOOK_LAYERS,
  postToolUse: HOOK_LAYERS,
  postToolUseFailure: HOOK_LAYERS,
};

/** Cursor ignores the whole file when it holds any other name. */
const KNOWN_EVENTS = [
  ...Object.keys(EVENTS),
  ...`afterAgentResponse afterAgentThought afterFileEdit afterMCPExecution afterShellExecution afterTabFileEdit
    beforeMCPExecution beforeShellExecution preCompact sessionEnd stop subagentStart subagentStop workspaceOpen`.split(
    /\s+/,
  ),
];

const isPositiveInteger = (value: unknown): boolean => Number.isInteger(value) && Number(value) > 0;

function isScript(script: unknown): boolean {
  if (!isObject(script)) return false;
  const { type = 'command', command, prompt } = script;
  return type === 'command' ? typeof command === 'string' : type === 'prompt' && asText(prompt).trim() !== '';
}

const OPTIONAL_KEYS: Record<string, (value: unknown) => boolean> = {
  matcher: (value) => value === '*' || (typeof value === 'string' && attempt(() => new RegExp(value)) !== undefined),
  timeout: (value) => typeof value === 'number' && value > 0,
  loop_limit: (value) => value === null || isPositiveInteger(value),
  failClosed: (value) => typeof value === 'boolean',
};

function validate(text: string): void {
  const settings = parseStrict(text);
  const expect = settingChecker(text, settings);
  if (settings.version === undefined) throw new UserError(say('it lacks "version": 1, so Cursor ignores it'));
  expect(['version'], isPositiveInteger);
  expect(['hooks'], isObject);
  for (const [event, scripts] of Object.entries(settings.hooks ?? {})) {
    if (!KNOWN_EVENTS.includes(event)) {
      const line = lineOf(text, ['hooks', event]);
      throw new UserError(say('the event on line {0} makes Cursor ignore the whole file', line), line);
    }
    expect(['hooks', event], Array.isArray);
    for (const at of asList(scripts).keys()) {
      expect(['hooks', event, at], isScript);
      for (const [key, isRight] of Object.entries(OPTIONAL_KEYS)) expect(['hooks', event, at, key], isRight);
    }
  }
}

function parts({ folder, machine }: AgentConfig): Part[] {
  const command = isWindows(machine) ? windowsHook('cursor') : posixHook('cursor');
  const file = {
    kind: 'entries',
    path: join(folder, 'hooks.json'),
    initial: jsonFile({ version: 1 }),
    validate,
  } as const;
  return Object.entries(EVENTS).map(([event, layers]) => ({
    ...file,
    layers,
    at: ['hooks', event],
    values: [{ command, timeout: 30, ...(event !== 'sessionStart' && { failClosed: true }) }],
  }));
}

export const cursor: Agent = {
  id: 'cursor',
  name: 'Cursor',
  folder: ({ home }) => join(home, '.cursor'),
  signs: { program: 'cursor-agent', editor: 'Cursor' },
  lacks: {
    denyRules: say("Cursor's ignore list is in its own settings and skips the terminal, so the hook does this job."),
  },
  channels: { ...allChannels('open'), prompt: 'blocked' },
  gaps: [
    say('Built from its documentation, and untested.'),
    say(
      'Shell output cannot be masked. Doubtful commands are refused, and project scripts are masked only under "serein run".',
    ),
    say('Editor selections pass no hook, and are not masked.'),
  ],
  parts,
  failure: (message) => ({ ...deny(message), continue: false }),
  ask: ({ machine }, command) =>
    askCommand(machine, 'cursor', {
      cursor_version: '0',
      hook_event_name: 'preToolUse',
      tool_name: 'Shell',
      tool_input: { command },
    }),
  check: async () => [],
  watched: () => [],
};
