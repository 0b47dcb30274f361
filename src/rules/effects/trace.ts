// What a call would do, written down as a list of effects. Nothing here judges them.
import { baseName, expandHome, type Path, resolvePath } from '../../platform/paths';
import { UNKNOWN } from '../parse/syntax';
import type { World } from '../world';
import { mayShow, secretFrom, type Value } from './value';

export interface Write {
  readonly kind: 'write';
  readonly path: Path;
  readonly content: Value;
  /**
   * A `copy` reads its content before it opens the file, as cp and mv do, while a redirect empties the file first.
   * The result of a `script` cannot be known: its content is what the program was told to do.
   */
  readonly mode: 'replace' | 'append' | 'copy' | 'script';
  /** For an edit, the text that gives way. */
  readonly replaces?: string;
}

export interface Removal {
  readonly kind: 'remove';
  readonly paths: readonly Path[];
  /** The files are most likely copies, so any may go whose values the project still has. */
  readonly areCopies?: boolean;
  /** The secret files live on, under another protected name or in git. */
  readonly keepsSecrets?: boolean;
}

export interface Staging {
  readonly kind: 'stage';
  readonly paths: readonly Path[];
  /** It is the version in git's index that counts, and not the file on disk. */
  readonly isIndexed?: boolean;
}

/** `serein run`, with the command behind it and the env files that it may load. */
export interface SereinRun {
  readonly kind: 'serein-run';
  readonly options: readonly Value[];
  readonly words: readonly Value[];
  readonly loads: readonly Path[];
}

export type Effect =
  | Write
  | Removal
  | Staging
  | SereinRun
  /** The value goes to the model, to another machine, or into a message in git's history. */
  | { readonly kind: 'show' | 'send' | 'record'; readonly value: Value }
  /** It changes something other than a file's text, such as its mode. */
  | { readonly kind: 'touch'; readonly paths: readonly Path[] }
  | { readonly kind: 'switch-off'; readonly command: string };

export type TracedEffect = Effect & Pick<Trace, 'program' | 'isConditional'>;

const PROCESS_ENVIRONMENT = /^\/proc\/[^/]+\/environ$/;
const DISCARDS = /^\/dev\/(null|zero)$/;
const TERMINAL = /^\/dev\/(stdout|stderr|tty|fd\/[12])$/;

export class Trace {
  readonly effects: TracedEffect[] = [];
  /** The program in hand, for the log. Only names from the table of programs get here. */
  program: string | undefined;
  /** In a step that may well not run, as in `test -f .env || cp .env.example .env`. What it overwrites is left to undo. */
  isConditional = false;
  /** What earlier commands of the call have put into files. */
  readonly written = new Map<Path, Value>();
  /** What they have taken out of git's index. */
  readonly untracked: Path[] = [];
  /** The words that may be the names of files, each with the folder that it was typed in. */
  readonly mentions: { readonly folder: Path; readonly words: readonly string[] }[] = [];
  /** The secret files that a search may have listed, and that a file of unknown name may therefore be. */
  readonly listedFiles: Path[] = [];

  /** `command` is the whole text of a shell call. */
  constructor(
    readonly world: World,
    readonly folder: Path,
    readonly command = '',
  ) {}

  add(effect: Effect): void {
    this.effects.push({ ...effect, program: this.program, isConditional: this.isConditional });
  }

  underCondition(follow: () => Value): Value {
    const { isConditional } = this;
    this.isConditional = true;
    const output = follow();
    this.isConditional = isConditional;
    return output;
  }

  mention(folder: Path, words: readonly string[]): void {
    this.mentions.push({ folder, words });
  }

  path(typed: string, folder = this.folder): Path {
    return resolvePath(folder, expandHome(typed, this.world.home));
  }

  exists(path: Path): boolean {
    return this.written.has(path) || this.world.kindOf(path) !== undefined;
  }

  read(path: Path): Value {
    const { world } = this;
    const written = this.written.get(path);
    if (written) return written;
    if (PROCESS_ENVIRONMENT.test(path)) return secretFrom({ environment: true });
    if (world.isProtected(path)) return { ...secretFrom({ files: [path] }), isWhole: true };
    if (baseName(path) === UNKNOWN) return { ...mayShow(() => this.listedFiles), copies: [path] };
    // Any other file can hold a secret too, which is left to masking.
    const holdsSecret = (): boolean =>
      world.kindOf(path) === 'file' &&
      (world.knownNames(world.text(path) ?? '').length > 0 || world.maskedFilesAt(path).length > 0);
    return { ...mayShow(() => (holdsSecret() ? [path] : [])), copies: [path] };
  }

  write(path: Path, content: Value, mode: Write['mode'] = 'replace'): void {
    if (DISCARDS.test(path)) return;
    if (TERMINAL.test(path)) {
      this.add({ kind: 'show', value: content });
      return;
    }
    this.add({ kind: 'write', path, content, mode });
    const isNewContent = content.secret || (mode !== 'append' && !this.isConditional);
    if (isNewContent && mode !== 'script') this.written.set(path, content);
  }
}
