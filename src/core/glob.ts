import picomatch from 'picomatch/posix.js';
import { escapeRegExp } from './text';

const TOKEN = /\\(.)|(\*+)|(\?)|\[([!^]?)([^\]]+)\]|./gs;

/** For wildcards in what is no path, as in find's -path and a rule for commands. Picomatch gives `/` and `..` a meaning. */
function wildcardSource(glob: string): string {
  return glob.replace(TOKEN, (token, escaped, stars, one, negated, set) => {
    if (stars) return '.*';
    if (one) return '.';
    if (set) return characterClass(negated, set) ?? escapeRegExp(token);
    return escapeRegExp(escaped ?? token);
  });
}

function characterClass(negated: string, set: string): string | undefined {
  const backwards = [...set.matchAll(/(.)-(.)/g)].some(([, from = '', to = '']) => from > to);
  return backwards ? undefined : `[${negated ? '^' : ''}${set.replaceAll('\\', '\\\\')}]`;
}

/** `*` and `?` stop at a slash unless `acrossFolders` is set. */
export const globToRegExp = (glob: string, acrossFolders = false): RegExp =>
  acrossFolders ? new RegExp(`^${wildcardSource(glob)}$`, 'is') : anyGlobToRegExp([glob]);

/** A pattern that matches this very text. */
export const escapeGlob = (text: string): string => text.replace(/[\\*?[\]]/g, '\\$&');

export const unescapeGlob = (glob: string): string => glob.replace(/\\(.)/gs, '$1');

export const isGlob = (glob: string): boolean => /[*?[]/.test(glob.replace(/\\./gs, ''));

/** Picomatch reads these as a regular expression would. Braces are expanded beforehand, by `expandBraces`. */
const withPlainSigns = (glob: string): string =>
  glob.replace(/\\.|\[[^\]]+\]|([(){}|"+])/gs, (token, sign) => (sign ? `[${sign}]` : token));

const PICOMATCH = { dot: true, posix: true, nonegate: true, noextglob: true, nobrace: true, fastpaths: false };

/** Matches a whole path against any of the globs, in any letter case. */
export function anyGlobToRegExp(globs: readonly string[]): RegExp {
  const sources = globs.filter(Boolean).map((glob) => picomatch.makeRe(withPlainSigns(glob), PICOMATCH).source);
  return new RegExp(sources.join('|') || '(?!)', 'is');
}
