// A call of an agent's tool, in the one form that the rules take from every agent.

export interface FileEdit {
  readonly path: string;
  /** The new text. Empty, with nothing in `replaces`, for a deletion. */
  readonly content: string;
  /** The text that gives way to it. Absent when the whole file does. */
  readonly replaces?: string;
}

export interface Search {
  readonly paths: readonly string[];
  readonly pattern: string;
  readonly glob?: string;
  /** It lists or counts matches without showing them. */
  readonly namesOnly?: boolean;
  /** It passes over what git ignores, unless a path or the glob names it. */
  readonly skipsIgnored?: boolean;
}

export type Dialect = 'posix' | 'powershell';

export type ToolCall = { readonly folder: string } & (
  | { readonly kind: 'shell'; readonly dialect: Dialect; readonly command: string }
  | { readonly kind: 'read'; readonly paths: readonly string[] }
  | ({ readonly kind: 'search' } & Search)
  | { readonly kind: 'write'; readonly edits: readonly FileEdit[] }
  | { readonly kind: 'other' }
);
