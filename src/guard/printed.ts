// The secrets in a tool's result that only its command gives away, as with `gh auth token`.
import { goesOnInBackground, idsIn, refersTo } from '../agents/background';
import type { ResultEvent } from '../agents/event';
import { commandsAmong } from '../agents/tools';
import type { Hints } from '../detect/hints';
import type { Secret } from '../detect/secret';
import { textsIn } from '../mask/mask-deep';
import type { ToolCall } from '../rules/call';
import { type Printing, printingOf, savedPrintings } from '../sources/commands';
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

/** A command line whose call has ended. */
interface Line {
  readonly text: string;
  readonly folder: string;
  readonly printing: Printing | undefined;
}

export class PrintedSecrets {
  /** A script is sought where its command started. By the time of the result, a `cd` has moved the agent on. */
  #started: (ToolCall & { kind: 'shell' })[] = [];
  /** The lines that went on in the background, and that print or save a secret. A later call reads it. */
  #unfinished: (Line & { readonly ids: readonly string[] })[] = [];

  callStarts(calls: readonly ToolCall[]): void {
    this.#started = [...this.#started, ...calls.filter((call) => call.kind === 'shell')].slice(-MOST_COMMANDS);
  }

  inResult(event: ResultEvent & { folder: string }, home: string, hints: Hints): Secret[] {
    const own = this.#lineOf(event);
    const saved = new Map(
      [own, ...this.#unfinished].map((line) => [line, secretsSavedBy(line.text, line.folder, home, hints)]),
    );
    // Once a file has given its secret, it may be used for something else.
    this.#unfinished = this.#unfinished.filter((line) => line.printing || saved.get(line)?.length === 0);
    const printed = [own, ...this.#unfinished.filter(({ ids }) => refersTo(event.input, ids))].flatMap(
      ({ text, printing }) =>
        printing ? outputsIn(event).flatMap((output) => secretsInOutput(output, text, printing, hints)) : [],
    );
    if (goesOnInBackground(event.input, event.value) && (own.printing || savedPrintings(own.text, own.folder, home)[0]))
      this.#unfinished = [...this.#unfinished, { ...own, ids: idsIn(event.value) }].slice(-MOST_COMMANDS);
    return [...saved.values(), printed].flat();
  }

  #lineOf(event: ResultEvent & { folder: string }): Line {
    const commands = commandsAmong(event.input);
    const { folder } = this.#started.findLast(({ command }) => command === commands[0]) ?? event;
    const text = commands.join('\n');
    // Where the command tells nothing, its description or another tool's arguments still may.
    return { text, folder, printing: printingOf(text, folder) ?? printingOf(textsIn(event.input).join('\n')) };
  }
}
