// Tells whether a pattern of grep, sed or awk picks lines that hold secrets, by trying it on them.
import { escapeRegExp } from '../../core/text';
import { UNKNOWN } from '../parse/syntax';
import type { World } from '../world';
import { secretLines } from './secrets';
import { origin, scramble, toDoubt, type Value } from './value';

export type Syntax = 'fixed' | 'basic' | 'extended';

export interface LineFilter {
  /** Undefined stands for a pattern that may match anything. */
  readonly patterns: readonly (RegExp | undefined)[];
  readonly inverted?: boolean;
}

const CLASSES: Record<string, string> = {
  alpha: 'a-zA-Z',
  upper: 'A-Z',
  lower: 'a-z',
  digit: '\\d',
  alnum: 'a-zA-Z\\d',
  space: '\\s',
  blank: ' \\t',
};
const LONGEST_TRIED = 200;
const ASSIGNMENT = /^[#\s]*(export +)?[\w.-]+ *=/;

function translate(pattern: string, syntax: Syntax): string {
  if (syntax === 'fixed') return escapeRegExp(pattern);
  const extended = pattern
    .replace(/\[:(\w+):\]/g, (_, name) => CLASSES[name] ?? '\\S')
    .replace(/\\[<>]/g, '\\b')
    .replace(/^\(\?i\)/, '');
  if (syntax === 'extended') return extended;
  // In a basic expression, it is the escaped forms that are operators.
  return extended.replace(/(\\?)([(){}|+?])/g, (_, slash, sign) => (slash ? sign : `\\${sign}`));
}

/** Undefined for a pattern that cannot be known, read, or tried without the risk of backtracking for long. */
export function compile(pattern: string, syntax: Syntax, ignoreCase = false): RegExp | undefined {
  const source = translate(pattern, syntax);
  const bare = source.replace(/\\./g, 'x').replace(/\[[^\]]*\]/g, 'x');
  const isRisky = /\)[*+{]/.test(bare) || bare.split('|').some((branch) => branch.split(/[*+{?]/).length > 4);
  if (pattern.includes(UNKNOWN) || isRisky) return undefined;
  try {
    return new RegExp(source, ignoreCase || pattern.startsWith('(?i)') ? 'i' : '');
  } catch {
    return undefined;
  }
}

/** As much of a line as the pattern can be tried on quickly. */
export const triedPart = (pattern: RegExp, line: string): string =>
  /[*+{].*[*+{]/.test(pattern.source) ? line.slice(0, LONGEST_TRIED) : line;

export function mayKeep({ patterns, inverted }: LineFilter, line: string): boolean {
  if (patterns.includes(undefined)) return true;
  return patterns.some((pattern) => pattern?.test(triedPart(pattern, line))) !== Boolean(inverted);
}

/** With no filter, any line may be shown. */
export const picksSecrets = (world: World, { secret }: Value, filter: LineFilter | undefined): boolean =>
  secret !== undefined && (!filter || (secretLines(world, secret)?.some((line) => mayKeep(filter, line)) ?? true));

export function filterLines(world: World, input: Value, filter: LineFilter | undefined): Value {
  const isWhole = input.isWhole && filter?.inverted;
  return picksSecrets(world, input, filter) ? { ...scramble(input), isWhole } : toDoubt(input);
}

/** Each line up to its first `=`. That is the whole of a line inside a multi-line key. */
export function cutAfterNames(world: World, input: Value): Value {
  const files = (input.secret?.files ?? []).filter(
    (file) => !secretLines(world, origin({ files: [file] }))?.every((line) => ASSIGNMENT.test(line)),
  );
  return { ...toDoubt(input), missed: files.length > 0 ? origin({ files }) : input.missed };
}
