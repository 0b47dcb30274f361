// Tells whether a pattern of grep, sed or awk picks lines that hold secrets, by trying it on them.
import { escapeRegExp } from '../../core/text';
import { UNKNOWN } from '../parse/syntax';
import type { World } from '../world';
import { secretLines } from './secrets';
import { asDoubtful, asUncertain, forgetText, originIn, secretFrom, type Value } from './value';

export type Syntax = 'fixed' | 'basic' | 'extended';

export interface LineFilter {
  /** Undefined stands for a pattern that may match anything. */
  readonly patterns: readonly (RegExp | undefined)[];
  readonly inverted?: boolean;
}

/** As in `[[:alpha:]]`. */
const CHARACTER_CLASSES: Record<string, string> = {
  alpha: 'a-zA-Z',
  upper: 'A-Z',
  lower: 'a-z',
  digit: '\\d',
  alnum: 'a-zA-Z\\d',
  space: '\\s',
  blank: ' \\t',
};
const IGNORES_CASE = /^\(\?i\)/;
const MOST_REPEATS = 3;
const LONGEST_TRIED = 200;
/** `NAME=`, `export NAME=` or `# NAME=`. */
const ASSIGNMENT = /^[#\s]*(export +)?[\w.-]+ *=/;

function toJavaScript(pattern: string, syntax: Syntax): string {
  if (syntax === 'fixed') return escapeRegExp(pattern);
  const extended = pattern
    .replace(/\[:(\w+):\]/g, (_, name) => CHARACTER_CLASSES[name] ?? '\\S')
    .replace(/\\[<>]/g, '\\b')
    .replace(IGNORES_CASE, '');
  if (syntax === 'extended') return extended;
  // In a basic expression, it is the escaped forms that are operators.
  return extended.replace(/(\\?)([(){}|+?])/g, (_, slash, sign) => (slash ? sign : `\\${sign}`));
}

/** A repeated group, or many repeats in a row, could keep the guard busy for minutes. */
function mayBacktrackLong(source: string): boolean {
  const operators = source.replace(/\\./g, 'x').replace(/\[[^\]]*\]/g, 'x');
  const countRepeats = (branch: string): number => branch.match(/[*+{?]/g)?.length ?? 0;
  return /\)[*+{]/.test(operators) || operators.split('|').some((branch) => countRepeats(branch) > MOST_REPEATS);
}

/** Undefined for a pattern that cannot be known, read, or tried quickly. */
export function compilePattern(pattern: string, syntax: Syntax, ignoreCase = false): RegExp | undefined {
  const source = toJavaScript(pattern, syntax);
  if (pattern.includes(UNKNOWN) || mayBacktrackLong(source)) return undefined;
  try {
    return new RegExp(source, ignoreCase || IGNORES_CASE.test(pattern) ? 'i' : '');
  } catch {
    return undefined;
  }
}

/** With no pattern there is no filter, and any line may be shown. */
export const filterFor = (pattern: string | undefined, syntax: Syntax): LineFilter | undefined =>
  pattern ? { patterns: [compilePattern(pattern, syntax)] } : undefined;

/** A pattern with several repeats is slow on a long line, so it is tried on the line's start. */
export function matchesLine(pattern: RegExp | undefined, line: string): boolean {
  if (!pattern) return false;
  const hasSeveralRepeats = /[*+{].*[*+{]/.test(pattern.source);
  return pattern.test(hasSeveralRepeats ? line.slice(0, LONGEST_TRIED) : line);
}

export function mayKeepLine({ patterns, inverted }: LineFilter, line: string): boolean {
  if (patterns.includes(undefined)) return true;
  const matches = patterns.some((pattern) => matchesLine(pattern, line));
  return inverted ? !matches : matches;
}

export function picksSecrets(world: World, { secret }: Value, filter: LineFilter | undefined): boolean {
  if (!secret) return false;
  if (!filter) return true;
  return secretLines(world, secret)?.some((line) => mayKeepLine(filter, line)) ?? true;
}

export function filterLines(world: World, input: Value, filter: LineFilter | undefined): Value {
  if (!picksSecrets(world, input, filter)) return asDoubtful(input);
  // A file without its comments, as `grep -v '^#'` gives it, still counts as the whole file.
  return { ...forgetText(input), isWhole: input.isWhole && filter?.inverted };
}

/** Each line that the filter keeps, up to its first `=`. That leaves the lines inside a multi-line key as they are. */
export function cutAfterNames(world: World, input: Value, filter?: LineFilter): Value {
  const losesValue = (line: string): boolean => ASSIGNMENT.test(line) || Boolean(filter && !mayKeepLine(filter, line));
  const losesAllValues = (file: string): boolean | undefined => secretLines(world, originIn([file]))?.every(losesValue);
  const files = input.secret?.files.filter((file) => !losesAllValues(file)) ?? [];
  return files.length > 0 ? asUncertain({ ...asDoubtful(input), ...secretFrom({ files }) }) : asDoubtful(input);
}
