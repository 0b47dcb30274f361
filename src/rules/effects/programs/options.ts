import type { Value } from '../value';

/** More letters than this after one dash are a value, not a cluster of options. */
const LONGEST_CLUSTER = 30;

/** A program's arguments, read as getopt reads them. Lists of options are written with spaces between them. */
export class Options {
  readonly operands: Value[] = [];
  readonly #given: { flag: string; value?: Value }[] = [];
  readonly #takesValue: Set<string>;
  /** The arguments that are still to be read, with the next one last. */
  readonly #unread: Value[];

  constructor(args: readonly Value[], valueOptions = '', stopsAtOperand = false) {
    this.#takesValue = new Set(valueOptions.split(' '));
    this.#unread = args.toReversed();
    for (let arg = this.#unread.pop(); arg && arg.text !== '--'; arg = this.#unread.pop()) {
      if (arg.text.startsWith('--')) this.#readLongOption(arg);
      else if (/^-./s.test(arg.text)) this.#readCluster(arg);
      else {
        this.operands.push(arg);
        if (stopsAtOperand) break;
      }
    }
    this.operands = this.operands.concat(this.#unread.reverse());
  }

  /** `--flag`, `--flag=value` or `--flag value`. */
  #readLongOption(arg: Value): void {
    const equals = arg.text.indexOf('=');
    if (equals < 0) this.#add(arg.text);
    else this.#add(arg.text.slice(0, equals), { ...arg, text: arg.text.slice(equals + 1) });
  }

  /** `-abc`, where an option that takes a value takes the rest of the word. */
  #readCluster(arg: Value): void {
    for (let at = 1; at < Math.min(arg.text.length, LONGEST_CLUSTER); at++) {
      const flag = `-${arg.text[at]}`;
      const rest = this.#takesValue.has(flag) ? arg.text.slice(at + 1) : '';
      this.#add(flag, rest ? { ...arg, text: rest } : undefined);
      if (rest) return;
    }
  }

  #add(flag: string, attached?: Value): void {
    this.#given.push({ flag, value: attached ?? (this.#takesValue.has(flag) ? this.#unread.pop() : undefined) });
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

  values(flags: string): Value[] {
    return this.#given.flatMap(({ flag, value }) => (value && flags.split(' ').includes(flag) ? [value] : []));
  }

  lastText(flags: string): string | undefined {
    return this.values(flags).at(-1)?.text;
  }
}
