import { join } from 'node:path';
import { asList, asText, dig } from '../../core/json';
import { unique } from '../../core/text';
import { textsIn } from '../../mask/mask-deep';
import { entriesOf, readJson, readText } from '../../platform/files';
import type { Machine } from '../../platform/machine';
import { commandsIn, namesCommand, upFrom } from '../command-rules';
import { folderOf, type Protocol, replacedOutput, unknownEvent } from '../protocol';
import { toolCall } from '../tool-call';

const denyWith = (reason: string | undefined): object | undefined =>
  reason ? { decision: 'deny', reason } : undefined;

export const geminiHome = ({ env, home }: Machine): string => join(env.GEMINI_CLI_HOME || home, '.gemini');

function restrictedCommands(machine: Machine, folder: string): string[] {
  const homes = [geminiHome(machine), ...upFrom(folder, '.gemini')];
  const excluded = homes.flatMap((home) => asList(dig(readJson(join(home, 'settings.json')), 'tools', 'exclude')));
  const policies = homes.flatMap((home) =>
    entriesOf(join(home, 'policies')).map(({ name }) => readText(join(home, 'policies', name)) ?? ''),
  );
  const strict = policies
    .flatMap((text) => text.split('[[rule]]'))
    .filter((rule) => !/decision\s*=\s*"allow"/.test(rule));
  const prefixes = strict.flatMap(
    (rule) => /commandPrefix\s*=\s*(\[[^\]]*|.*)/.exec(rule)?.[1]?.match(/"[^"]*"|'[^']*'/g) ?? [],
  );
  return [...commandsIn(excluded, /shell/i), ...prefixes.map((prefix) => prefix.slice(1, -1).trim())];
}

export const gemini: Protocol = {
  id: 'gemini',
  offSwitches: [
    { file: /\/\.gemini\/settings\.json$/i, text: /hooksConfig[^}]*(enabled\W+false|serein)/i },
    { file: /\/\.gemini\/extensions\/extension-enablement\.json$/i, text: /serein/i },
  ],
  answer(payload, guard) {
    const folder = folderOf(payload);
    switch (payload.hook_event_name) {
      case 'SessionStart':
        return void guard.begin(folder);
      case 'BeforeAgent':
        return denyWith(guard.refusalOfText(asText(payload.prompt), { folder, name: 'prompt' }));
      case 'BeforeTool':
        return denyWith(
          guard.refusal(toolCall(payload.tool_name, payload.tool_input, folder), {
            isRestricted: (words) => namesCommand(restrictedCommands(guard.machine, folder), words),
          }),
        );
      case 'AfterTool': {
        const output = dig(payload, 'tool_response', 'llmContent');
        // A failed call sends its error in place of the content.
        const sent = [output, dig(payload, 'tool_response', 'error', 'message')];
        const { value } = guard.mask(sent, { folder, name: 'tool output', input: payload.tool_input });
        return value === sent ? undefined : denyWith(replacedOutput(unique(textsIn(value)).join('\n')));
      }
      default:
        return unknownEvent();
    }
  },
};
