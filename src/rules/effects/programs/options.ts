import type { Value } from '../value';

/** More letters than this after one dash are a value, not a cluster of options. */
const LONGEST_CLUSTER = 30;

/** A program's arguments, read as getopt reads them. Lists of options are written with spaces between them. */
export class Options {
  readonly operands: Value[] = [];
  readonly #given: { flag: string; value?: Value }[] = [];

  constructor(args: readonly Value[], valued = '', stopsAtOperand = false) {
    const takesValue = new Set(valued.split(' '));
    const rest = args.toReversed();
    for (let arg = rest.pop(); arg; arg = rest.pop()) {
      const { text } = arg;
      const isOperand = !/^-./s.test(text);
      if (isOperand) this.operands.push(arg);
      if (text === '--' || (isOperand && stopsAtOperand)) break;
      if (text.startsWith('--')) {
        const [, flag = text, attached] = /^([^=]+)(?:=(.*))?$/s.exec(text) ?? [];
        if (attached !== undefined) this.#given.push({ flag, value: { ...arg, text: attached } });
        else this.#given.push({ flag, value: takesValue.has(flag) ? rest.pop() : undefined });
      } else if (!isOperand) {
        const flags = Array.from(text.slice(1, LONGEST_CLUSTER), (letter) => `-${letter}`);
        const valuedAt = flags.findIndex((flag) => takesValue.has(flag));
        this.#given.push(...(valuedAt < 0 ? flags : flags.slice(0, valuedAt)).map((flag) => ({ flag })));
        if (valuedAt < 0) continue;
        const attached = text.slice(valuedAt + 2);
        this.#given.push({
          flag: flags[valuedAt] as string,
          value: attached ? { ...arg, text: attached } : rest.pop(),
        });
      }
    }
    this.operands = this.operands.concat(rest.reverse());
  }

  count(flags: string): number {
    return this.#given.filter(({ flag }) => flags.split(' ').includes(flag)).length;
  }

  has(flags: string): boolean {
    return this.count(flags) > 0;
  }

  /** Those of the flags that were given. */
  among(flags: string): string[] {
    return flags.split(' ').filter((flag) => this.has(flag));
  }

  values(flags = ''): Value[] {
    return this.#given.flatMap(({ flag, value }) => (value && flags.split(' ').includes(flag) ? [value] : []));
  }

  value(flags: string): string | undefined {
    return this.values(flags).at(-1)?.text;
  }
}
