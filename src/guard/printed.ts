// The secrets in a tool's result that only its command gives away, as with `gh auth token`.
import type { ResultEvent } from '../agents/event';
import type { Hints } from '../detect/hints';
import type { Secret } from '../detect/secret';
import { textsIn } from '../mask/mask-deep';
import { printingOf } from '../sources/commands';
import { secretsPrintedBy } from '../sources/printed-secrets';

/** Keys such as `type`, `toolCallId` and `filePath` describe a tool's result. What they hold is no output. */
const TAG_KEYS = /^(type|mode|role|status|mimeType|media_type|\w+(Id|_id|Path))$/;

/** A result may also repeat the call's arguments, say its description as a title. */
function outputsIn({ value: result, input, printed = [] }: ResultEvent): readonly string[] {
  if (printed.length > 0) return printed;
  const given = textsIn(input);
  const outputs: string[] = [];
  JSON.stringify(result, (key, value) => {
    if (typeof value === 'string' && !TAG_KEYS.test(key) && !given.includes(value)) outputs.push(value);
    return value;
  });
  return outputs;
}

/** The command comes first. Where it tells nothing, its description or another tool's arguments still may. */
function printingCommand({ calls = [], input }: ResultEvent): { text: string; folder?: string } | undefined {
  const commands = calls.flatMap((call) => (call.kind === 'shell' ? call.command : []));
  const choices = [{ text: commands.join('\n'), folder: calls[0]?.folder }, { text: textsIn(input).join('\n') }];
  return choices.find(({ text, folder }) => printingOf(text, folder));
}

export function secretsPrintedIn(event: ResultEvent, hints: Hints): Secret[] {
  const command = printingCommand(event);
  if (!command) return [];
  return outputsIn(event).flatMap((output) => secretsPrintedBy(command.text, output, hints, command.folder));
}
