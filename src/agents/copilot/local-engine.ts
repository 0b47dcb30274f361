// The editor's default engine. It can refuse or rewrite a call and hold back a prompt, but replace no text.
import { asText, type JsonObject } from '../../core/json';
import { unique } from '../../core/text';
import type { Hook, HookRun } from '../adapter';
import { refusalOfKeptPrompt } from '../blocked-chats';
import { addContext, blockWith, callEvent, denyToolUse, promptEvent, resultEvent } from '../common-hooks';
import { filteredCommand } from '../output-filter';
import { followTerminal, terminalFolder } from './terminal';
import { LOCAL_TOOLS } from './tools';

export const isLocalEngine = (payload: JsonObject): boolean =>
  'tool_use_id' in payload || 'transcript_path' in payload || Object.hasOwn(LOCAL_TOOLS, asText(payload.tool_name));

const TERMINAL_TOOLS = ['run_in_terminal', 'send_to_terminal'];

/** Their results are text from a terminal that no filter has seen. */
const UNFILTERED_TOOLS = ['terminal_last_command', 'terminal_selection', 'run_task', 'get_task_output'];

const UNFILTERED_OUTPUT =
  "Serein refused this call (unmasked-terminal), because it would hand over a terminal's text, in which secrets cannot be masked. " +
  'Instead, run the command with run_in_terminal, where they are.';

/** The editor asks for the title before it runs any hook, and has no setting against that. */
const SENT_FOR_TITLE =
  "If this was the chat's first message, the editor has already sent it to get a title, so rotate that secret.";

/** A command is judged in the terminal's folder and in the project's, where a new terminal starts. */
function decodeCall(run: HookRun): ReturnType<Hook['decode']> {
  const isInTerminal = TERMINAL_TOOLS.includes(asText(run.payload.tool_name));
  const folders = unique([isInTerminal ? terminalFolder(run) : run.folder, run.folder]);
  const calls = folders.flatMap((folder) => callEvent({ ...run, folder }, LOCAL_TOOLS).calls);
  return [{ ...callEvent(run, LOCAL_TOOLS), calls, canMask: false }];
}

function filterOutput(run: HookRun): object | undefined {
  const { payload, guard } = run;
  const tool = asText(payload.tool_name);
  if (UNFILTERED_TOOLS.includes(tool)) return guard.isOn('masking') ? denyToolUse(UNFILTERED_OUTPUT) : undefined;
  if (tool !== 'create_and_run_task' && !TERMINAL_TOOLS.includes(tool)) return undefined;

  const [call] = callEvent(run, LOCAL_TOOLS).calls;
  // One word sent to a terminal is the answer to a question, such as which package manager to use.
  if (tool === 'send_to_terminal' && call?.kind === 'shell' && !/\s/.test(call.command.trim())) return undefined;
  const command = filteredCommand(call, guard);
  if (command === undefined) return undefined;
  // A task is saved in the project, where the path of this user's filter does not belong.
  if (tool === 'create_and_run_task') return denyToolUse(UNFILTERED_OUTPUT);
  // With no decision beside it, the editor still asks for the user's approval.
  const updatedInput = { ...(payload.tool_input as JsonObject), command };
  return { hookSpecificOutput: { hookEventName: 'PreToolUse', updatedInput } };
}

export const LOCAL_HOOKS = {
  UserPromptSubmit: {
    decode: (run) => [promptEvent(run)],
    encode({ refusal }, { guard, payload }) {
      const reason = refusalOfKeptPrompt(guard, asText(payload.session_id), refusal);
      return blockWith(refusal ? `${reason} ${SENT_FOR_TITLE}` : reason);
    },
  },
  PreToolUse: {
    decode: decodeCall,
    encode: ({ refusal }, run) => (refusal ? denyToolUse(refusal) : filterOutput(run)),
  },
  PostToolUse: {
    decode(run) {
      if (run.payload.tool_name === 'run_in_terminal') followTerminal(run);
      return [resultEvent(run)];
    },
    encode: ({ notice }) => addContext('PostToolUse', notice),
  },
} satisfies Record<string, Hook>;
