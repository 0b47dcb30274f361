// The secrets in a tool's result that only its command gives away, as with `gh auth token`.
import type { ResultEvent } from '../agents/event';
import { commandsAmong } from '../agents/tools';
import type { Hints } from '../detect/hints';
import type { Secret } from '../detect/secret';
import { textsIn } from '../mask/mask-deep';
import type { ToolCall } from '../rules/call';
import { printingOf } from '../sources/commands';
import { secretsInOutput, secretsSavedBy } from '../sources/printed-secrets';

/** Keys such as `type`, `toolCallId` and `filePath` describe a tool's result. What they hold is no output. */
const TAG_KEYS = /^(type|mode|role|status|mimeType|media_type|\w+(Id|_id|Path))$/;
/** More than an agent runs at once. */
const MOST_COMMANDS = 50;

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

export class PrintedSecrets {
  /** A script is sought where its command started. By the time of the result, a `cd` has moved the agent on. */
  #started: (ToolCall & { kind: 'shell' })[] = [];

  callStarts(calls: readonly ToolCall[]): void {
    this.#started = [...this.#started, ...calls.filter((call) => call.kind === 'shell')].slice(-MOST_COMMANDS);
  }

  inResult(event: ResultEvent & { folder: string }, home: string, hints: Hints): Secret[] {
    const commands = commandsAmong(event.input);
    const { folder } = this.#started.findLast(({ command }) => command === commands[0]) ?? event;
    const line = commands.join('\n');
    const saved = secretsSavedBy(line, folder, home, hints);
    // Where the command tells nothing, its description or another tool's arguments still may.
    const printing = printingOf(line, folder) ?? printingOf(textsIn(event.input).join('\n'));
    if (!printing) return saved;
    return saved.concat(outputsIn(event).flatMap((output) => secretsInOutput(output, line, printing, hints)));
  }
}
