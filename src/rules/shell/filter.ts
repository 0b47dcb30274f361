// Puts the streaming filter, `serein run`, in front of the simple commands that can print secrets while they still run.
// The rest of the line is left as it is, since agents judge a command line by its simple commands.
import { shellWord } from '../../core/text';
import type { Dialect } from '../call';
import { programName } from '../effects/programs/table';
import { parsePosix } from '../parse/posix';
import { parsePowerShell } from '../parse/powershell';
import { innerCommands } from './inner-commands';
import { type Locate, locateInLine, mayRunLong, namesIn } from './long-running';
import { type ShownCommand, shownCommands } from './shown-commands';

export interface FilterSetting {
  /** Its path is written out: a variable would keep the agent from splitting the line into its commands. */
  readonly launcher: string;
  /** Node and the CLI's script, for arguments that would not get through the batch launcher whole. */
  readonly directLauncher?: readonly [node: string, script: string];
  /** Whether one of the user's own rules starts with these words. Such a command is left alone. */
  readonly hasRule: (words: readonly string[]) => boolean;
  readonly locate: Locate;
  /** What a name stands for in the user's shell. */
  readonly aliasOf?: (name: string) => string | undefined;
  readonly dialect?: Dialect;
  /** Whether a line that is read as PowerShell really goes to cmd.exe. */
  readonly runsInCmd?: boolean;
  /** The folder of a stand-in that filters this command under its program's own name, so that a rule for it still matches. */
  readonly standIn?: (words: readonly string[], option: string) => string | undefined;
}

/** Programs that print a file and end. */
const VIEWERS = namesIn('cat head tail grep rg sed awk cut sort uniq tr tee jq');
const GIT_VIEWERS = namesIn('log show diff grep');

/** Agents have checks of their own for these, which would miss them behind the filter. */
const CHECKED_BY_AGENTS: Record<Dialect, ReadonlySet<string>> = {
  posix: namesIn('rm sudo'),
  powershell: namesIn('rm sudo remove-item ri del erase rd rmdir start-process invoke-item'),
};

/** What `serein run` cannot start as PowerShell would: a script, or Windows PowerShell's two aliases for a cmdlet. */
const POWERSHELL_ONLY = /\.ps1$|^(curl|wget)$/i;
/** What cmd.exe takes for its own in the arguments of a batch file. */
const BATCH_SYNTAX = /[&|<>^%"]/;
/** `C:/Users/Zoé B/x.cmd` or `~/x.cmd`, but not `C:/Users/O'Neil/x.cmd` or `//server/x.cmd`. */
const PLAIN_PATH = /^(?!\/\/)[\p{L}\p{M}\d_ .:~/-]+$/u;

/** Whether PowerShell can run this path without its `&`. Codex applies no rule to any part of a line that holds one. */
export const isPlainPath = (path: string): boolean => PLAIN_PATH.test(path);

const escapeSpaces = (path: string): string => path.replaceAll(' ', '` ');
const singleQuote = (text: string): string => `'${text.replace(/['‘’]/g, '$&$&')}'`;

const isViewer = ({ words: [program = '', action = ''], stdout }: ShownCommand): boolean =>
  stdout && (program === 'git' ? GIT_VIEWERS.has(action) : VIEWERS.has(program));

/** A word that is not plain text may turn out to hold anything. */
const survivesBatchFile = ({ words }: ShownCommand): boolean => words.every((word) => word && !BATCH_SYNTAX.test(word));

function canTakeFilter({ start, words, stdout, stderr }: ShownCommand, dialect: Dialect): boolean {
  if (dialect === 'powershell' && POWERSHELL_ONLY.test(words[0] ?? '')) return false;
  return start >= 0 && (stdout || stderr);
}

function streamOption({ stdout, stderr }: ShownCommand): string {
  if (stdout && stderr) return '';
  return stdout ? '--stdout-only' : '--stderr-only';
}

/** The words to put before the command, or undefined where its arguments would not arrive whole. */
function filterWords(command: ShownCommand, setting: FilterSetting): string[] | undefined {
  const run = ['run', '--no-env', streamOption(command)].filter(Boolean);
  if (setting.dialect !== 'powershell') return [shellWord(setting.launcher), ...run, '--'];
  const launcher = survivesBatchFile(command) ? ([setting.launcher] as const) : setting.directLauncher;
  if (!launcher) return undefined;
  if (setting.runsInCmd) return [...launcher.map((path) => `"${path.replaceAll('/', '\\')}"`), ...run, '--'];
  if (!isPlainPath(launcher[0])) return ['&', ...launcher.map(singleQuote), ...run, '--'];
  // Codex cannot read a line with a bare `--` either.
  return [escapeSpaces(launcher[0]), ...launcher.slice(1).map(singleQuote), ...run, "'--'"];
}

/** A change to the source from the start of its command on. */
type Rewrite = (rest: string) => string;

function throughFilter(command: ShownCommand, setting: FilterSetting): Rewrite | undefined {
  const words = filterWords(command, setting);
  const [program = ''] = command.words;
  // Behind the filter, the shell no longer expands an alias such as `python=python3`.
  const alias = setting.aliasOf && !setting.locate(program) ? setting.aliasOf(program) : undefined;
  const withAlias = (rest: string): string =>
    alias && rest.startsWith(program) ? alias + rest.slice(program.length) : rest;
  // PowerShell's own `&` would be an argument now.
  return words && ((rest) => `${words.join(' ')} ${withAlias(rest).replace(/^& +/, '')}`);
}

function throughStandIn(folder: string, command: ShownCommand, dialect: Dialect): Rewrite {
  if (dialect === 'posix') return (rest) => `${shellWord(folder)}/${rest}`;
  const [program = ''] = command.words;
  return (rest) =>
    rest.startsWith(program) && survivesBatchFile(command)
      ? `${escapeSpaces(folder)}/${program}.cmd${rest.slice(program.length)}`
      : rest;
}

export function withFilter(source: string, setting: FilterSetting): string {
  const { dialect = 'posix' } = setting;
  const { root, partial } = dialect === 'powershell' ? parsePowerShell(source) : parsePosix(source);
  const all = partial ? [] : shownCommands(root);
  const locate = dialect === 'posix' ? locateInLine(source, setting.locate) : setting.locate;
  const longRunning = all.filter(({ words }) => mayRunLong(words, locate));
  if (longRunning.length === 0 && !all.some(({ words }) => words[0] === 'sleep')) return source;

  // The agent may look inside `bash -c`.
  const isJudgedByAgent = ({ words }: ShownCommand): boolean =>
    innerCommands(words).some(
      (inner) => CHECKED_BY_AGENTS[dialect].has(programName(inner[0] ?? '')) || setting.hasRule(inner),
    );
  const rewrites = new Map<ShownCommand, Rewrite | undefined>();
  let isLineJudged = all.some(isJudgedByAgent);
  for (const command of longRunning.filter((one) => canTakeFilter(one, dialect) && !isJudgedByAgent(one))) {
    const standIn = setting.standIn?.(command.words, streamOption(command));
    rewrites.set(command, standIn ? throughStandIn(standIn, command, dialect) : throughFilter(command, setting));
    isLineJudged ||= standIn !== undefined;
  }
  // While the line still runs, what a quick command has printed gets past the hook too. But beside a command that a
  // rule allows, a filtered viewer would no longer count as safe, and the agent would ask about the line.
  const viewers = isLineJudged ? [] : all.filter((one) => isViewer(one) && canTakeFilter(one, dialect));
  for (const viewer of viewers) rewrites.set(viewer, throughFilter(viewer, setting));

  let line = source;
  const lastFirst = [...rewrites].sort(([one], [other]) => other.start - one.start);
  for (const [{ start }, rewrite] of lastFirst) if (rewrite) line = line.slice(0, start) + rewrite(line.slice(start));
  return line;
}
