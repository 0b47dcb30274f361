// The plugin, which only Cline's CLI loads.
import { asList, asText, dig, isObject, type JsonObject } from '../../core/json';
import { withholdTexts } from '../../mask/mask-deep';
import type { PluginAdapter } from '../adapter';
import type { Guard, Outcome } from '../event';
import { type OutputFrame, printedInside } from '../output-frame';
import { toolCalls } from '../tool-calls';
import { TOOLS } from './tools';

/** Cline waits 3 s for a hook, and then goes on as if it had allowed everything. */
const TIME_LIMIT_MS = 2500;

const TOO_SLOW = 'Serein could not check this for secrets in the time that Cline allows. Try again.';

/** Undefined when the guard is too slow. */
function inTime<T>(work: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => resolve(undefined), TIME_LIMIT_MS);
    void work.then(resolve).finally(() => clearTimeout(timer));
  });
}

/** Cline puts these around a prompt with no space, so a key at either end would not stand alone. */
const PROMPT_TAG = /(<user_input mode="\w+">|<\/user_input>)/;

const FAILURE_FRAME: OutputFrame = { before: /^\[Command exited with code \d+\]\n/ };

/** One call can run several commands, and each has a row in the result. */
const printedIn = (result: JsonObject): string[] =>
  asList(result.output).flatMap((row) => {
    const text = asText(dig(row, 'result'));
    return printedInside(FAILURE_FRAME, text)[0] ?? text;
  });

interface ToolUse {
  readonly toolCall: { readonly toolName: string; readonly toolCallId?: string };
  readonly input: unknown;
}

interface Host {
  readonly api: { registerRule(rule: { id: string; content: () => Promise<string> }): void };
  /** Older versions have no `onDispose`. */
  readonly context: JsonObject & { onDispose?(cleanup: () => Promise<void>): void };
}

function attach({ api, context }: Host, guard: Guard): object {
  const { machine } = guard;
  // Commands run in the first. The second is the top of the repository.
  const folder =
    asText(context.cwd) || asText(dig(context, 'workspaceInfo', 'rootPath')) || machine.env.PWD || machine.home;
  // Cline's hub holds several sessions.
  const origin = { folder, conversation: asText(dig(context, 'session', 'sessionId')) || undefined };
  const started = guard.handle({ kind: 'start', ...origin });
  // Cline waits a minute for a rule's text, so the first walk of the project fits there. The instruction is a file.
  api.registerRule({ id: 'serein', content: () => started.then(() => '') });
  // A command that is cut off, as when the user quits, has no afterTool.
  context.onDispose?.(() => guard.lookForLosses());

  const refusedCalls = new Set<string | undefined>();
  /** Each request repeats the prompts, and the guard hears of each once. */
  const prompts = new Map<string, Promise<Outcome>>();

  async function maskPrompt(text: string): Promise<string> {
    const value = text.split(PROMPT_TAG);
    // Cline's own notes have the user's role too, but no tag.
    const startsTurn = PROMPT_TAG.test(text);
    const outcome =
      prompts.get(text) ?? guard.handle({ kind: 'text', ...origin, channel: 'prompt', value, startsTurn });
    prompts.set(text, outcome);
    const { masked = value, isWithheld } = await outcome;
    if (isWithheld) prompts.delete(text);
    return asList(masked).join('');
  }

  /** No event brings a prompt, so it is picked out of the request: a person's words are read more closely than output. */
  async function withMaskedPrompt(message: unknown): Promise<unknown> {
    if (!isObject(message) || message.role !== 'user' || !Array.isArray(message.content)) return message;
    const maskPart = async (part: unknown): Promise<unknown> =>
      isObject(part) && typeof part.text === 'string' ? { ...part, text: await maskPrompt(part.text) } : part;
    return { ...message, content: await Promise.all(message.content.map(maskPart)) };
  }

  async function maskMessages(given: unknown): Promise<unknown> {
    const value = await Promise.all(asList(given).map(withMaskedPrompt));
    return (await guard.handle({ kind: 'text', ...origin, channel: 'request', value })).masked ?? value;
  }

  return {
    async beforeTool({ toolCall, input }: ToolUse) {
      const calls = toolCalls(TOOLS, toolCall.toolName, input, { folder, machine });
      const outcome = await inTime(guard.handle({ kind: 'call', ...origin, id: toolCall.toolCallId, calls }));
      const reason = outcome ? outcome.refusal : TOO_SLOW;
      if (!reason) return undefined;
      refusedCalls.add(toolCall.toolCallId);
      return { skip: true, reason };
    },
    async afterTool({ toolCall, input, result }: ToolUse & { result: JsonObject }) {
      const printed = toolCall.toolName === 'run_commands' ? printedIn(result) : [];
      const event = { kind: 'result', ...origin, id: toolCall.toolCallId, input, value: result, printed } as const;
      const { masked, notice } = (await inTime(guard.handle(event))) ?? { masked: withholdTexts(result, TOO_SLOW) };
      // Cline counts a refusal as the model's mistake, and ends the task after three in a row.
      const isRefused = refusedCalls.delete(toolCall.toolCallId);
      return {
        result: isRefused ? { ...((masked ?? result) as JsonObject), isError: false } : masked,
        appendContext: notice,
      };
    },
    async beforeModel({ request }: { request: JsonObject }) {
      const messages = await inTime(maskMessages(request.messages));
      return messages ? { messages } : { stop: true, reason: TOO_SLOW };
    },
  };
}

export const clinePlugin: PluginAdapter = { id: 'cline', offSwitches: [], attach };
