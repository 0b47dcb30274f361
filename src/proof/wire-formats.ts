// The least of each provider's streaming API that its agents accept.
import type { ModelCall } from '../agents/agent';
import { asList, asText, dig } from '../core/json';

interface WireFormat {
  readonly path: RegExp;
  /** The newest tool result in a request. */
  result(body: unknown): string;
  /** The events of an answer that makes the call, or ends the conversation. */
  answer(call: ModelCall | undefined, id: string): (object | string)[];
}

const textOf = (content: unknown): string =>
  typeof content === 'string'
    ? content
    : asList(content)
        .map((part) => asText(dig(part, 'text')))
        .join('\n');

const lastWhere = (items: unknown, key: string, value: RegExp): unknown =>
  asList(items).findLast((item) => value.test(asText(dig(item, key))));

const anthropic: WireFormat = {
  path: /\/messages(\?|$)/,
  result(body) {
    const blocks = asList(dig(body, 'messages')).flatMap((message) => dig(message, 'content'));
    return textOf(dig(lastWhere(blocks, 'type', /^tool_result$/), 'content'));
  },
  answer: (call, id) => [
    {
      type: 'message_start',
      message: {
        id: `msg_${id}`,
        type: 'message',
        role: 'assistant',
        content: [],
        usage: { input_tokens: 1, output_tokens: 1 },
      },
    },
    {
      type: 'content_block_start',
      index: 0,
      content_block: call ? { type: 'tool_use', id, name: call.name, input: {} } : { type: 'text', text: '' },
    },
    {
      type: 'content_block_delta',
      index: 0,
      delta: call
        ? { type: 'input_json_delta', partial_json: JSON.stringify(call.input) }
        : { type: 'text_delta', text: 'done' },
    },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage: { output_tokens: 1 } },
    { type: 'message_stop' },
  ],
};

function responseItem(call: ModelCall | undefined, id: string): object {
  if (!call) return { type: 'message', role: 'assistant', id, content: [{ type: 'output_text', text: 'done' }] };
  return typeof call.input === 'string'
    ? { type: 'custom_tool_call', call_id: id, name: call.name, input: call.input }
    : { type: 'function_call', call_id: id, name: call.name, arguments: JSON.stringify(call.input) };
}

const responses: WireFormat = {
  path: /\/responses$/,
  result: (body) => textOf(dig(lastWhere(dig(body, 'input'), 'type', /_output$/), 'output')),
  answer: (call, id) => [
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', item: responseItem(call, id) },
    { type: 'response.completed', response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } } },
  ],
};

const chat: WireFormat = {
  path: /\/chat\/completions$/,
  result: (body) => textOf(dig(lastWhere(dig(body, 'messages'), 'role', /^tool$/), 'content')),
  answer(call, id) {
    const chunk = (delta: object, finish_reason: string | null = null): object => ({
      id,
      object: 'chat.completion.chunk',
      choices: [{ index: 0, delta, finish_reason }],
    });
    const tool_calls = call && [
      { index: 0, id, type: 'function', function: { name: call.name, arguments: JSON.stringify(call.input) } },
    ];
    return [
      chunk({ role: 'assistant', content: call ? null : 'done', tool_calls }),
      chunk({}, call ? 'tool_calls' : 'stop'),
      '[DONE]',
    ];
  },
};

const google: WireFormat = {
  path: /:streamGenerateContent/,
  result(body) {
    const parts = asList(dig(asList(dig(body, 'contents')).at(-1), 'parts'));
    return parts.flatMap((part) => Object.values(dig(part, 'functionResponse', 'response') ?? {})).join('\n');
  },
  answer(call) {
    const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: 'done' };
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
  },
};

export const WIRE_FORMATS: readonly WireFormat[] = [anthropic, responses, chat, google];
