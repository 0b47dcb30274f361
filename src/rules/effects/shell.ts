// The state of a shell while a command line is followed: its folder, variables and options.
import type { Dialect } from '../call';
import type { Node } from '../parse/syntax';
import type { World } from '../world';
import { isSecretVariable, secretsOf } from './secrets';
import type { Trace } from './trace';
import { join, NOTHING, OPAQUE, scramble, secretValue, type Value } from './value';

/** The argument that stands for `<(...)`. Its content travels with it. */
export const SUBSTITUTED_FILE = '/dev/fd/63';

/** Follows commands, and gives what they would print. It is passed in, because programs run commands in their turn. */
export interface Follower {
  source(shell: Shell, source: string, input: Value, dialect: Dialect): Value;
  command(shell: Shell, words: readonly Value[], input: Value): Value;
  node(shell: Shell, node: Node, input: Value): Value;
}

export class Shell {
  readonly world: World;
  folder: string;
  /** `*` matches names that start with a dot. */
  dotGlob = false;
  /** `set -x` prints each command with its arguments. */
  tracing = false;
  /** False after `env -i`. */
  inherits = true;
  /** Secret files whose variables are in the environment. */
  loaded: readonly string[] = [];
  /** The variables that are arrays. Their items are kept one to a line. */
  arrays = new Set(['@', '*']);
  functions = new Map<string, Node>();
  private variables = new Map<string, Value>();

  constructor(
    readonly trace: Trace,
    readonly follower: Follower,
  ) {
    this.world = trace.world;
    this.folder = trace.folder;
  }

  /** A subshell, whose changes stay its own. */
  fork(folder = '.'): Shell {
    return Object.assign(new Shell(this.trace, this.follower), this, {
      folder: this.path(folder),
      variables: new Map(this.variables),
      arrays: new Set(this.arrays),
      functions: new Map(this.functions),
    });
  }

  run(words: readonly Value[], input = NOTHING): Value {
    return this.follower.command(this, words, input);
  }

  runSource(source: string, input = NOTHING, dialect: Dialect = 'posix'): Value {
    return this.follower.source(this, source, input, dialect);
  }

  path(typed: string): string {
    return this.trace.path(typed, this.folder);
  }

  paths(words: readonly Value[]): string[] {
    return words.filter(({ text }) => text).map(({ text }) => this.path(text));
  }

  /** What a program gets when it opens this argument. */
  open(file: Value): Value {
    return file.text === SUBSTITUTED_FILE ? scramble(file) : this.trace.read(this.path(file.text));
  }

  /** Puts the variables of the secret files that a text comes from into the environment. */
  load({ secret, doubt, copies }: Value): void {
    const filtered = copies?.length ? undefined : doubt;
    this.loaded = [...this.loaded, ...((secret ?? filtered?.())?.files ?? [])];
  }

  environment(): Value {
    return this.inherits || this.loaded.length > 0 ? secretValue({ environment: true, files: this.loaded }) : OPAQUE;
  }

  assign(name: string, value: Value): void {
    const files = value.secret?.variables.length ? [] : value.secret?.files;
    this.variables.set(name, value.secret ? { ...value, ...secretValue({ variables: [name], files }) } : value);
  }

  /** Takes the leading `NAME=value` words, and text from a secret file that expands to such words. Gives the rest. */
  assignWords(words: readonly Value[]): readonly Value[] {
    for (const [at, word] of words.entries()) {
      const name = /^([A-Za-z_]\w*)=/.exec(word.text)?.[1];
      if (name) this.assign(name, { ...word, text: word.text.slice(name.length + 1) });
      else if (word.secret || word.doubt) this.load(word);
      else return words.slice(at);
    }
    return [];
  }

  setArguments(args: readonly Value[]): void {
    for (const [at, value] of args.slice(0, 9).entries()) this.variables.set(String(at + 1), value);
    for (const all of ['@', '*']) this.variables.set(all, join(args, '\n'));
  }

  variable(name: string): Value {
    const { world, loaded } = this;
    const assigned = this.variables.get(name);
    if (assigned) return assigned;
    if (name === 'PWD') return { text: this.folder };
    if (name === 'HOME') return { text: world.home };
    const inherited = world.env[name];
    const isSecret =
      isSecretVariable(world, name) || loaded.some((path) => secretsOf(world, path).some((one) => one.name === name));
    if (typeof inherited === 'string' && !isSecret) return { text: inherited };
    const unsetVariables = inherited || loaded.length > 0 ? [] : [name];
    return { ...(isSecret ? secretValue({ variables: [name] }) : OPAQUE), unsetVariables };
  }
}
