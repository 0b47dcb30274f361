// What a row of the catalogue is made of.
import type { Message } from '../../core/message';

export interface Source {
  readonly id: string;
  /** A product's name, or words to translate. */
  readonly label: string | Message;
  /** `command` is for what a call brings in: a command's output, or a file that it names. */
  readonly scope: 'project' | 'home' | 'command';
}

/**
 * How much a file's name says about its values, from most to least:
 * - `variables`: an env file, or one that the user protects.
 * - `secrets`: it exists to hold secrets, so a random-looking value is one under any name.
 * - `settings`: it holds credentials among ordinary settings, so a value needs a secret's name or place.
 * - `unknown`: it is only where people put secrets, so a value must also look like one.
 * - `text`: nothing is known, so a value counts only if it would be masked in any output.
 */
export type Contents = 'variables' | 'secrets' | 'settings' | 'unknown' | 'text';

/** A file's format follows from its name: see formats/entries.ts. */
export interface FileSource extends Source {
  /** Globs of the files of each kind. */
  readonly files: Readonly<Partial<Record<Contents, readonly string[]>>>;
}

/** Why a file is read, and how far its values are believed. */
export interface Role {
  readonly source: Source;
  readonly contents: Contents;
  /** True where the file may be committed, or is another project's, and so may hold examples and ordinary words. */
  readonly isShared?: boolean;
}

/** Builds the rows of one scope. Globs are written apart by spaces, so a space in a name is written `?`. */
export const rowsOf =
  (scope: Source['scope']) =>
  (id: string, label: Source['label'], files: Partial<Record<Contents, string>>): FileSource => ({
    id,
    label,
    scope,
    files: Object.fromEntries(Object.entries(files).map(([contents, globs]) => [contents, globs.trim().split(/\s+/)])),
  });

export const globsWithRoles = (sources: readonly FileSource[]): { glob: string; role: Role }[] =>
  sources.flatMap(({ files, ...source }) =>
    Object.entries(files).flatMap(([contents, globs]) => {
      const role = { source, contents: contents as Contents };
      return globs.map((glob) => ({ glob, role }));
    }),
  );

/** Words written apart by spaces, in lower case. */
export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().toLowerCase().split(/\s+/));
