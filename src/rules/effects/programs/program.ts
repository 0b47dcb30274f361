// What a row in the table of programs can say, and how a row is played.
import { UNKNOWN } from '../../parse/syntax';
import type { RuleId } from '../../verdict';
import type { Shell } from '../shell';
import type { Removal } from '../trace';
import { join, NOTHING, OPAQUE, type Value } from '../value';
import { Options } from './options';

/** Which arguments are meant: the operands, or the values of some options, as in `-o --output`. */
type Place = 'operands' | `-${string}`;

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
  readonly valued?: string;
  /** Its options end at the first operand. */
  readonly stopsAtOperand?: boolean;
  /** The options with which it does nothing that matters here. */
  readonly unless?: string;
  /** It prints something made of these files, or of its input where none is named. */
  readonly reads?: Place;
  /** Its output goes to these files, where any is named. */
  readonly writes?: Place;
  /** It changes these files in a way that cannot be known. */
  readonly rewrites?: Place;
  readonly removes?: Place;
  readonly sends?: 'input';
  /** It runs the command that comes after this many operands. */
  readonly wraps?: number;
  /** For what the fields above cannot say. It gives what the program prints, and adds any other effect. */
  readonly follow?: (call: Invocation) => Value;
  /** Commands, each with the rule that refuses it in the tests' sample project. The tests run every one. */
  readonly examples: Readonly<Record<string, RuleId | 'allow'>>;
}

/** The content of the files, or standard input where there are none. */
export function contentOf({ shell, input }: Invocation, files: readonly Value[]): Value {
  const contents = files.map((file) => (/^(-|\/dev\/stdin)$/.test(file.text) ? input : shell.open(file)));
  // An operand that is no file may be the value of an option, as in `fold -w 9`.
  const namesFile = shell.paths(files).some((path) => shell.trace.exists(path));
  return join(namesFile ? contents : [input, ...contents]);
}

/** Sends output to the files that are named, and gives what is still printed. */
export function writeOutput(shell: Shell, files: readonly Value[], output: Value): Value {
  const paths = shell.paths(files.filter(({ text }) => text !== '-'));
  for (const path of paths) shell.trace.write(path, output);
  return paths.length > 0 ? NOTHING : output;
}

export function remove(shell: Shell, paths: readonly string[], how?: Omit<Removal, 'kind' | 'paths'>): Value {
  shell.trace.add({ kind: 'remove', paths, ...how });
  return OPAQUE;
}

/** For `sed -i` and its kin. */
export function editInPlace(shell: Shell, files: readonly Value[], script: Value): Value {
  for (const path of shell.paths(files)) shell.trace.write(path, script, 'script');
  return NOTHING;
}

export function runWrapped({ shell, input }: Invocation, words: readonly Value[]): Value {
  const inner = shell.fork();
  return inner.run(inner.assignWords(words), input);
}

export function playRow(row: Program, given: Omit<Invocation, 'options'>): Value {
  const options = new Options(given.args, row.valued, row.stopsAtOperand || row.wraps !== undefined);
  if (row.unless && options.has(row.unless)) return OPAQUE;
  const call = { ...given, options };
  const { shell, input } = call;
  const at = (place: Place | undefined): Value[] => (place === 'operands' ? options.operands : options.values(place));

  if (row.removes) remove(shell, shell.paths(at(row.removes)));
  if (row.sends) shell.trace.add({ kind: 'send', value: input });
  if (row.rewrites) editInPlace(shell, at(row.rewrites), NOTHING);
  if (row.wraps !== undefined) return runWrapped(call, options.operands.slice(row.wraps));
  const output = row.follow?.(call) ?? (row.reads ? { ...contentOf(call, at(row.reads)), text: UNKNOWN } : OPAQUE);
  return writeOutput(shell, at(row.writes), output);
}
