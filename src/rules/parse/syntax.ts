// The small syntax tree that the rules work on. Both shell dialects are read into it.

/** Stands in a text for a part that cannot be known. */
export const UNKNOWN = '\0';

/** What an expansion gives of a variable. */
export type VariableUse =
  | 'value'
  /** A part of the value, or the value in another form. */
  | 'altered'
  /** The scheme, the host or the prefix of a URL or a token. */
  | 'outline'
  /** Whether it is set, or its length. */
  | 'presence'
  /** The value of the variable that it names. */
  | 'indirect';

interface CommandSubstitution {
  readonly kind: 'command';
  readonly body: Node;
  /** `<(...)`, which gives the name of a file that holds the output. */
  readonly asFile?: boolean;
  /** In arithmetic or in `[[ … ]]`, where the output is used up. */
  readonly isConsumed?: boolean;
}

export type Piece = { readonly quoted: boolean } & (
  | { readonly kind: 'text'; readonly text: string }
  | { readonly kind: 'variable'; readonly name: string; readonly use: VariableUse; readonly fallback?: Word }
  | CommandSubstitution
);

export type Word = readonly Piece[];

export interface Redirect {
  /** `text` is a here-document or a here-string. `join` is `2>&1` or `>&2`. */
  readonly kind: 'read' | 'write' | 'append' | 'text' | 'join';
  readonly descriptor: number;
  readonly target: Word;
}

export interface Assignment {
  readonly name: string;
  readonly words: readonly Word[];
  readonly isArray?: boolean;
}

export interface Simple {
  readonly kind: 'simple';
  readonly assignments: readonly Assignment[];
  readonly words: readonly Word[];
  /** Where the program's name starts in the source. */
  readonly start: number;
}

export interface Loop {
  readonly kind: 'loop';
  readonly name: string;
  readonly words: readonly Word[];
  readonly body: Node;
}

export interface Redirected {
  readonly kind: 'redirected';
  readonly body: Node;
  readonly redirects: readonly Redirect[];
}

export type Node =
  | Simple
  | Loop
  | Redirected
  | { readonly kind: 'pipeline'; readonly stages: readonly Node[] }
  | { readonly kind: 'sequence'; readonly steps: readonly Node[]; readonly subshell?: boolean }
  /** Steps that may well not run: the branches of an `if`, and what follows `||` or a test. */
  | { readonly kind: 'conditional'; readonly steps: readonly Node[] }
  | { readonly kind: 'function'; readonly name: string; readonly body: Node };

export interface Parsed {
  readonly root: Node;
  /** Some of the source was not understood, so the tree may miss commands. */
  readonly partial: boolean;
}

export const MOST_NESTING = 40;

export class TooComplex extends Error {}

export const literal = (text: string, quoted = true): Word => [{ kind: 'text', text, quoted }];

export const simple = (words: readonly Word[]): Simple => ({ kind: 'simple', assignments: [], words, start: -1 });

export const plainCommand = (...words: string[]): Simple => simple(words.map((word) => literal(word)));

export const sequence = (...steps: Node[]): Node => ({ kind: 'sequence', steps });

export const conditional = (...steps: Node[]): Node => ({ kind: 'conditional', steps });

export const pipeline = (...stages: Node[]): Node => ({ kind: 'pipeline', stages });

/** `2>&1`. */
export const ERRORS_TO_OUTPUT: Redirect = { kind: 'join', descriptor: 2, target: literal('1') };

/** A word's text where it holds no expansion. */
export const textOf = (word: Word | undefined): string | undefined =>
  word?.every((piece) => piece.kind === 'text') ? word.map((piece) => piece.text).join('') : undefined;
