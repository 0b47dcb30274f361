// The mod runs inside Claude Code, which gives it no Node APIs, so it hands each text to the guard through one
// child that it holds open. mod-requests.ts is the other end.
import type { Machine } from '../../platform/machine';
import { LAUNCHER } from '../../state/record';

const ABSENT = 111;

const launcherArgv = ({ platform }: Machine, words: string): string[] =>
  platform === 'win32'
    ? [
        'powershell',
        '-NoProfile',
        '-Command',
        `if (Test-Path ~${LAUNCHER}.cmd) { & (Convert-Path ~${LAUNCHER}.cmd) ${words} } else { exit ${ABSENT} }`,
      ]
    : ['/bin/sh', '-c', `test -f "$HOME${LAUNCHER}" || exit ${ABSENT}; exec /bin/sh "$HOME${LAUNCHER}" ${words}`];

export const modSource = (
  machine: Machine,
): string => String.raw`// Managed by Serein. To remove it, run: ~${LAUNCHER} unprotect
const HELD_ARGV = ${JSON.stringify(launcherArgv(machine, 'hook claude --held'))};
const HOOK_ARGV = ${JSON.stringify(launcherArgv(machine, 'hook claude'))};
// Not the session's folder, which may have been deleted.
const START_FOLDER = '/';
const WITHHELD = 'Serein could not check this text for secrets, so it is withheld. Ask the user to run "Serein: Verify protection".';
const PIECE = 500000;
// The hook must find that the mod was heard from lately, or the shield takes the mod for unloaded.
const QUIET_MILLISECONDS = 20000;
const calls = new Map();
const maskedAttachments = new Set();
let lastAsked = 0;
let held;
let queue = Promise.resolve();

// The child's next line, or undefined where Serein is not installed.
async function readLine($, token) {
  let line = '';
  while (!line.endsWith('\n')) {
    const piece = await $.process.read({ token });
    if (piece.exit?.code === ${ABSENT}) return undefined;
    if (piece.exit) throw new Error('Serein stopped.');
    if (piece.stream === 'stdout') line += piece.text;
  }
  return line;
}

async function sendLine($, token, line) {
  for (let at = 0; at < line.length; at += PIECE) await $.process.send({ token, text: line.slice(at, at + PIECE) });
}

// ASCII only, so that no piece ends inside a character.
const lineOf = (value) =>
  JSON.stringify(value).replace(/[^ -~]/g, (c) => '\\u' + c.charCodeAt(0).toString(16).padStart(4, '0')) + '\n';

async function askHeldChild($, request) {
  // It is put back only after a whole answer, so that a failed exchange cannot shift later answers.
  let token = held;
  held = undefined;
  if (!token) {
    token = (await $.process.open({ argv: HELD_ARGV, cwd: START_FOLDER })).token;
    if (!(await readLine($, token))) return request.value;
  }
  const [reply] = await Promise.all([readLine($, token), sendLine($, token, lineOf(request))]);
  const answer = JSON.parse(reply);
  held = token;
  return answer.value ?? request.value;
}

// The slower way: for when the held child has failed, and for a Claude Code that is too old to hold one.
async function askAsHook($, request) {
  const stdin = lineOf({ session_id: await $.session.id(), fromMod: request });
  const { exitCode, stdout } = await $.process.run(HOOK_ARGV, { stdin, cwd: START_FOLDER });
  return exitCode === ${ABSENT} ? request.value : (JSON.parse(stdout).value ?? request.value);
}

async function mask($, name, value, call) {
  const request = { folder: await $.session.cwd(), name, value, ...call };
  lastAsked = Date.now();
  const result = queue.then(() => askHeldChild($, request)).catch(() => askAsHook($, request));
  queue = result.catch(() => {});
  return result;
}

async function maskAttachment($, text) {
  const masked = await mask($, 'prompt', text);
  if (maskedAttachments.size > 50) maskedAttachments.clear();
  maskedAttachments.add(masked);
  return masked;
}

async function maskBlock($, name, block) {
  // An attachment comes by again as a row, in a wrapper.
  if (maskedAttachments.delete(block.text?.replace(/^<system-reminder>\n|\n<\/system-reminder>$/g, ''))) return block;
  if (block.type !== 'tool_result') return mask($, name, block);
  const id = block.tool_use_id;
  const content = await mask($, 'tool output', block.content ?? '', { id, isError: block.is_error, ...calls.get(id) });
  calls.delete(id);
  return { ...block, content };
}

const withholdTexts = (content) =>
  typeof content === 'string'
    ? WITHHELD
    : content.map((block) =>
        block.type === 'tool_result' ? { ...block, content: WITHHELD } : block.type === 'text' ? { ...block, text: WITHHELD } : block,
      );

export function register(on) {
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

  on('prompt.submit', async ($, e, next) => next({ ...e, text: await mask($, 'prompt', e.text) }))
    .catch(($, e, next) => (next.called ? next(e) : { drop: WITHHELD }));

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
