// A scout is a function that looks at one folder's entries, and picks the files to follow and the folders to enter.
import type { Dirent } from 'node:fs';
import type { Role } from './catalogue/source';

export interface PickedFile {
  readonly path: string;
  /** Absent for a file that is followed only for what it says about others, such as a template. */
  readonly role?: Role;
  readonly isLink?: boolean;
  /** True for a guess, which is dropped where there are too many. */
  readonly isOptional?: boolean;
}

export interface PickedFolder {
  readonly path: string;
  readonly scout: Scout;
  readonly isLink?: boolean;
  readonly isOptional?: boolean;
}

export interface Picks {
  readonly files: readonly PickedFile[];
  readonly folders: readonly PickedFolder[];
  /** The files, such as `.gitignore`, that decide what is picked here and below. */
  readonly ruleFiles?: readonly string[];
}

export type Scout = (folder: string, entries: readonly Dirent[]) => Picks;
