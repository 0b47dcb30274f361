// Which files git ignores, told from its rule files without starting git.
import ignore from 'ignore';
import { once } from '../core/text';
import { readText } from '../platform/files';
import type { Machine } from '../platform/machine';
import { childOf, expandHome, resolvePath } from '../platform/paths';

/** Undefined where no rule speaks of the path. That of a folder ends with a slash. */
export type IgnoreRules = (path: string) => boolean | undefined;

export const NO_RULES: IgnoreRules = () => undefined;

/** The rules of `files`, which apply from `folder` down, on top of those from above. */
export function withIgnoreFiles(above: IgnoreRules, folder: string, files: readonly string[]): IgnoreRules {
  const rules = once(() =>
    ignore({ allowRelativePaths: true }).add(files.map((file) => readText(file) ?? '').join('\n')),
  );
  const start = childOf(folder, '').length;
  return (path) => {
    const { ignored, unignored } = rules().test(path.slice(start));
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
