// The user's exceptions, as the view and the confirmations name them.
import { isAbsolute } from 'node:path';
import { isGlob, unescapeGlob } from '../core/glob';
import { printable, unique } from '../core/text';
import type { Policy } from '../policy/policy';
import { shortPath } from './text';

interface Exception {
  readonly pattern: string;
  readonly label: string;
  /** It holds only while the file has no secret. */
  readonly lapses: boolean;
}

/** A pattern that stands for one file is shown as that file's path. */
export const labelOfPattern = (pattern: string): string =>
  isAbsolute(pattern) && !isGlob(pattern) ? shortPath(unescapeGlob(pattern)) : printable(pattern);

export const exceptionsOf = ({ readableFiles, harmlessFiles }: Policy): Exception[] =>
  unique([...readableFiles, ...harmlessFiles]).map((pattern) => ({
    pattern,
    label: labelOfPattern(pattern),
    lapses: !readableFiles.includes(pattern),
  }));
