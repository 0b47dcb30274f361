// Runs inside Pi's process, so it must not exit, print or read standard input.
import { join } from 'node:path';
import { INSTRUCTION, INSTRUCTION_TITLE } from '../../core/instruction';
import type { JsonObject } from '../../core/json';
import { readText } from '../../platform/files';
import type { Channel, Guard, Protocol } from '../protocol';
import { toolCall } from '../tool-call';

interface Context {
  readonly cwd: string;
}

interface Pi {
  on<Event>(name: string, handler: (event: Event, context: Context) => unknown): void;
}

interface AgentStart {
  readonly systemPrompt: string;
  readonly systemPromptOptions: { contextFiles: { path: string; content: string }[] };
}

function instruct({ systemPrompt, systemPromptOptions: { contextFiles } }: AgentStart, { machine }: Guard): void {
  const shared = contextFiles.find(({ path }) => path === join(machine.home, 'AGENTS.md'));
  // Pi reads one file in each folder, so an ~/AGENTS.md that only Serein wrote would hide the user's ~/CLAUDE.md.
  const hidden = join(machine.home, 'CLAUDE.md');
  const onlyOurs = shared && /^<!-- serein:start -->[\s\S]*<!-- serein:end -->$/.test(shared.content.trim());
  const content = onlyOurs && !contextFiles.some(({ path }) => path === hidden) && readText(hidden);
  if (content) contextFiles.splice(contextFiles.indexOf(shared), 0, { path: hidden, content });
  if (!systemPrompt.includes(INSTRUCTION_TITLE)) contextFiles.push({ path: 'Serein', content: INSTRUCTION });
}

function attach(pi: Pi, guard: Guard): void {
  const mask = <T>(value: T, { cwd }: Context, name: Channel['name'], input?: unknown): T =>
    guard.mask(value, { folder: cwd, name, input }).value;

  pi.on('session_start', (_, { cwd }) => guard.begin(cwd));
  pi.on<AgentStart>('before_agent_start', (event) => (guard.isOn('instructions') ? instruct(event, guard) : undefined));
  pi.on<JsonObject>('tool_call', ({ toolName, input }, { cwd }) => {
    const reason = guard.refusal(toolCall(toolName, input, cwd));
    return reason ? { block: true, reason } : undefined;
  });
  pi.on<JsonObject>('tool_result', ({ content, details, structuredContent, input }, context) => {
    const result = { content, details, structuredContent };
    const masked = mask(result, context, 'tool output', input);
    return masked === result ? undefined : masked;
  });
  pi.on<{ text: string }>('input', ({ text }, context) => {
    const masked = mask(text, context, 'prompt');
    return masked === text ? undefined : { action: 'transform', text: masked };
  });
  pi.on<JsonObject>('before_provider_request', ({ payload }, context) => mask(payload, context, 'request'));

  // Summaries bypass that last event, so their material is cleaned in place.
  pi.on<{ preparation: JsonObject }>('session_before_compact', ({ preparation }, context) => {
    for (const key of ['messagesToSummarize', 'turnPrefixMessages', 'previousSummary']) {
      preparation[key] = mask(preparation[key], context, 'summary');
    }
  });
  pi.on<{ preparation: { entriesToSummarize: unknown[] } }>('session_before_tree', ({ preparation }, context) => {
    Object.assign(preparation.entriesToSummarize, mask(preparation.entriesToSummarize, context, 'summary'));
  });
}

export const pi: Protocol = {
  id: 'pi',
  offSwitches: [{ file: /\/\.pi\/(agent\/)?settings\.json$/i, text: /"[-!][^"]*serein/i }],
  attach,
};
