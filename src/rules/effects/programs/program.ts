// What a row in the table of programs can say, and how a row is followed.
import { UNKNOWN } from '../../parse/syntax';
import type { RuleId } from '../../verdict';
import type { Shell } from '../shell';
import type { Removal } from '../trace';
import { joinValues, NOTHING, UNKNOWN_TEXT, type Value } from '../value';
import { Options } from './options';

/** The operands, or the values of some options, as in `-o --output`. */
type WhichArguments = 'operands' | `-${string}`;

export interface Invocation {
  readonly shell: Shell;
  readonly name: string;
  readonly args: readonly Value[];
  readonly options: Options;
  readonly input: Value;
}

/** Lists of names and of options are written with spaces between them. A subcommand is named as in `git:add`. */
export interface Program {
  readonly names: string;
  /** The options that take a value. */
  readonly valueOptions?: string;
  /** Its options end at the first operand. */
  readonly stopsAtOperand?: boolean;
  /** The options with which it does nothing that matters here. */
  readonly harmlessWith?: string;
  /** It prints something made of these files, or of its input where none is named. */
  readonly reads?: WhichArguments;
  /** Its output goes to these files, where any is named. */
  readonly writes?: WhichArguments;
  /** It runs the command that comes after this many operands. */
  readonly wraps?: number;
  /** For what the fields above cannot say. It gives what the program prints, and adds any other effect. */
  readonly follow?: (call: Invocation) => Value;
  /** Commands, each with the rule that refuses it in the tests' sample project. The tests run every one. */
  readonly examples: Readonly<Record<string, RuleId | 'allow'>>;
}

export const isStandardInput = ({ text }: Value): boolean => text === '-' || text === '/dev/stdin';

/** The content of the files, or standard input where there are none. */
export function contentOf({ shell, input }: Invocation, files: readonly Value[]): Value {
  const contents = files.map((file) => (isStandardInput(file) ? input : shell.open(file)));
  // An operand that is no file may be the value of an option, as in `fold -w 9`.
  const namesFile = shell.paths(files).some((path) => shell.trace.exists(path));
  return joinValues(namesFile ? contents : [input, ...contents]);
}

/** The script or the patterns of grep or sed, which come from options or else from the first operand, and the files. */
export function splitScriptFromFiles(given: Value[], operands: Value[]): { script: Value; files: Value[] } {
  if (given.length > 0) return { script: joinValues(given, '\n'), files: operands };
  return { script: operands[0] ?? NOTHING, files: operands.slice(1) };
}

/** Sends output to the files that are named, and gives what is still printed. */
export function writeOutput(shell: Shell, files: readonly Value[], output: Value): Value {
  const paths = shell.paths(files.filter(({ text }) => text !== '-'));
  for (const path of paths) shell.trace.write(path, output);
  return paths.length > 0 ? NOTHING : output;
}

export function remove(shell: Shell, paths: readonly string[], how?: Omit<Removal, 'kind' | 'paths'>): Value {
  shell.trace.add({ kind: 'remove', paths, ...how });
  return UNKNOWN_TEXT;
}

/** For `sed -i` and its kin, whose result cannot be known. */
export function editInPlace(shell: Shell, files: readonly Value[], script: Value): Value {
  for (const path of shell.paths(files)) shell.trace.write(path, script, 'script');
  return NOTHING;
}

/** Runs a command that may start with `NAME=value` words. */
export function runWrapped({ shell, input }: Invocation, words: readonly Value[]): Value {
  const inner = shell.fork();
  return inner.run(inner.assignWords(words), input);
}

export function followRow(row: Program, given: Omit<Invocation, 'options'>): Value {
  const options = new Options(given.args, row.valueOptions, row.stopsAtOperand || row.wraps !== undefined);
  if (row.harmlessWith && options.has(row.harmlessWith)) return UNKNOWN_TEXT;
  const call = { ...given, options };
  if (row.wraps !== undefined) return runWrapped(call, options.operands.slice(row.wraps));

  const pick = (which: WhichArguments): Value[] => (which === 'operands' ? options.operands : options.values(which));
  let output = UNKNOWN_TEXT;
  if (row.follow) output = row.follow(call);
  else if (row.reads) output = { ...contentOf(call, pick(row.reads)), text: UNKNOWN };
  return row.writes ? writeOutput(call.shell, pick(row.writes), output) : output;
}
