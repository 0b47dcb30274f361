// The hook files, for Cline's editor extension. It can stop the task, but not refuse one call or replace any text.
import { asList, asText, dig, isObject, type JsonObject, parseOrUndefined } from '../../core/json';
import { PLUGIN_LAYERS } from '../../policy/policy';
import type { HookAdapter, HookRun } from '../adapter';
import { refusalOfKeptPrompt } from '../blocked-chats';
import { callEvent, promptEvent, resultEvent } from '../common-hooks';
import { TOOLS } from './tools';

export const cancelWith = (reason: string | undefined): object =>
  reason ? { cancel: true, errorMessage: reason } : { cancel: false };

/** A parameter that is no text arrives as JSON text. These are the ones that hold text in any case. */
const TEXT_PARAMETERS = ['old_text', 'new_text', 'content'];

/** Cline puts the tool under `key`. This gives it as `tool_name` and `tool_input`, as the shared hooks expect. */
function inCommonShape(run: HookRun, key: string): HookRun {
  const parameters = dig(run.payload, key, 'parameters');
  const parsed = Object.entries(isObject(parameters) ? parameters : {}).map(([name, text]) => {
    const value = TEXT_PARAMETERS.includes(name) ? undefined : parseOrUndefined(asText(text));
    return [name, typeof value === 'object' || name === 'insert_line' ? value : text];
  });
  return { ...run, payload: { tool_name: dig(run.payload, key, 'toolName'), tool_input: Object.fromEntries(parsed) } };
}

/** The CLI runs these files too, under names of its own such as tool_call. There the plugin does the work. */
const eventOf = (payload: JsonObject): string =>
  /^[a-z]+_/.test(asText(payload.hookName)) ? 'fromCli' : asText(payload.hookName);

export const EXTENSION_EVENTS = ['UserPromptSubmit', 'PreToolUse', 'PostToolUse'];

export const cline: HookAdapter = {
  id: 'cline',
  offSwitches: [
    {
      file: /\/settings\/global-settings\.json$/i,
      text: /disabledPlugins[^\]]*serein/i,
      setting: {
        at: ['disabledPlugins'],
        layers: PLUGIN_LAYERS,
        isOff: (paths) => asList(paths).some((path) => /serein\.js$/.test(asText(path))),
      },
    },
    {
      file: /\/data\/globalState\.json$/i,
      text: /hooksEnabled\W+false/,
      setting: { at: ['hooksEnabled'], layers: ['hook'], isOff: (value) => value === false },
    },
  ],
  eventOf,
  folderOf: (payload) => asText(dig(payload, 'workspaceRoots', 0)),
  hooks: {
    fromCli: { decode: () => [], encode: () => ({}) },
    UserPromptSubmit: {
      decode: (run) => [promptEvent({ ...run, payload: { prompt: dig(run.payload, 'userPromptSubmit', 'prompt') } })],
      encode: ({ refusal }, { guard, payload }) =>
        cancelWith(refusalOfKeptPrompt(guard, asText(payload.taskId), refusal)),
    },
    PreToolUse: {
      decode: (run) => [{ ...callEvent(inCommonShape(run, 'preToolUse'), TOOLS), canMask: false }],
      encode: ({ refusal }) => cancelWith(refusal),
    },
    PostToolUse: {
      decode: (run) => [resultEvent(inCommonShape(run, 'postToolUse'))],
      encode: ({ notice }) => ({ cancel: false, contextModification: notice }),
    },
  },
};
