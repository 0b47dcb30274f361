import { join } from 'node:path';
import { globToRegExp } from '../../core/glob';
import { INSTRUCTION_TITLE, instructionFor } from '../../core/instruction';
import { asList, asText, dig, type JsonObject } from '../../core/json';
import { readText } from '../../platform/files';
import { expandHome, withSlashes } from '../../platform/paths';
import { PLUGIN_LAYERS } from '../../policy/policy';
import type { PluginAdapter } from '../adapter';
import type { ChannelName, Guard } from '../event';
import type { SwitchScope } from '../off-switches';
import { type OutputFrame, printedInside } from '../output-frame';
import { toolCalls } from '../tool-calls';
import { editTool, readTool, searchTool, shellTool, type ToolTable, writeTool } from '../tools';

const TOOLS: ToolTable = {
  bash: shellTool('posix'),
  powershell: shellTool('powershell'),
  read: readTool('path'),
  grep: searchTool({ pattern: 'pattern', path: 'path', glob: 'glob' }),
  write: writeTool('path', 'content'),
  edit: editTool({ path: 'path', before: 'oldText', after: 'newText', list: 'edits' }),
};

const FAILURE_FRAME: OutputFrame = { after: /\nCommand exited with code \d+$/ };

interface ToolEvent extends JsonObject {
  readonly toolCallId?: string;
}

interface Context {
  readonly cwd: string;
  readonly ui?: { notify(message: string, level: 'warning'): void };
}

interface Pi {
  on<Event>(name: string, handler: (event: Event, context: Context) => unknown): void;
}

interface Input {
  readonly text: string;
  readonly source?: 'interactive' | 'rpc' | 'extension';
  /** Set for a message that is sent while the agent works. */
  readonly streamingBehavior?: 'steer' | 'followUp';
}

interface AgentStart {
  readonly systemPrompt: string;
  readonly systemPromptOptions: { contextFiles: { path: string; content: string }[] };
}

interface Compaction {
  readonly preparation: JsonObject;
  readonly customInstructions?: string;
}

interface BranchSummary {
  readonly preparation: { readonly entriesToSummarize: unknown[]; readonly customInstructions?: string };
}

/** A file that holds Serein's marked block and nothing else. */
const ONLY_SEREINS_BLOCK = /^<!-- serein:start -->[\s\S]*<!-- serein:end -->$/;

function addInstruction({ systemPrompt, systemPromptOptions: { contextFiles } }: AgentStart, { machine }: Guard): void {
  const shared = contextFiles.find(({ path }) => path === join(machine.home, 'AGENTS.md'));
  // Pi reads one file in each folder, so an ~/AGENTS.md that only Serein wrote would hide the user's ~/CLAUDE.md.
  const hidden = join(machine.home, 'CLAUDE.md');
  const onlyOurs = shared && ONLY_SEREINS_BLOCK.test(shared.content.trim());
  const content = onlyOurs && !contextFiles.some(({ path }) => path === hidden) && readText(hidden);
  if (content) contextFiles.splice(contextFiles.indexOf(shared), 0, { path: hidden, content });
  if (!systemPrompt.includes(INSTRUCTION_TITLE))
    contextFiles.push({ path: 'Serein', content: instructionFor(machine.platform) });
}

function attach(pi: Pi, guard: Guard): void {
  /** Undefined where nothing is masked. */
  const mask = async (value: unknown, { cwd }: Context, channel: ChannelName): Promise<unknown> =>
    (await guard.handle({ kind: 'text', folder: cwd, channel, value })).masked;

  pi.on('session_start', async (_, { cwd }) => void (await guard.handle({ kind: 'start', folder: cwd })));
  pi.on<AgentStart>('before_agent_start', (event) =>
    guard.isOn('instructions') ? addInstruction(event, guard) : undefined,
  );
  pi.on<ToolEvent>('tool_call', async ({ toolName, toolCallId: id, input }, { cwd: folder }) => {
    const calls = toolCalls(TOOLS, toolName, input, { folder, machine: guard.machine });
    const { refusal } = await guard.handle({ kind: 'call', folder, id, calls });
    return refusal ? { block: true, reason: refusal } : undefined;
  });
  pi.on<ToolEvent>('tool_result', async ({ toolCallId: id, input, content, details, structuredContent }, { cwd }) => {
    const value = { content, details, structuredContent };
    const printed = printedInside(FAILURE_FRAME, dig(asList(content)[0], 'text'));
    const { masked, notice } = await guard.handle({ kind: 'result', folder: cwd, id, input, value, printed });
    if (!notice) return masked;
    const result = (masked ?? value) as JsonObject;
    return { ...result, content: [...asList(result.content), { type: 'text', text: notice }] };
  });
  pi.on<Input>('input', async ({ text: value, source, streamingBehavior }, { cwd: folder }) => {
    const startsTurn = source !== 'extension' && !streamingBehavior;
    const { masked } = await guard.handle({ kind: 'text', folder, channel: 'prompt', value, startsTurn });
    return masked === undefined ? undefined : { action: 'transform', text: masked };
  });
  pi.on<JsonObject>('before_provider_request', ({ payload }, context) => mask(payload, context, 'request'));

  // Summaries bypass that last event, so their material is cleaned in place.
  pi.on<Compaction>('session_before_compact', async ({ preparation, customInstructions: value }, context) => {
    // What the user has typed after /compact cannot be changed.
    const { refusal } = value
      ? await guard.handle({ kind: 'text', folder: context.cwd, channel: 'prompt', value, canReplace: false })
      : {};
    if (refusal) {
      context.ui?.notify(refusal, 'warning');
      return { cancel: true };
    }
    for (const key of ['messagesToSummarize', 'turnPrefixMessages', 'previousSummary']) {
      preparation[key] = (await mask(preparation[key], context, 'summary')) ?? preparation[key];
    }
    return undefined;
  });
  pi.on<BranchSummary>('session_before_tree', async ({ preparation }, context) => {
    Object.assign(preparation.entriesToSummarize, await mask(preparation.entriesToSummarize, context, 'summary'));
    const customInstructions = await mask(preparation.customInstructions, context, 'prompt');
    return customInstructions === undefined ? undefined : { customInstructions };
  });
}

export const extensionPath = ({ folder }: { folder: string }): string => join(folder, 'extensions', 'serein.js');

/** An entry that starts with `-` or `!` excludes the extensions that it matches. */
function excludesSerein(entries: unknown, scope: SwitchScope): boolean {
  const names = ['serein.js', 'extensions/serein.js', withSlashes(extensionPath(scope))];
  const patterns = asList(entries)
    .map(asText)
    .filter((entry) => /^[-!]/.test(entry));
  return patterns.some((entry) =>
    names.some((name) => globToRegExp(expandHome(entry.slice(1).replace(/^\.\//, ''), scope.machine.home)).test(name)),
  );
}

export const pi: PluginAdapter = {
  id: 'pi',
  offSwitches: [
    {
      file: /\/\.pi\/(agent\/)?settings\.json$/i,
      text: /"[-!][^"]*serein/i,
      setting: { at: ['extensions'], layers: PLUGIN_LAYERS, isOff: excludesSerein },
    },
  ],
  attach,
};
