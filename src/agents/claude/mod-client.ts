// The part of the mod that reaches the guard. Claude Code gives a mod no Node APIs, so it sends each request through
// one child that it holds open. mod-requests.ts is the other end.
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

/** Defines `ask($, request)`, and `lastAsked`. */
export const modClientSource = (
  machine: Machine,
): string => String.raw`const HELD_ARGV = ${JSON.stringify(launcherArgv(machine, 'hook claude --held'))};
const HOOK_ARGV = ${JSON.stringify(launcherArgv(machine, 'hook claude'))};
// Not the session's folder, which may have been deleted.
const START_FOLDER = '/';
const PIECE = 500000;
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
    if (!(await readLine($, token))) return {};
  }
  const [reply] = await Promise.all([readLine($, token), sendLine($, token, lineOf(request))]);
  const answer = JSON.parse(reply);
  held = token;
  return answer;
}

// The slower way: for when the held child has failed, and for a Claude Code that is too old to hold one.
async function askAsHook($, request) {
  const stdin = lineOf({ session_id: await $.session.id(), fromMod: request });
  const { exitCode, stdout } = await $.process.run(HOOK_ARGV, { stdin, cwd: START_FOLDER });
  return exitCode === ${ABSENT} ? {} : JSON.parse(stdout);
}

function ask($, request) {
  lastAsked = Date.now();
  const result = queue.then(() => askHeldChild($, request)).catch(() => askAsHook($, request));
  queue = result.catch(() => {});
  return result;
}`;
