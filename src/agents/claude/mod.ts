// The mod runs inside Claude Code, and has the guard mask each text before it joins the conversation.
import type { Machine } from '../../platform/machine';
import { LAUNCHER } from '../../state/record';
import { claudeHook } from '../hook-command';
import { modClientSource } from './mod-client';

export const modSource = (
  machine: Machine,
): string => String.raw`// Managed by Serein. To remove it, run: ~${LAUNCHER} unprotect
${modClientSource(machine)}

const HOOK_COMMAND = ${JSON.stringify(claudeHook(machine))};
const WITHHELD = 'Serein could not check this text for secrets, so it is withheld. Ask the user to run "Serein: Verify protection".';
// The hook must find that the mod was heard from lately, or the shield takes the mod for unloaded.
const QUIET_MILLISECONDS = 20000;
// The terminal, Remote Control, and an editor or a script. Other prompts are notifications, or come from other agents.
const FROM_PERSON = ['composer', 'bridge', 'sdk'];
// For each call whose row is still to come: its tool and input, and the text that the guard has passed.
const calls = new Map();
const maskedAttachments = new Set();
// Whether one of the user's PostToolUse hooks sends the result to a model.
let hookAsksModel = false;

async function mask($, name, value, details) {
  const answer = await ask($, { folder: await $.session.cwd(), name, value, ...details });
  return answer.value ?? value;
}

async function maskAttachment($, text) {
  const masked = await mask($, 'prompt', text);
  if (maskedAttachments.size > 50) maskedAttachments.clear();
  maskedAttachments.add(masked);
  return masked;
}

// True where a row shows nothing but a command's output, or a file's numbered lines, that the guard has passed.
const showsOnly = (content, text) =>
  typeof content === 'string' && (content === text || content.replace(/^\d+\t/gm, '') === text);

async function maskResult($, block) {
  const id = block.tool_use_id;
  const { passedText, ...call } = calls.get(id) ?? {};
  calls.delete(id);
  if (showsOnly(block.content, passedText)) return block;
  return { ...block, content: await mask($, 'tool output', block.content ?? '', { id, isError: block.is_error, ...call }) };
}

async function maskBlock($, name, block) {
  // An attachment comes by again as a row, in a wrapper.
  if (maskedAttachments.delete(block.text?.replace(/^<system-reminder>\n|\n<\/system-reminder>$/g, ''))) return block;
  return block.type === 'tool_result' ? maskResult($, block) : mask($, name, block);
}

const withoutOwnHook = (groups) =>
  groups.map((group) => ({ ...group, hooks: group.hooks.filter(({ command }) => command !== HOOK_COMMAND) }));

const withholdTexts = (content) =>
  typeof content === 'string'
    ? WITHHELD
    : content.map((block) =>
        block.type === 'tool_result' ? { ...block, content: WITHHELD } : block.type === 'text' ? { ...block, text: WITHHELD } : block,
      );

export function register(on) {
  // While the mod is loaded it does the work of Serein's PostToolUse hook, which then need not start a process.
  on('settings.read', async ($, e, next) => {
    const read = await next(e);
    const hooks = read.value?.hooks;
    if (e.source || !hooks?.PostToolUse) return read;
    hookAsksModel = hooks.PostToolUse.some((group) => group.hooks.some(({ type }) => type === 'prompt' || type === 'agent'));
    return { ...read, value: { ...read.value, hooks: { ...hooks, PostToolUse: withoutOwnHook(hooks.PostToolUse) } } };
  });

  // If this fails, or the user's own hook replaces the result, its row is still masked.
  on('classic.PostToolUse', async ($, e, next) => {
    const { updatedToolOutput, additionalContext } = (await ask($, { hookPayload: e })).hookSpecificOutput ?? {};
    const output = updatedToolOutput ?? e.tool_response;
    const call = calls.get(e.tool_use_id);
    if (call) call.passedText = output?.stdout ?? output?.file?.content;
    // A hook that is a command keeps the real result, since it may write that to a file.
    const theirs = await next(hookAsksModel ? { ...e, tool_response: output } : e);
    // Where Claude Code read its hooks before this mod loaded, Serein's own has run too, and its answer would win.
    const isReplaced = theirs.updatedMCPToolOutput && e.tool_name.startsWith('mcp__');
    const result = isReplaced ? { ...theirs, updatedToolOutput: undefined } : { updatedToolOutput, ...theirs };
    return additionalContext ? { ...result, additionalContext: [additionalContext, ...(result.additionalContext ?? [])] } : result;
  });

  // The model's own words hold no secret, but its calls say where their results come from.
  on('session.append', { door: 'response', message: { content: { type: 'tool_use' } } }, async ($, e, next) => {
    for (const { type, id, name, input } of e.message.content)
      if (type === 'tool_use') calls.set(id, { tool: name, input });
    if (Date.now() - lastAsked > QUIET_MILLISECONDS) await mask($, 'tool output', '').catch(() => {});
    return next(e);
  }).catch(($, e, next) => next(e));

  // Every other row that holds anything. Each hook leaves an empty row, and hearing one costs a millisecond.
  on('session.append', { door: /^(?!response$)/, message: { content: [{ type: /./ }, /./] } }, async ($, e, next) => {
    const { content } = e.message;
    const name = e.door === 'prompt' || e.door === 'queue' ? 'prompt' : 'tool output';
    const masked = await (Array.isArray(content) ? Promise.all(content.map((block) => maskBlock($, name, block))) : mask($, name, content));
    return next({ ...e, message: { ...e.message, content: masked } });
  }).catch(($, e, next) => next({ ...e, message: { ...e.message, content: withholdTexts(e.message.content) } }));

  on('prompt.submit', async ($, e, next) => {
    const startsTurn = !e.turnId && FROM_PERSON.includes(e.origin?.kind);
    return next({ ...e, text: await mask($, 'prompt', e.text, { startsTurn }) });
  }).catch(($, e, next) => (next.called ? next(e) : { drop: WITHHELD }));

  on('prompt.attachment', async ($, e, next) => next({ ...e, text: await maskAttachment($, e.text) }))
    .catch(($, e, next) => next({ ...e, text: WITHHELD }));

  on('skill.prompt', async ($, e, next) => next({ ...e, text: await mask($, 'prompt', e.text) }))
    .catch(($, e, next) => next({ ...e, text: WITHHELD }));

  // Commands such as /btw, /goal and /compact send their arguments in requests of their own.
  on('command.run', { args: /./ }, async ($, e, next) => next({ ...e, args: await mask($, 'prompt', e.args) }))
    .catch(($, e, next) => (next.called ? next(e) : { text: WITHHELD }));

  on('tool.describe', { tool: /^mcp__/ }, async ($, e, next) => {
    const described = await next(e);
    return { ...described, description: await mask($, 'tool output', described.description) };
  }).catch(() => ({ description: WITHHELD }));
}
`;
