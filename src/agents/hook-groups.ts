// The format of hooks that Claude Code and Codex share.
import { asList, dig, isObject, type JsonObject } from '../core/json';
import { HOOK_LAYERS, type Layer } from '../policy/policy';
import type { Entries, Part } from './agent';
import { settingChecker } from './settings-files';

const isHandler = (handler: unknown): boolean =>
  isObject(handler) &&
  typeof handler.type === 'string' &&
  (handler.type !== 'command' || typeof handler.command === 'string') &&
  ['undefined', 'number'].includes(typeof handler.timeout);

const GROUP_EVENTS: Record<string, readonly Layer[]> = {
  SessionStart: ['masking'],
  UserPromptSubmit: ['masking'],
  PreToolUse: HOOK_LAYERS,
  PostToolUse: ['masking'],
};

/** One `{ hooks: [handler] }` group for each event. `moreLayers` widens when an event is wanted. */
export const hookGroups = (
  file: Pick<Part, 'path'> & Pick<Entries, 'kind' | 'validate'>,
  handler: object,
  moreLayers: typeof GROUP_EVENTS = {},
): Part[] =>
  Object.entries({ ...GROUP_EVENTS, ...moreLayers }).map(([event, layers]) => {
    const hooks = [event === 'SessionStart' ? handler : { ...handler, onFailure: 'block' }];
    return { ...file, layers, at: ['hooks', event], values: [{ hooks }] };
  });

export function validateHookGroups(text: string, settings: JsonObject): void {
  const expect = settingChecker(text, settings);
  expect(['hooks'], isObject);
  for (const event of Object.keys(GROUP_EVENTS)) {
    expect(['hooks', event], Array.isArray);
    for (const at of asList(dig(settings, 'hooks', event)).keys()) {
      expect(
        ['hooks', event, at],
        (group) => isObject(group) && Array.isArray(group.hooks) && group.hooks.every(isHandler),
      );
      expect(['hooks', event, at, 'matcher'], (matcher) => typeof matcher === 'string' || matcher === null);
    }
  }
}
