// Which files git ignores, told from its rule files. Starting git would cost more than the walk that asks.
import ignore, { type Ignore } from 'ignore';
import { once } from '../core/text';
import { readText } from '../platform/files';
import type { Machine } from '../platform/machine';
import { childOf, expandHome, resolvePath } from '../platform/paths';
import { mainCheckoutOf } from './walk';

/** Undefined where no rule speaks of the path. The path of a folder ends with a slash. */
export type IgnoreRules = (path: string) => boolean | undefined;

export const NO_RULES: IgnoreRules = () => undefined;

/** The library remembers every answer, so its matcher is replaced after this many. */
const ANSWERS_PER_MATCHER = 200;
/** `excludesFile = ~/.gitignore`, with quotes or a comment. */
const EXCLUDES_SETTING = /^\s*excludesfile\s*=\s*"?(.+?)"?\s*(?:[#;].*)?$/gim;

/** The rules of `files`, which apply from `folder` down, on top of those from above. */
export function withIgnoreFiles(above: IgnoreRules, folder: string, files: readonly string[]): IgnoreRules {
  if (files.length === 0) return above;
  const options = { allowRelativePaths: true };
  const rules = once(() => ignore(options).add(files.map((file) => readText(file) ?? '').join('\n')));
  const folderLength = childOf(folder, '').length;
  let matcher: Ignore | undefined;
  let answers = 0;
  return (path) => {
    if (!matcher || ++answers % ANSWERS_PER_MATCHER === 0) matcher = ignore(options).add(rules());
    const { ignored, unignored } = matcher.test(path.slice(folderLength));
    if (ignored || unignored) return ignored;
    return above(path);
  };
}

/** The last part of each rule, in lower case: `parameters.php` for `/app/config/parameters.php`. */
export const namesInIgnoreFile = (file: string): Set<string> =>
  new Set((readText(file) ?? '').toLowerCase().match(/[^\s/]+(?=[ \r]*$)/gm));

/** The user's own rule file, and the repository's private one. */
export function ignoreFilesOutside(root: string, { home, env }: Machine): string[] {
  const userFolder = resolvePath(home, `${env.XDG_CONFIG_HOME || '.config'}/git`);
  const gitFolder = childOf(mainCheckoutOf(root) ?? root, '.git');
  const userConfigs = env.GIT_CONFIG_GLOBAL ? [env.GIT_CONFIG_GLOBAL] : [childOf(userFolder, 'config'), '.gitconfig'];
  // In git's own order: the last setting wins.
  const configs = [...userConfigs, childOf(gitFolder, 'config')].map((path) => readText(resolvePath(home, path)));
  const chosen = [...configs.join('\n').matchAll(EXCLUDES_SETTING)].at(-1)?.[1];
  return [
    chosen ? resolvePath(root, expandHome(chosen, home)) : childOf(userFolder, 'ignore'),
    childOf(gitFolder, 'info/exclude'),
  ];
}
