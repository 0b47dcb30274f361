// Follows a command line without running it. Each step gives what it would print, and adds its effects to the trace.
import type { Dialect } from '../call';
import { parsePosix } from '../parse/posix';
import { parsePowerShell } from '../parse/powershell';
import { type Loop, MOST_NESTING, type Node, type Redirected, type Simple, TooComplex, textOf } from '../parse/syntax';
import { expandWord, wordValue } from './expand';
import { followProgram } from './programs/table';
import type { Follower, Shell } from './shell';
import { guessOutput } from './unparsed';
import { isKnown, joinValues, NOTHING, textsOf, UNKNOWN_TEXT, type Value } from './value';

const LONGEST_COMMAND = 4 * 1024 * 1024;
const MOST_COMMANDS = 20_000;
/** A loop is followed for this many ordinary items, and for every secret file. */
const ORDINARY_TURNS = 12;
const STANDARD_OUTPUT = /^\/dev\/(stdout|fd\/1)$/;
/** An assignment in front of one of these is made in the shell itself. */
const RUNS_IN_SHELL = /^(read|source|\.|eval|export)$/;

/** What a command reads, once its `<`, `<<` and `<<<` are taken into account. */
function redirectInput(shell: Shell, { redirects }: Redirected, given: Value): Value {
  let input = given;
  for (const { kind, target } of redirects) {
    if (kind === 'text') input = wordValue(shell, target);
    if (kind !== 'read') continue;
    const files = expandWord(shell, target);
    shell.trace.mention(shell.folder, textsOf(files));
    input = joinValues(files.map((file) => shell.open(file)));
  }
  return input;
}

/** Writes a command's output where its `>`, `>>` and `>&` say, and gives what is still printed. */
function redirectOutput(shell: Shell, { redirects }: Redirected, output: Value): Value {
  let printed = output;
  for (const { kind, descriptor, target } of redirects) {
    if (kind === 'read' || kind === 'text') continue;
    const typed = kind === 'join' ? `/dev/fd/${textOf(target) === '1' ? 1 : 2}` : expandWord(shell, target)[0]?.text;
    const path = shell.path(typed ?? '');
    if (STANDARD_OUTPUT.test(path)) continue;
    const isOutput = descriptor === 1;
    shell.trace.write(path, isOutput ? printed : UNKNOWN_TEXT, kind === 'append' ? 'append' : 'replace');
    if (isOutput) printed = NOTHING;
  }
  return printed;
}

function followSimple(shell: Shell, { assignments, words }: Simple, input: Value): Value {
  const args = words.flatMap((word) => expandWord(shell, word));
  const isForOneCommand = assignments.length > 0 && args[0] && !RUNS_IN_SHELL.test(args[0].text);
  const inner = isForOneCommand ? shell.fork() : shell;
  for (const { name, words: items, isArray } of assignments) {
    if (isArray) inner.arrays.add(name);
    const values = items.flatMap((word) => (isArray ? expandWord(shell, word) : wordValue(shell, word)));
    inner.assign(name, joinValues(values, '\n'));
  }
  return inner.run(args, input);
}

export class CommandFollower implements Follower {
  #commands = 0;
  #depth = 0;

  followSource(shell: Shell, source: string, input: Value, dialect: Dialect): Value {
    if (source.length > LONGEST_COMMAND) throw new TooComplex();
    const { root, partial } = dialect === 'posix' ? parsePosix(source) : parsePowerShell(source);
    shell.dotGlob ||= dialect === 'powershell';
    const output = this.#nest(() => this.followNode(shell, root, input));
    return partial ? joinValues([output, guessOutput(shell, source)]) : output;
  }

  /** Follows a program or a function, given its name and arguments. */
  followCommand(shell: Shell, [name, ...args]: readonly Value[], input: Value): Value {
    if (++this.#commands > MOST_COMMANDS) throw new TooComplex();
    if (!name) return NOTHING;
    shell.trace.mention(shell.folder, textsOf(args));
    if (shell.tracing) shell.trace.add({ kind: 'show', value: { ...joinValues(args), doubt: undefined } });
    const body = shell.functions.get(name.text);
    if (!body) {
      // The folder of `"$DIR"/cat` does not matter.
      const isNamed = isKnown(name) || /\/[\w.-]+$/.test(name.text);
      return this.#nest(() => followProgram(shell, isNamed ? name.text : '', args, input));
    }
    const inner = shell.fork();
    // A function that calls itself is followed once.
    inner.functions.delete(name.text);
    inner.setArguments(args);
    return this.#nest(() => this.followNode(inner, body, input));
  }

  followNode(shell: Shell, node: Node, input: Value): Value {
    switch (node.kind) {
      case 'simple':
        return followSimple(shell, node, input);
      case 'pipeline':
        return this.#followPipeline(shell, node.stages, input);
      case 'sequence':
        return this.#followSteps(node.subshell ? shell.fork() : shell, node.steps, input);
      case 'conditional':
        return shell.trace.underCondition(() => this.#followSteps(shell, node.steps, input));
      case 'loop':
        return this.#followLoop(shell, node, input);
      case 'redirected':
        return this.#followRedirected(shell, node, input);
      case 'function':
        shell.functions.set(node.name, node.body);
        return NOTHING;
    }
  }

  #nest(follow: () => Value): Value {
    if (++this.#depth > MOST_NESTING) throw new TooComplex();
    const output = follow();
    this.#depth--;
    return output;
  }

  #followSteps(shell: Shell, steps: readonly Node[], input: Value): Value {
    return joinValues(steps.map((step) => this.followNode(shell, step, input)));
  }

  #followPipeline(shell: Shell, stages: readonly Node[], input: Value): Value {
    let output = input;
    for (const stage of stages) output = this.followNode(stages.length > 1 ? shell.fork() : shell, stage, output);
    return output;
  }

  #followLoop(shell: Shell, { name, words, body }: Loop, input: Value): Value {
    const items = words.flatMap((word) => expandWord(shell, word));
    const turns = items.filter(({ text }, at) => at < ORDINARY_TURNS || shell.world.isProtected(shell.path(text)));
    const outputs = turns.map((item) => {
      shell.assign(name, item);
      return this.followNode(shell, body, input);
    });
    return joinValues(outputs);
  }

  #followRedirected(shell: Shell, node: Redirected, given: Value): Value {
    const input = redirectInput(shell, node, given);
    const output = this.followNode(shell, node.body, input);
    // `$(< file)` has no command, and gives the file.
    const onlyReads = node.body.kind === 'simple' && node.body.words.length === 0 && input !== given;
    return redirectOutput(shell, node, onlyReads ? input : output);
  }
}
