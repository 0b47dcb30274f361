// The state of a shell while a command line is followed: its folder, variables and options.
import type { Dialect } from '../call';
import type { Node } from '../parse/syntax';
import type { World } from '../world';
import { isSecretVariable, secretsOf } from './secrets';
import type { Trace } from './trace';
import { forgetText, joinValues, NOTHING, secretFrom, UNKNOWN_TEXT, type Value } from './value';

/** The argument that stands for `<(...)`. Its content travels with it. */
export const SUBSTITUTED_FILE = '/dev/fd/63';

/** Follows commands, and gives what they would print. It is passed in, because programs run commands in their turn. */
export interface Follower {
  followSource(shell: Shell, source: string, input: Value, dialect: Dialect): Value;
  followCommand(shell: Shell, words: readonly Value[], input: Value): Value;
  followNode(shell: Shell, node: Node, input: Value): Value;
}

export class Shell {
  readonly world: World;
  folder: string;
  /** `*` matches names that start with a dot. */
  dotGlob = false;
  /** `set -x` prints each command with its arguments. */
  tracing = false;
  /** Secret files whose variables are in the environment. */
  loadedFiles: readonly string[] = [];
  /** The variables that are arrays. Their items are kept one to a line. */
  arrays = new Set(['@', '*']);
  functions = new Map<string, Node>();
  /** False after `env -i`. */
  private inherits = true;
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

  forkWithEnvFiles(files: readonly string[]): Shell {
    const inner = this.fork();
    inner.load(secretFrom({ files }));
    return inner;
  }

  run(words: readonly Value[], input = NOTHING): Value {
    return this.follower.followCommand(this, words, input);
  }

  runSource(source: string, input = NOTHING, dialect: Dialect = 'posix'): Value {
    return this.follower.followSource(this, source, input, dialect);
  }

  path(typed: string): string {
    return this.trace.path(typed, this.folder);
  }

  paths(words: readonly Value[]): string[] {
    return words.filter(({ text }) => text).map(({ text }) => this.path(text));
  }

  /** What a program gets when it opens this argument. */
  open(file: Value): Value {
    if (file.text === SUBSTITUTED_FILE) return forgetText(file);
    const content = this.trace.read(this.path(file.text));
    return file.isUncertain ? { ...content, isUncertain: true } : content;
  }

  /** Puts the variables of the secret files that a text comes from into the environment. */
  load({ secret, doubt, copies }: Value): void {
    // What is left of a secret file after a filter may set variables too. An ordinary file's doubt is about itself.
    const origin = secret ?? (copies?.length ? undefined : doubt?.());
    this.loadedFiles = [...this.loadedFiles, ...(origin?.files ?? [])];
  }

  clearEnvironment(): void {
    this.inherits = false;
    this.loadedFiles = [];
  }

  environment(): Value {
    return this.inherits || this.loadedFiles.length > 0
      ? secretFrom({ environment: true, files: this.loadedFiles })
      : UNKNOWN_TEXT;
  }

  assign(name: string, value: Value): void {
    // A refusal names the variable that is shown, and the file only where the value came straight from one.
    const files = value.secret?.variables.length ? [] : value.secret?.files;
    this.variables.set(name, value.secret ? { ...value, ...secretFrom({ variables: [name], files }) } : value);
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
    for (const all of ['@', '*']) this.variables.set(all, joinValues(args, '\n'));
  }

  variable(name: string): Value {
    const { world, loadedFiles } = this;
    const assigned = this.variables.get(name);
    if (assigned) return assigned;
    if (name === 'PWD') return { text: this.folder };
    if (name === 'HOME') return { text: world.home };
    const inherited = world.env[name];
    const setsSecret = (path: string): boolean => secretsOf(world, path).some((secret) => secret.name === name);
    const isSecret = isSecretVariable(world, name) || loadedFiles.some(setsSecret);
    if (typeof inherited === 'string' && !isSecret) return { text: inherited };
    const unsetVariables = inherited || loadedFiles.length > 0 ? [] : [name];
    return { ...(isSecret ? secretFrom({ variables: [name] }) : UNKNOWN_TEXT), unsetVariables };
  }

  /** What a script reads. The pattern's group is a variable's name, and a match without it is the whole environment. */
  variablesIn(script: string, pattern: RegExp): Value[] {
    return Array.from(script.matchAll(pattern), ([, name]) => (name ? this.variable(name) : this.environment()));
  }
}
