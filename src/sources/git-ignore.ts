// Which files git ignores, told from its rule files without starting git.
import ignore, { type Ignore } from 'ignore';
import { once } from '../core/text';
import { readText } from '../platform/files';
import type { Machine } from '../platform/machine';
import { childOf, expandHome, resolvePath } from '../platform/paths';

/** Undefined where no rule speaks of the path. That of a folder ends with a slash. */
export type IgnoreRules = (path: string) => boolean | undefined;

const ANSWERS_KEPT = 200;

export const NO_RULES: IgnoreRules = () => undefined;

/** The rules of `files`, which apply from `folder` down, on top of those from above. */
export function withIgnoreFiles(above: IgnoreRules, folder: string, files: readonly string[]): IgnoreRules {
  if (files.length === 0) return above;
  const options = { allowRelativePaths: true };
  const rules = once(() => ignore(options).add(files.map((file) => readText(file) ?? '').join('\n')));
  let matcher: Ignore | undefined;
  let answers = 0;
  const start = childOf(folder, '').length;
  return (path) => {
    // The library remembers every answer, so it is renewed now and then.
    if (!matcher || ++answers % ANSWERS_KEPT === 0) matcher = ignore(options).add(rules());
    const { ignored, unignored } = matcher.test(path.slice(start));
    return ignored || (unignored ? false : above(path));
  };
}

/** The user's own rule file, and the repository's private one. */
export function ignoreFilesOutside(root: string, { home, env }: Machine): string[] {
  const config = resolvePath(home, env.XDG_CONFIG_HOME || '.config');
  const settings = [childOf(config, 'git/config'), resolvePath(home, '.gitconfig')].map(readText).join('\n');
  const chosen = /^\s*excludesfile\s*=\s*"?(.+?)"?\s*$/im.exec(settings)?.[1];
  return [
    chosen ? resolvePath(home, expandHome(chosen, home)) : childOf(config, 'git/ignore'),
    childOf(root, '.git/info/exclude'),
  ];
}
