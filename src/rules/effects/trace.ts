// What a call would do, written down as a list of effects. Nothing here judges them.
import { expandHome, resolvePath } from '../../platform/paths';
import type { World } from '../world';
import { mayShow, secretValue, type Value } from './value';

export interface Write {
  readonly kind: 'write';
  readonly path: string;
  readonly content: Value;
  /** A `copy` reads its content before it opens the file, as cp and mv do. A redirect empties the file first. */
  readonly mode: 'replace' | 'append' | 'copy';
  /** For an edit, the text that gives way. */
  readonly replaces?: string;
}

/** A change whose result cannot be known. `script` is what the program was told to do. */
export interface Rewrite {
  readonly kind: 'rewrite';
  readonly path: string;
  readonly script: Value;
  /** The script plainly takes a secret out of the file. */
  readonly dropsSecret?: boolean;
}

export interface Removal {
  readonly kind: 'remove';
  readonly paths: readonly string[];
  /** The files are most likely copies, so any may go whose values the project still has. */
  readonly areCopies?: boolean;
  /** The secret files live on, under another protected name or in git. */
  readonly keepsSecrets?: boolean;
}

/** `serein run`, with the command behind it and the env files that it may load. */
export interface SereinRun {
  readonly kind: 'serein-run';
  readonly options: readonly Value[];
  readonly words: readonly Value[];
  readonly loads: readonly string[];
}

export type Effect =
  | Write
  | Rewrite
  | Removal
  | SereinRun
  /** The value goes to the model, to another machine, or into a message in git's history. */
  | { readonly kind: 'show' | 'send' | 'record'; readonly value: Value }
  /** `touch` changes something other than a file's text, such as its mode. */
  | { readonly kind: 'stage' | 'touch'; readonly paths: readonly string[] }
  | { readonly kind: 'switch-off'; readonly command: string }
  /** Words that may be the names of files. */
  | { readonly kind: 'mention'; readonly folder: string; readonly words: readonly Value[] };

export type TracedEffect = Effect & Pick<Trace, 'program' | 'isSkipped'>;

const PROCESS_ENVIRONMENT = /^\/proc\/[^/]+\/environ$/;

export class Trace {
  readonly effects: TracedEffect[] = [];
  /** The program in hand, for the log. Only names from the table of programs get here. */
  program: string | undefined;
  /** In a branch that a test of files shows will not run, as in `test -f .env || cp .env.example .env`. */
  isSkipped = false;
  /** False once a command has run that may have made a folder. */
  knowsEveryFolder = true;
  /** What earlier commands of the call have put into files. */
  readonly written = new Map<string, Value>();
  /** What they have taken out of git's index. */
  readonly untracked: string[] = [];

  /** `command` is the whole text of a shell call. */
  constructor(
    readonly world: World,
    readonly folder: string,
    readonly command = '',
  ) {}

  add(effect: Effect): void {
    this.effects.push({ ...effect, program: this.program, isSkipped: this.isSkipped });
  }

  path(typed: string, folder = this.folder): string {
    return resolvePath(folder, expandHome(typed, this.world.home));
  }

  exists(path: string): boolean {
    return this.written.has(path) || this.world.kindOf(path) !== undefined;
  }

  read(path: string): Value {
    const { world } = this;
    const written = this.written.get(path);
    if (written) return written;
    if (PROCESS_ENVIRONMENT.test(path)) return secretValue({ environment: true });
    if (world.isProtected(path)) return secretValue({ files: [path] });
    // Any other file can hold a secret too, which is left to masking.
    const holdsSecret = (): boolean =>
      world.kindOf(path) === 'file' &&
      (world.knownNames(world.text(path) ?? '').length > 0 || world.maskedFilesAt(path).length > 0);
    return { ...mayShow(() => (holdsSecret() ? [path] : [])), copies: [path] };
  }

  write(path: string, content: Value, mode: Write['mode'] = 'replace'): void {
    if (/^\/dev\/(null|zero)$/.test(path)) return;
    this.add({ kind: 'write', path, content, mode });
    if (content.secret || (mode !== 'append' && !this.isSkipped)) this.written.set(path, content);
  }
}
