import { delimiter, join } from 'node:path';
import { statOf } from './files';
import type { Machine } from './machine';

export function findProgram({ env, platform }: Machine, name: string): string | undefined {
  const endings = platform === 'win32' ? ['.exe', '.cmd'] : [''];
  // A relative folder on PATH would let a project supply the program.
  const folders = (env.PATH ?? env.Path ?? '').split(delimiter).filter((folder) => /^([\\/]|[a-z]:)/i.test(folder));
  return folders
    .flatMap((folder) => endings.map((ending) => join(folder, name + ending)))
    .find((path) => statOf(path)?.isFile());
}
