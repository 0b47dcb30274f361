// The plugin, which only Cline's CLI loads.
import { asText, dig, type JsonObject } from '../../core/json';
import { withholdTexts } from '../../mask/mask-deep';
import type { PluginAdapter } from '../adapter';
import type { Guard, GuardEvent, Outcome } from '../event';
import { endedCalls, toolCalls } from '../tool-calls';
import { TOOLS } from './tools';

/** Cline waits 3 s for a hook, and then goes on as if it had allowed everything. */
const TIME_LIMIT_MS = 2500;

const TOO_SLOW = 'Serein could not check this for secrets in the time that Cline allows. Try again.';

/** Undefined when the guard is too slow. */
function handleInTime(guard: Guard, event: GuardEvent): Promise<Outcome | undefined> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => resolve(undefined), TIME_LIMIT_MS);
    void guard
      .handle(event)
      .then(resolve)
      .finally(() => clearTimeout(timer));
  });
}

interface ToolUse {
  readonly toolCall: { readonly toolName: string; readonly toolCallId?: string };
  readonly input: unknown;
}

interface Host {
  readonly api: { registerRule(rule: { id: string; content: () => Promise<string> }): void };
  readonly context: JsonObject;
}

function attach({ api, context }: Host, guard: Guard): object {
  const { machine } = guard;
  const folder = asText(dig(context, 'workspaceInfo', 'rootPath')) || machine.env.PWD || machine.home;
  const started = guard.handle({ kind: 'start', folder });
  // Cline waits a minute for a rule's text, so the first walk of the project fits there. The instruction is a file.
  api.registerRule({ id: 'serein', content: () => started.then(() => '') });

  return {
    async beforeTool({ toolCall, input }: ToolUse) {
      const calls = toolCalls(TOOLS, toolCall.toolName, input, { folder, machine });
      const outcome = await handleInTime(guard, { kind: 'call', folder, id: toolCall.toolCallId, calls });
      const reason = outcome ? outcome.refusal : TOO_SLOW;
      return reason ? { skip: true, reason } : undefined;
    },
    async afterTool({ toolCall, input, result }: ToolUse & { result: JsonObject }) {
      const calls = endedCalls(TOOLS, toolCall.toolName, input, { folder, machine });
      const event = { kind: 'result', folder, id: toolCall.toolCallId, input, calls, value: result } as const;
      const { masked, notice } = (await handleInTime(guard, event)) ?? { masked: withholdTexts(result, TOO_SLOW) };
      return { result: masked, appendContext: notice };
    },
    async beforeModel({ request }: { request: JsonObject }) {
      const outcome = await handleInTime(guard, { kind: 'text', folder, channel: 'request', value: request.messages });
      return outcome ? { messages: outcome.masked } : { stop: true, reason: TOO_SLOW };
    },
  };
}

export const clinePlugin: PluginAdapter = { id: 'cline', offSwitches: [], attach };
