// A repository's `.serein.json`. Anyone who commits can write it, so it only adds protection, and only in its folder.

import { parse as parseLeniently } from 'jsonc-parser';
import * as v from 'valibot';
import { dig } from '../core/json';
import { say, UserError } from '../core/message';
import { readText, statOf } from '../platform/files';
import { childOf } from '../platform/paths';
import { lineOfKey, parseChecked, unknownKeyError } from './checked-json';

export const REPOSITORY_POLICY_NAME = '.serein.json';

export interface RepositoryPolicy {
  /** The folder that holds the file, and to which it applies. */
  readonly folder: string;
  readonly path: string;
  /** A pattern matches at any depth, unless it starts with `/`, which stands for the folder. */
  readonly protectedFiles: readonly string[];
  readonly secretNames: readonly string[];
  /** What is wrong with the file. The entries that can be read apply all the same. */
  readonly problem?: UserError;
}

const STORED = v.object({
  version: v.optional(v.literal(1)),
  protectedFiles: v.optional(v.array(v.string())),
  secretNames: v.optional(v.array(v.string())),
});

/** `~/` or `C:\`. A slash alone stands for the policy's folder. */
const HOME_OR_DRIVE = /^\s*(~|[a-z]:)[\\/]/i;

const leavesFolder = (pattern: string): boolean => HOME_OR_DRIVE.test(pattern) || pattern.split(/[\\/]/).includes('..');

function problemIn(text: string, path: string): UserError | undefined {
  try {
    const outside = parseChecked(text, STORED, path).protectedFiles?.findIndex(leavesFolder) ?? -1;
    if (outside < 0) return unknownKeyError(text, Object.keys(STORED.entries), path);
    const line = lineOfKey(text, ['protectedFiles', outside]);
    return new UserError(
      say('{0} can only protect files in its own folder. Take out the pattern on line {1}.', path, line),
      line,
    );
  } catch (error) {
    if (error instanceof UserError) return error;
    throw error;
  }
}

/** A fault in the file must neither drop its protection nor lock a whole team out, so what can be read is used. */
export function parseRepositoryPolicy(text: string, folder: string): RepositoryPolicy {
  const path = childOf(folder, REPOSITORY_POLICY_NAME);
  const stored: unknown = parseLeniently(text);
  const textsAt = (key: string): string[] => [dig(stored, key)].flat().filter((item) => typeof item === 'string');
  return {
    folder,
    path,
    protectedFiles: textsAt('protectedFiles').filter((pattern) => !leavesFolder(pattern)),
    secretNames: textsAt('secretNames'),
    problem: problemIn(text, path),
  };
}

/** The policy in this very folder, if it has one. */
export function readRepositoryPolicy(folder: string): RepositoryPolicy | undefined {
  const path = childOf(folder, REPOSITORY_POLICY_NAME);
  return statOf(path)?.isFile() ? parseRepositoryPolicy(readText(path) ?? '', folder) : undefined;
}
