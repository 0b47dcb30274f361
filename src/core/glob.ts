// Globs as regular expressions. All of them ignore letter case, as macOS and Windows do.
import picomatch from 'picomatch/posix.js';
import { escapeRegExp } from './text';

const PICOMATCH_OPTIONS = { dot: true, posix: true, nonegate: true, noextglob: true, nobrace: true, fastpaths: false };
const MATCHES_NOTHING = '(?!)';

/** An escaped character, a class such as `[a-z]`, or a sign that picomatch would read as a regular expression does. */
const ESCAPE_CLASS_OR_SIGN = /\\.|\[[^\]]+\]|([(){}|"+])/gs;

const escapeSigns = (glob: string): string =>
  glob.replace(ESCAPE_CLASS_OR_SIGN, (token, sign) => (sign ? `[${sign}]` : token));

/** Matches a whole path against any of the globs. Braces have to be expanded beforehand, by `expandBraces`. */
export function anyGlobToRegExp(globs: readonly string[]): RegExp {
  const sources = globs.filter(Boolean).map((glob) => picomatch.makeRe(escapeSigns(glob), PICOMATCH_OPTIONS).source);
  return new RegExp(sources.join('|') || MATCHES_NOTHING, 'is');
}

/**
 * With `acrossFolders`, the pattern is for plain text such as a command, and only `*` and `?` are special.
 * Picomatch cannot do that: even with its `bash` option, `cat *` does not match `cat a/../b`.
 */
export function globToRegExp(glob: string, acrossFolders = false): RegExp {
  if (!acrossFolders) return anyGlobToRegExp([glob]);
  const fixedParts = glob.split(/\*+/).map((part) => part.split('?').map(escapeRegExp).join('.'));
  return new RegExp(`^${fixedParts.join('.*')}$`, 'is');
}

/** A glob that matches this very text. */
export const escapeGlob = (text: string): string => text.replace(/[\\*?[\]]/g, '\\$&');

export const unescapeGlob = (glob: string): string => glob.replace(/\\(.)/gs, '$1');

export const isGlob = (glob: string): boolean => /[*?[]/.test(glob.replace(/\\./gs, ''));
