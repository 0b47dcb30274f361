import { globSource } from '../../core/glob';
import type { Edit } from '../parse/syntax';
import { doubtful, isKnown, transformed, type Value } from '../value';

/** What these leave of a URL or a token is its host, database, scheme or prefix. */
const LEAVES_OUTLINE = /^(##?\*@|##\*\/|%%[:_-]\/*\*)$/;

/** For each operator, the expression that it makes of its pattern. What the first group takes is kept. */
const EXPRESSIONS: Record<string, (pattern: string) => RegExp> = {
  '#': (pattern) => new RegExp(`^()${pattern.replaceAll('.*', '.*?')}`),
  '##': (pattern) => new RegExp(`^()${pattern}`),
  '%': (pattern) => new RegExp(`^(.*)${pattern}$`),
  '%%': (pattern) => new RegExp(`^(.*?)${pattern}$`),
  '/': (pattern) => new RegExp(`()${pattern}`),
  '//': (pattern) => new RegExp(`()${pattern}`, 'g'),
};

/** A variable's value after the shell has trimmed it, or replaced a part. */
export function edited(value: Value, edit: Edit | undefined): Value {
  if (!edit) return transformed(value);
  const { operator, glob, replacement } = edit;
  if (value.secret && LEAVES_OUTLINE.test(operator + glob)) return doubtful(value);
  const expression = EXPRESSIONS[operator];
  // More stars, or a longer text, could backtrack for long.
  const isSimple = value.text.length < 500 && !/\*.*\*|[$`]/s.test(glob + replacement);
  if (!expression || !isSimple || !isKnown(value)) return transformed(value);
  return { ...value, text: value.text.replace(expression(globSource(glob, true)), (_, kept) => kept + replacement) };
}
