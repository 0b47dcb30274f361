import { join } from 'node:path';
import { isObject, jsonFile } from '../../core/json';
import { say } from '../../core/message';
import { parseStrict } from '../../edits/json';
import { HOOK_LAYERS, type Layer } from '../../policy/policy';
import { type Agent, allChannels, type Part, type Site } from '../agent';
import { posixHook, windowsHook } from '../hook-command';
import { askCommand } from '../self-test';
import { expecting } from '../settings-files';
import { deny } from './adapter';

const EVENTS: Record<string, readonly Layer[]> = {
  // User rules live in Cursor's own database, so the instruction goes through this event.
  sessionStart: ['instructions', 'masking'],
  beforeSubmitPrompt: ['masking'],
  preToolUse: HOOK_LAYERS,
  beforeReadFile: HOOK_LAYERS,
  beforeTabFileRead: HOOK_LAYERS,
  postToolUse: ['masking'],
};

function validate(text: string): void {
  const expect = expecting(text, parseStrict(text));
  expect(['version'], Number.isInteger);
  expect(['hooks'], isObject);
  for (const event of Object.keys(EVENTS))
    expect(['hooks', event], (list) => Array.isArray(list) && list.every(isObject));
}

function parts({ folder, machine }: Site): Part[] {
  const command = machine.platform === 'win32' ? windowsHook('cursor') : posixHook('cursor');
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
  // Cursor documents no setting that turns user hooks off.
  check: async () => [],
  watched: () => [],
};
