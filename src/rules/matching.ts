// Tells whether a search pattern picks lines that hold secrets, by trying it on them.
import { escapeRegExp } from '../core/text';
import { UNKNOWN } from './value';

export type Syntax = 'fixed' | 'basic' | 'extended';

const CLASSES: Record<string, string> = {
  alpha: 'a-zA-Z',
  upper: 'A-Z',
  lower: 'a-z',
  digit: '\\d',
  alnum: 'a-zA-Z\\d',
  space: '\\s',
  blank: ' \\t',
};

function translated(pattern: string, syntax: Syntax): string {
  if (syntax === 'fixed') return escapeRegExp(pattern);
  const common = pattern
    .replace(/\[:(\w+):\]/g, (_, name) => CLASSES[name] ?? '\\S')
    .replace(/\\[<>]/g, '\\b')
    .replace(/^\(\?i\)/, '');
  // In a basic expression, it is the escaped forms that are operators.
  return syntax === 'basic'
    ? common.replace(/(\\?)([(){}|+?])/g, (_, slash, sign) => (slash ? sign : `\\${sign}`))
    : common;
}

/** Undefined for a pattern that cannot be known, read, or tried without the risk of backtracking for long. */
export function compiled(pattern: string, syntax: Syntax, ignoreCase: boolean): RegExp | undefined {
  const source = translated(pattern, syntax);
  const bare = source.replace(/\\./g, 'x').replace(/\[[^\]]*\]/g, 'x');
  const isRisky = /\)[*+{]/.test(bare) || bare.split('|').some((branch) => branch.split(/[*+{?]/).length > 4);
  if (pattern.includes(UNKNOWN) || isRisky) return undefined;
  try {
    return new RegExp(source, ignoreCase || pattern.startsWith('(?i)') ? 'i' : '');
  } catch {
    return undefined;
  }
}

export interface LineFilter {
  readonly patterns: readonly (RegExp | undefined)[];
  readonly inverted?: boolean;
}

const LONGEST_TRIED = 200;

export function mayKeep({ patterns, inverted }: LineFilter, line: string): boolean {
  if (patterns.includes(undefined)) return true;
  const repeats = (pattern: RegExp): boolean => /[*+{].*[*+{]/.test(pattern.source);
  const matches = patterns.some((pattern) => pattern?.test(repeats(pattern) ? line.slice(0, LONGEST_TRIED) : line));
  return matches !== Boolean(inverted);
}
