// Follows a command line without running it. Each step gives what it would print, and adds its effects to the trace.
import { unique } from '../../core/text';
import type { Dialect } from '../call';
import { parsePosix } from '../parse/posix';
import { parsePowerShell } from '../parse/powershell';
import { MOST_NESTING, type Node, type Redirect, type Simple, TooComplex } from '../parse/syntax';
import { expand, wordValue } from './expand';
import { followProgram } from './programs/table';
import type { Follower, Shell } from './shell';
import { isKnown, join, NOTHING, OPAQUE, texts, type Value } from './value';

const LONGEST_COMMAND = 4 * 1024 * 1024;
const MOST_COMMANDS = 20_000;
/** A loop is followed for this many ordinary items, and for every secret file. */
const ORDINARY_TURNS = 12;
const TERMINAL = /^\/dev\/(stdout|stderr|tty|fd\/[12])$/;
/** An assignment in front of one of these is made in the shell itself. */
const RUNS_IN_SHELL = /^(read|source|\.|eval|export)$/;

const PRINTS = /\b(cat|bat|head|tail|less|more|grep|rg|sed|awk|cut|sort|nl|tac|rev|xxd|od|base64|strings|diff)\b/;
const PRINTS_ARGUMENTS = /\b(echo|printf?|curl)\b|\$\(</;
const DUMPS = /(^|[;&|({\n])\s*(printenv|env|export|set|declare -[px]|typeset)\s*($|[;&|)}\n])/;

/** For a command that did not parse, such as one in zsh's own syntax. It goes by mentions, so it errs towards refusing. */
function guessFromWords(shell: Shell, source: string): Value {
  if (DUMPS.test(source)) return shell.environment();
  // A glob qualifier or a star can hide the rest of the name.
  const words = unique(source.replaceAll('*', '').split(/[\s'"`;&|<>(){}=]+/)).map((word) => shell.path(word));
  const paths = words.filter(shell.world.hasProtectedName).slice(0, 200);
  if (!PRINTS.test(source) && !PRINTS_ARGUMENTS.test(source)) return NOTHING;
  const names = Array.from(source.matchAll(/\$\{?(?:\(\w+\))?([A-Z]\w+)/g), ([, name = '']) => name).slice(0, 200);
  return join([...paths.map((path) => shell.trace.read(path)), ...names.map((name) => shell.variable(name))]);
}

export class CommandFollower implements Follower {
  #commands = 0;
  #depth = 0;

  source(shell: Shell, source: string, input: Value, dialect: Dialect): Value {
    if (source.length > LONGEST_COMMAND) throw new TooComplex();
    const { root, partial } = dialect === 'posix' ? parsePosix(source) : parsePowerShell(source);
    shell.dotGlob ||= dialect === 'powershell';
    const output = this.#nest(() => this.node(shell, root, input));
    return partial ? join([output, guessFromWords(shell, source)]) : output;
  }

  /** Runs a program or a function, given its name and arguments. */
  command(shell: Shell, [name, ...args]: readonly Value[], input: Value): Value {
    if (++this.#commands > MOST_COMMANDS) throw new TooComplex();
    if (!name) return NOTHING;
    shell.trace.mentions.push({ folder: shell.folder, words: texts(args) });
    if (shell.tracing) shell.trace.add({ kind: 'show', value: { ...join(args), doubt: undefined } });
    const body = shell.functions.get(name.text);
    const isNamed = isKnown(name) || /\/[\w.-]+$/.test(name.text);
    if (!body) return this.#nest(() => followProgram(shell, isNamed ? name.text : '', args, input));
    const inner = shell.fork();
    // A function that calls itself is followed once.
    inner.functions.delete(name.text);
    inner.setArguments(args);
    return this.#nest(() => this.node(inner, body, input));
  }

  node(shell: Shell, node: Node, input: Value): Value {
    switch (node.kind) {
      case 'simple':
        return this.#simple(shell, node, input);
      case 'pipeline': {
        let output = input;
        for (const stage of node.stages) output = this.node(node.stages[1] ? shell.fork() : shell, stage, output);
        return output;
      }
      case 'sequence': {
        const inner = node.subshell ? shell.fork() : shell;
        return join(node.steps.map((step) => this.node(inner, step, input)));
      }
      case 'conditional': {
        const { isConditional } = shell.trace;
        shell.trace.isConditional = true;
        const outputs = node.steps.map((step) => this.node(shell, step, input));
        shell.trace.isConditional = isConditional;
        return join(outputs);
      }
      case 'loop': {
        const items = node.words.flatMap((word) => expand(shell, word));
        const turns = items.filter(({ text }, at) => at < ORDINARY_TURNS || shell.world.isProtected(shell.path(text)));
        const outputs = turns.map((item) => {
          shell.assign(node.name, item);
          return this.node(shell, node.body, input);
        });
        return join(outputs);
      }
      case 'redirected':
        return this.#redirected(shell, node.body, node.redirects, input);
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

  #redirected(shell: Shell, body: Node, redirects: readonly Redirect[], given: Value): Value {
    let input = given;
    for (const { kind, target } of redirects) {
      if (kind === 'text') input = wordValue(shell, target);
      if (kind !== 'read') continue;
      const words = expand(shell, target);
      shell.trace.mentions.push({ folder: shell.folder, words: texts(words) });
      input = join(words.map((file) => shell.open(file)));
    }
    const output = this.node(shell, body, input);
    // `$(< file)` has no command.
    let printed = body.kind === 'simple' && body.words.length === 0 && input !== given ? input : output;
    for (const { kind, descriptor, target } of redirects) {
      if (kind === 'read' || kind === 'text') continue;
      const path = kind === 'join' ? '/dev/stderr' : shell.path(expand(shell, target)[0]?.text ?? '');
      const isOutput = descriptor === 1;
      if (!TERMINAL.test(path))
        shell.trace.write(path, isOutput ? printed : OPAQUE, kind === 'append' ? kind : 'replace');
      else if (isOutput && !/stdout|1$/.test(path)) shell.trace.add({ kind: 'show', value: printed });
      else continue;
      if (isOutput) printed = NOTHING;
    }
    return printed;
  }

  #simple(shell: Shell, { assignments, words }: Simple, input: Value): Value {
    const args = words.flatMap((word) => expand(shell, word));
    const isForOneCommand = assignments.length > 0 && args[0] && !RUNS_IN_SHELL.test(args[0].text);
    const inner = isForOneCommand ? shell.fork() : shell;
    for (const { name, words: items, isArray } of assignments) {
      if (isArray) inner.arrays.add(name);
      const values = items.flatMap((word) => (isArray ? expand(shell, word) : wordValue(shell, word)));
      inner.assign(name, join(values, '\n'));
    }
    return inner.run(args, input);
  }
}
