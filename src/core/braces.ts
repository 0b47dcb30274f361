import { expand } from 'brace-expansion';

const LIMITS = { max: 256, maxLength: 100_000 };

/**
 * Expands braces as bash does: `a{b,c}` gives `ab` and `ac`, while `${a,b}` stays as it is.
 * The results are still globs, so an escaped backslash stays escaped. An empty choice, as in `{,.bak}`, is kept.
 */
export function expandBraces(text: string): string[] {
  if (!text.includes('{')) return [text];
  // The library turns `\\` into `\`, and drops an empty result, which the leading letter prevents.
  const words = expand(`x${text.replaceAll('\\\\', '\\\\\\\\')}`, LIMITS);
  return words.length > 0 ? words.map((word) => word.slice(1)) : [text];
}
