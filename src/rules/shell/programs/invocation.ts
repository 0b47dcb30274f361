import { joined, type Value } from '../../value';
import { fileContent } from '../expand';
import type { Shell } from '../shell';

export interface Invocation {
  readonly shell: Shell;
  readonly name: string;
  readonly args: readonly Value[];
  readonly input: Value;
}

/** Gives what the program would print, and tells the judge what it would write or remove. */
export type Program = (invocation: Invocation) => Value;

/** The same program under several names. */
export const named = (names: string, program: Program): Record<string, Program> =>
  Object.fromEntries(names.split(' ').map((name) => [name, program]));

export const texts = (values: readonly Value[]): string[] => values.map(({ text }) => text);

export class Options {
  readonly operands: Value[] = [];
  readonly #flags: { flag: string; value?: Value }[] = [];

  /** `valued` lists the options that take a value. With `stopsEarly`, the first operand ends the options. */
  constructor(args: readonly Value[], valued = '', stopsEarly = false) {
    const takesValue = new Set(valued.split(' '));
    const rest = args.toReversed();
    for (let arg = rest.pop(); arg; arg = rest.pop()) {
      const { text } = arg;
      if (text === '--' || (stopsEarly && !/^-./.test(text))) {
        this.operands = this.operands.concat(text === '--' ? [] : [arg], rest.reverse());
        break;
      }
      if (!/^-./s.test(text)) this.operands.push(arg);
      else if (text.startsWith('--')) {
        const [, flag = text, attached] = /^([^=]+)(?:=(.*))?$/s.exec(text) ?? [];
        const value =
          attached === undefined ? (takesValue.has(flag) ? rest.pop() : undefined) : { ...arg, text: attached };
        this.#flags.push({ flag, value });
      } else {
        for (let at = 1; at < Math.min(text.length, 30); at++) {
          const flag = `-${text[at]}`;
          const attached = text.slice(at + 1);
          this.#flags.push({
            flag,
            value: takesValue.has(flag) ? (attached ? { ...arg, text: attached } : rest.pop()) : undefined,
          });
          if (takesValue.has(flag)) break;
        }
      }
    }
  }

  count(flags: string): number {
    return this.#flags.filter(({ flag }) => flags.split(' ').includes(flag)).length;
  }

  has(flags: string): boolean {
    return this.count(flags) > 0;
  }

  /** Those of the flags that were given. */
  among(flags: string): string[] {
    return flags.split(' ').filter((flag) => this.has(flag));
  }

  values(flags: string): Value[] {
    return this.#flags.flatMap(({ flag, value }) => (value && flags.split(' ').includes(flag) ? [value] : []));
  }

  value(flags: string): string | undefined {
    return this.values(flags).at(-1)?.text;
  }
}

/** The content of the files, or standard input where there are none. */
export const inputOf = ({ shell, input }: Invocation, files: readonly Value[]): Value =>
  files.length === 0
    ? input
    : joined(files.map((file) => (/^(-|\/dev\/stdin)$/.test(file.text) ? input : fileContent(shell, file))));
