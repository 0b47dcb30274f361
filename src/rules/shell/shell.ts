// Follows a command line without running it, to learn where secrets would flow.

import { baseName } from '../../platform/paths';
import { isTemplateName } from '../../sources/file-names';
import type { Dialect } from '../call';
import type { Judge } from '../judge';
import { parsePosix } from '../parse/posix';
import { parsePowerShell } from '../parse/powershell';
import { MOST_NESTING, type Node, type Redirect, type Simple, TooDeep } from '../parse/syntax';
import { isKnown, joined, NOTHING, OPAQUE, secretValue, type Value } from '../value';
import { judgeWrite } from '../writing';
import { cautiousCheck } from './cautious';
import { expand, fileContent, wordValue } from './expand';
import { callProgram } from './programs/table';

const LONGEST_COMMAND = 4 * 1024 * 1024;
const MOST_COMMANDS = 20_000;
/** A loop runs for this many ordinary items, and for every secret file and template. */
const ORDINARY_TURNS = 12;
const TERMINAL = /^\/dev\/(stdout|stderr|tty|fd\/[12])$/;

export class Shell {
  folder: string;
  dotGlob = false;
  /** `set -x` prints each command with its arguments. */
  tracing = false;
  /** Secret files whose variables are in the environment. */
  loaded: readonly string[] = [];
  /** False after `env -i`. */
  inherits = true;
  #variables = new Map<string, Value>();
  #lists = new Set(['@', '*']);
  #functions = new Map<string, Node>();

  constructor(
    readonly judge: Judge,
    private readonly budget = { commands: MOST_COMMANDS, depth: 0 },
  ) {
    this.folder = judge.folder;
  }

  /** A subshell: its changes stay its own. */
  fork(): Shell {
    const copy = Object.assign(new Shell(this.judge, this.budget), this);
    copy.#variables = new Map(this.#variables);
    copy.#lists = new Set(this.#lists);
    copy.#functions = new Map(this.#functions);
    return copy;
  }

  path(typed: string): string {
    return this.judge.path(this.folder, typed);
  }

  /** True in a call's first command, when the disk is still as it is now. */
  get isFirstCommand(): boolean {
    return this.budget.commands === MOST_COMMANDS - 1;
  }

  isList(name: string): boolean {
    return this.#lists.has(name);
  }

  assign(name: string, value: Value): void {
    this.#variables.set(
      name,
      value.secret
        ? secretValue({ variables: [name], files: value.secret.variables.length ? [] : value.secret.files })
        : value,
    );
  }

  setArguments(args: readonly Value[]): void {
    for (const [at, value] of args.slice(0, 9).entries()) this.#variables.set(String(at + 1), value);
    for (const all of ['@', '*']) this.#variables.set(all, joined(args, '\n'));
  }

  variable(name: string): Value {
    const assigned = this.#variables.get(name);
    if (assigned) return assigned;
    if (name === 'PWD') return { text: this.folder };
    if (name === 'HOME') return { text: this.judge.world.home };
    if (this.judge.isSecretVariable(name) || this.judge.isSecretIn(this.loaded, name))
      return secretValue({ variables: [name] });
    const inherited = this.judge.world.env[name];
    return typeof inherited === 'string' ? { text: inherited } : OPAQUE;
  }

  runSource(source: string, input: Value, dialect: Dialect = 'posix'): Value {
    if (source.length > LONGEST_COMMAND) throw new TooDeep();
    const { root, partial } = dialect === 'posix' ? parsePosix(source) : parsePowerShell(source);
    const output = this.nested(() => this.run(root, input));
    return partial ? joined([output, cautiousCheck(this, source)]) : output;
  }

  nested(work: () => Value): Value {
    if (++this.budget.depth > MOST_NESTING) throw new TooDeep();
    const output = work();
    this.budget.depth--;
    return output;
  }

  run(node: Node, input: Value): Value {
    switch (node.kind) {
      case 'simple':
        return this.#simple(node, input);
      case 'pipeline': {
        const output = node.stages.reduce(
          (stream, stage) => (node.stages.length > 1 ? this.fork() : this).run(stage, stream),
          input,
        );
        return node.negated && output.succeeds !== undefined ? { ...output, succeeds: !output.succeeds } : output;
      }
      case 'sequence': {
        const shell = node.subshell ? this.fork() : this;
        return joined(node.steps.map((step) => shell.run(step, input)));
      }
      case 'branch':
        return this.#branch(node, input);
      case 'loop': {
        const items = node.words.flatMap((word) => expand(this, word));
        const turns = items.filter(
          (item, at) =>
            at < ORDINARY_TURNS ||
            isTemplateName(baseName(item.text)) ||
            this.judge.world.isProtected(this.path(item.text)),
        );
        return joined(
          turns.map((item) => {
            this.assign(node.name, item);
            return this.run(node.body, input);
          }),
        );
      }
      case 'redirected':
        return this.#redirected(node.body, node.redirects, input);
      case 'function':
        this.#functions.set(node.name, node.body);
        return NOTHING;
    }
  }

  #branch({ test, yes, no }: Extract<Node, { kind: 'branch' }>, input: Value): Value {
    const tested = this.run(test, input);
    const follow = (node: Node | undefined, when: boolean): Value => {
      if (!node) return { ...NOTHING, succeeds: when };
      const { dormant } = this.judge;
      this.judge.dormant ||= tested.succeeds === !when;
      const output = this.run(node, input);
      this.judge.dormant = dormant;
      return output;
    };
    const outputs = [follow(yes, true), follow(no, false)];
    const taken = tested.succeeds === undefined ? undefined : outputs[tested.succeeds ? 0 : 1];
    return { ...joined([tested, ...outputs]), succeeds: taken?.succeeds };
  }

  #redirected(body: Node, redirects: readonly Redirect[], given: Value): Value {
    let input = given;
    const pathOf = ({ target }: Redirect): string => this.path(expand(this, target)[0]?.text ?? '');
    for (const redirect of redirects) {
      if (redirect.kind === 'text') input = wordValue(this, redirect.target);
      if (redirect.kind === 'read')
        input = joined(expand(this, redirect.target).map((file) => fileContent(this, file)));
    }
    const output = this.run(body, input);
    // `$(< file)` has no command.
    let shown = body.kind === 'simple' && body.words.length === 0 && input !== given ? input : output;
    for (const redirect of redirects) {
      const { kind, descriptor } = redirect;
      if (kind === 'read' || kind === 'text') continue;
      const path = kind === 'join' ? '/dev/stderr' : pathOf(redirect);
      if (!TERMINAL.test(path))
        judgeWrite(this.judge, path, descriptor === 1 ? shown : OPAQUE, { append: kind === 'append' });
      else if (descriptor === 1 && !/stdout|1$/.test(path)) this.judge.show(shown);
      else continue;
      if (descriptor === 1) shown = { ...NOTHING, succeeds: shown.succeeds };
    }
    return shown;
  }

  #simple({ assignments, words }: Simple, input: Value): Value {
    const args = words.flatMap((word) => expand(this, word));
    const shell =
      args.length > 0 && assignments.length > 0 && !/^(read|source|\.|eval|export)$/.test(args[0]?.text ?? '')
        ? this.fork()
        : this;
    for (const { name, words: values } of assignments) {
      const [only] = values;
      if (values.length > 1) shell.#lists.add(name);
      shell.assign(
        name,
        only?.every(({ quoted }) => quoted) && values.length === 1
          ? wordValue(this, only)
          : joined(
              values.flatMap((word) => expand(this, word)),
              '\n',
            ),
      );
    }
    return shell.call(args, input);
  }

  /** Runs a program or a function, given its name and arguments. */
  call([name, ...args]: readonly Value[], input: Value): Value {
    if (--this.budget.commands < 0) throw new TooDeep();
    if (!name) return NOTHING;
    if (this.tracing) this.judge.show({ ...joined([NOTHING, ...args]), doubt: undefined });
    const body = this.#functions.get(name.text);
    if (!body)
      return this.nested(() =>
        isKnown(name) || /\/[\w.-]+$/.test(name.text) ? callProgram(this, name.text, args, input) : OPAQUE,
      );
    const inner = this.fork();
    // A function that calls itself is followed once.
    inner.#functions.delete(name.text);
    inner.setArguments(args);
    return this.nested(() => inner.run(body, input));
  }
}

export function judgeCommand(judge: Judge, command: string, dialect: Dialect): void {
  try {
    judge.show(new Shell(judge).runSource(command, NOTHING, dialect));
  } catch (error) {
    if (!(error instanceof TooDeep || error instanceof RangeError)) throw error;
    judge.refuse('too-complex');
  }
}
