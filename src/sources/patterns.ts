// The patterns that people write in a policy.
import { expandBraces } from '../core/braces';
import { anyGlobToRegExp, escapeGlob } from '../core/glob';
import { unique } from '../core/text';
import { expandHome, withSlashes } from '../platform/paths';

const ESCAPED_SIGN = /\\[\\*?[\]{} ]/g;

/**
 * A backslash parts folders in `config\master.key` and `keys\*.pem`. It escapes a sign in `/app/\[id\]/.env`, which is
 * how Serein itself writes a path.
 */
function withForwardSlashes(pattern: string): string {
  const mayEscape = pattern.includes('/') || pattern.includes('\\]');
  const isEscapesOnly = !pattern.replace(ESCAPED_SIGN, '').includes('\\');
  return mayEscape && isEscapesOnly ? pattern : pattern.replaceAll('\\', '/');
}

export const isAbsolute = (path: string): boolean => path.startsWith('/') || path[1] === ':';

function anchorPattern(pattern: string, home: string): string {
  const glob = expandHome(pattern, escapeGlob(withSlashes(home))).replace(/^\.\/|\/$/g, '');
  return /^(\/|[a-z]:\/|\*\*\/)/i.test(glob) ? glob : `**/${glob}`;
}

/**
 * The user's patterns as globs over whole paths. One that starts at neither `/` nor `~/` matches at any depth.
 * One with an accent comes in both of Unicode's spellings, since macOS stores names in either.
 */
export const globsOf = (patterns: readonly string[], home: string): string[] =>
  unique(
    patterns
      .map((pattern) => withForwardSlashes(pattern.trim()))
      .flatMap((pattern) => [pattern, ...expandBraces(pattern)])
      .filter(Boolean)
      .map((pattern) => anchorPattern(pattern, home))
      .flatMap((glob) => [glob.normalize('NFC'), glob.normalize('NFD')]),
  );

/** A folder stands for all that it holds. */
export function matchesAny(patterns: readonly string[], home: string): (path: string) => boolean {
  const globs = globsOf(patterns, home);
  if (globs.length === 0) return () => false;
  const expression = anyGlobToRegExp(globs.flatMap((glob) => [glob, `${glob}/**/*`]));
  return (path) => {
    // A relative path comes from a diff's header. Picomatch lets no wildcard match its `.` and `..`.
    const whole = isAbsolute(path) ? path : `/${path.replace(/^(\.\.?\/)+/, '')}`;
    return expression.test(whole.normalize('NFC'));
  };
}
