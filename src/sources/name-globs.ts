// The catalogue's globs are matched one name at a time. Picomatch takes longer to start than a small walk takes.
import { escapeRegExp, once } from '../core/text';

type NameTest = (lowerCaseName: string) => boolean;

/** `*`, `?` or a class such as `[._-]`. */
const WILDCARD = /[*?]|\[[^\]]*\]/g;
const WILDCARD_SOURCES: Readonly<Record<string, string>> = { '*': '.*', '?': '.' };

const tests = new Map<string, NameTest>();

/** A glob's plain pieces rule out most names, so that few expressions are ever compiled. */
function nameTestOf(glob: string): NameTest {
  const pieces = glob.toLowerCase().split(WILDCARD);
  if (pieces.length === 1) return (name) => name === pieces[0];
  const expression = once(() => {
    const wildcards = Array.from(glob.matchAll(WILDCARD), ([wildcard]) => WILDCARD_SOURCES[wildcard] ?? wildcard);
    return new RegExp(`^${pieces.map((piece, at) => escapeRegExp(piece) + (wildcards[at] ?? '')).join('')}$`, 's');
  });
  return (name) => pieces.every((piece) => name.includes(piece)) && expression().test(name);
}

/** Matches the name of one file or folder, in any letter case. */
export function matchesName(glob: string, name: string): boolean {
  if (!tests.has(glob)) tests.set(glob, nameTestOf(glob));
  return (tests.get(glob) as NameTest)(name.toLowerCase());
}
