// Puts the streaming filter in front of the simple commands that can print secrets while they still run.
// The rest of the line is left as it is, since agents judge a command line by its simple commands.
import { shellWord } from '../../core/text';
import type { Dialect } from '../call';
import { isKnownProgram, programName } from '../effects/programs/table';
import { parsePosix } from '../parse/posix';
import { parsePowerShell } from '../parse/powershell';
import { type Node, textOf } from '../parse/syntax';
import { innerCommands } from './inner-commands';

const oneOf = (...lines: string[]): Set<string> => new Set(lines.join(' ').split(' '));

/** These are filtered even where the hook's PATH lacks them, since the agent's shell may have its own. */
const MAY_RUN_LONG = oneOf(
  'npm npx pnpm yarn bun bunx node nodemon deno tsx ts-node vite next jest vitest prisma wrangler vercel dotenv dotenvx',
  'turbo python pytest uv poetry pipenv flask uvicorn gunicorn alembic ruby bundle rails rake php composer perl go cargo',
  'dotnet java mvn gradle mix make just task sh bash zsh dash pwsh powershell docker docker-compose podman kubectl helm',
  'terraform psql mysql mongosh redis-cli aws gcloud az ansible-playbook curl wget ssh nc ncat socat gh watch',
);
const WRAPPERS = oneOf('env timeout gtimeout nohup nice stdbuf setsid cross-env xargs');
const LEFT_ALONE = oneOf(
  // These end at once. Filtering them would cost time, and an agent's own list of safe commands would miss them.
  'mkdir rmdir touch kill pkill which whereis type whoami id seq stat file uname expr date du df tree nproc hostname',
  'numfmt pgrep lsof unzip wait time umask ulimit hash getopts cmd where',
  // Version managers are shell functions too, which the filter would skip.
  'serein conda mamba micromamba pyenv rbenv nodenv jenv goenv rvm asdf mise fnm',
);
const VIEWER = /^(cat|head|tail|grep|rg|sed|awk|cut|sort|uniq|tr|tee|jq|git (log|show|diff|grep))( |$)/;
/** On Windows the launcher is a batch file, and cmd would take these for its own. */
const BATCH_SYNTAX = /[&|<>^%"]/;

interface FilterSetting {
  readonly launcher: string;
  /** Whether one of the user's own rules starts with these words. Such a command is left alone. */
  readonly hasRule: (words: readonly string[]) => boolean;
  /** Where PATH has a program. */
  readonly locate: (name: string) => string | undefined;
  readonly dialect?: Dialect;
  /** The folder of a stand-in that filters this command under its program's own name, so that a rule for it still matches. */
  readonly standIn?: (words: readonly string[], option: string) => string | undefined;
}

interface Command {
  /** Where it starts in the source. */
  readonly start: number;
  /** A word that is not plain text is empty. */
  readonly words: string[];
  /** Which of its streams reach the agent as they are. Masks must not get into a file or another program's input. */
  readonly stdout: boolean;
  readonly stderr: boolean;
}

function commandsIn(node: Node, stdout: boolean, stderr: boolean): Command[] {
  switch (node.kind) {
    case 'simple': {
      // The filter would not pass on the descriptor of a <(...).
      const substitutesFile = node.words.flat().some((piece) => piece.kind === 'command' && piece.asFile);
      const words = node.words.map((word) => textOf(word) ?? '');
      return substitutesFile ? [] : [{ start: node.start, words, stdout, stderr }];
    }
    case 'pipeline':
      return node.stages.flatMap((stage, at) => commandsIn(stage, stdout && at === node.stages.length - 1, stderr));
    case 'sequence':
    case 'conditional':
      return node.steps.flatMap((step) => commandsIn(step, stdout, stderr));
    case 'loop':
      return commandsIn(node.body, stdout, stderr);
    case 'function':
      return [];
    case 'redirected': {
      const shown = [false, stdout, stderr];
      for (const { kind, descriptor, target } of node.redirects) {
        if (descriptor > 2) return [];
        shown[descriptor] = kind === 'join' && (shown[Number(textOf(target))] ?? false);
      }
      return commandsIn(node.body, shown[1] === true, shown[2] === true);
    }
  }
}

const followsFile = ([name = '', ...args]: readonly string[]): boolean =>
  programName(name) === 'tail' && args.some((word) => /^-(\w*[fF]|-follow)/.test(word));

/** True for the project's code, a file that is followed, and any program that Serein knows nothing about. */
function mayRunLong(words: readonly string[], locate: FilterSetting['locate']): boolean {
  const [first = '', ...rest] = words;
  const name = programName(first);
  if (WRAPPERS.has(name)) {
    const inner = rest.findIndex((word) => !/^-|^\d|=|^[A-Z]+$|^\{\}$/.test(word));
    // What needs a timeout may not end by itself.
    return inner >= 0 && (name.endsWith('timeout') || mayRunLong(rest.slice(inner), locate));
  }
  if (MAY_RUN_LONG.has(name) || followsFile(words)) return true;
  if (!/^[\w .:/\\-]+$/.test(first) || /\.ps1$/i.test(first) || LEFT_ALONE.has(name)) return false;
  if (/[/\\]/.test(first)) return !(isKnownProgram(name) && /^\/(usr\/)?s?bin\//.test(first));
  return !isKnownProgram(name) && locate(first) !== undefined;
}

const streamOption = ({ stdout, stderr }: Command): string =>
  stdout && stderr ? '' : stdout ? '--stdout-only' : '--stderr-only';

/** The launcher's path is written out: a variable would keep the agent from splitting the line into its commands. */
function filterFor(command: Command, { launcher, dialect }: FilterSetting): string {
  const program = dialect === 'powershell' ? `& '${launcher.replaceAll("'", "''")}'` : shellWord(launcher);
  return [program, 'run --no-env', streamOption(command), '-- '].filter(Boolean).join(' ');
}

export function withFilter(source: string, setting: FilterSetting): string {
  const isPowerShell = setting.dialect === 'powershell';
  const { root, partial } = isPowerShell ? parsePowerShell(source) : parsePosix(source);
  const all = partial ? [] : commandsIn(root, true, true);
  const longRunning = all.filter(({ words }) => mayRunLong(words, setting.locate));
  if (longRunning.length === 0 && !all.some(({ words }) => words[0] === 'sleep')) return source;
  // The agent may look inside `bash -c`, and it has a check of its own for rm.
  const isJudged = ({ words }: Command): boolean =>
    innerCommands(words).some((inner) => inner[0] === 'rm' || inner[0] === 'sudo' || setting.hasRule(inner));
  const canTakeFilter = ({ start, words, stdout, stderr }: Command): boolean =>
    start >= 0 && (stdout || stderr) && !(isPowerShell && BATCH_SYNTAX.test(words.join('')));

  const prefixes = new Map<Command, string>();
  let matchesRule = all.some(isJudged);
  for (const command of longRunning.filter((one) => canTakeFilter(one) && !isJudged(one))) {
    const standIn = setting.standIn?.(command.words, streamOption(command));
    prefixes.set(command, standIn ? `${shellWord(standIn)}/` : filterFor(command, setting));
    matchesRule ||= standIn !== undefined;
  }
  // While the line still runs, what a quick command has printed gets past the hook too.
  const viewers = matchesRule ? [] : all.filter((one) => one.stdout && VIEWER.test(one.words.join(' ')));
  for (const viewer of viewers.filter((one) => canTakeFilter(one) && !prefixes.has(one)))
    prefixes.set(viewer, filterFor(viewer, setting));
  let line = source;
  for (const [{ start }, prefix] of [...prefixes].sort(([a], [b]) => b.start - a.start)) {
    // PowerShell's own `&` gives way to the one in the prefix.
    line = line.slice(0, start) + prefix + line.slice(start).replace(/^& +/, '');
  }
  return line;
}
