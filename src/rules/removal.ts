// The rules about removing files.

import { once } from '../core/text';
import { fileSecrets } from '../detect/file-secrets';
import { baseName, childOf, isInside, parentOf, relativeTo } from '../platform/paths';
import { isBackupName } from '../sources/file-names';
import type { Judge } from './judge';
import { holdsProtection } from './switching-off';
import type { World } from './world';

/** Packages ship env files as test data. */
const DEPENDENCY = /\/(node_modules|site-packages|vendor)\//;
const BUILD_OUTPUT = /(^|\/)(dist|build|out|target|\.next|\.output|te?mp)\//;

/** True if the texts hold each secret of the file. */
export function holdsSecretsOf(world: World, path: string, texts: readonly string[]): boolean {
  const text = world.text(path);
  const kept = new Set(texts.flatMap(fileSecrets).map(({ value }) => value));
  return text !== undefined && fileSecrets(text).every(({ value }) => kept.has(value));
}

export const isKeptElsewhere = (world: World, path: string, keepers: readonly string[]): boolean =>
  holdsSecretsOf(
    world,
    path,
    keepers.map((keeper) => world.text(keeper) ?? ''),
  );

/** The filled files at or under a path. A link is only a name, so it is not among them. */
export function filledFilesAt(judge: Judge, path: string): string[] {
  const { world } = judge;
  const paths = world.kindOf(path) === 'folder' ? world.secretFilesUnder(path) : [path];
  const isLink = (file: string): boolean =>
    world.realPath(file) !== childOf(world.realPath(parentOf(file)), baseName(file));
  return paths.filter((file) => !isLink(file) && !DEPENDENCY.test(file) && judge.isFilled(file));
}

/** With `mayBeCopies`, any file may go whose secrets the project still has. */
export function judgeRemoval(judge: Judge, paths: readonly string[], mayBeCopies = false): void {
  const { world } = judge;
  if (judge.dormant) return;
  const guarded = paths.find((path) => holdsProtection(world, path));
  if (guarded) judge.refuse('switch-off', { files: [guarded] });
  const isRemoved = (file: string): boolean =>
    paths.some((path) => isInside(world.realPath(file), world.realPath(path)));
  const keepers = once(() => world.secretFilesUnder(world.projectRoot()).filter((file) => !isRemoved(file)));
  // A backup, or a build's copy that goes with its folder, is no loss while its secrets are kept elsewhere.
  const isCopy = (file: string): boolean =>
    mayBeCopies ||
    isBackupName(baseName(file)) ||
    (!paths.includes(file) && BUILD_OUTPUT.test(relativeTo(judge.folder, file)));
  const lost = paths
    .flatMap((path) => filledFilesAt(judge, path))
    .filter((file) => !(isCopy(file) && isKeptElsewhere(world, file, keepers())));
  if (lost.length > 0) judge.refuse('delete', { files: lost });
}

/** For a program that may remove the files that it names, but no folder. */
export function judgeFileRemoval(judge: Judge, paths: readonly string[]): void {
  const filled = paths.filter((path) => judge.isFilled(path));
  judgeRemoval(judge, filled);
}
