// Codex runs commands with the aliases and the PATH of the user's shell, which it saves for each conversation. A hook
// gets neither, and the filter starts programs only.
import { join } from 'node:path';
import { once } from '../../core/text';
import { entriesOf, readText } from '../../platform/files';
import { findProgram } from '../../platform/find-program';
import type { Machine } from '../../platform/machine';
import type { FilterSetting } from '../../rules/shell/filter';
import { codexHome } from './rules';

/** `alias python='python3'` in bash, and the same without quotes in zsh. Only plain words count. */
const PLAIN_ALIAS = /^alias ([\w.-]+)='?([\w./ -]+)'?$/gm;
const PATH_SETTING = /^(?:declare -x|export) PATH=["']?([^"'\n]+)/m;

export function usersShell(machine: Machine, conversation: string): Pick<FilterSetting, 'locate' | 'aliasOf'> {
  const snapshot = once(() => {
    const folder = join(codexHome(machine), 'shell_snapshots');
    const file = entriesOf(folder).findLast(({ name }) => name.startsWith(`${conversation}.`));
    return (file && readText(join(folder, file.name))) ?? '';
  });
  const onShellsPath = (name: string): string | undefined =>
    findProgram({ env: { PATH: PATH_SETTING.exec(snapshot())?.[1] } }, name);
  return {
    locate: (name) => findProgram(machine, name) ?? onShellsPath(name),
    aliasOf: (name) => [...snapshot().matchAll(PLAIN_ALIAS)].find(([, alias]) => alias === name)?.[2],
  };
}
