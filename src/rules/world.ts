import type { Hints } from '../detect/hints';
import type { Path } from '../platform/paths';
import type { Dialect } from './call';

/** A setting that turns hooks off, and the files in which it does. */
export interface OffSwitch {
  readonly file: RegExp;
  readonly text: RegExp;
  /** A text whose loss turns hooks off too. */
  readonly needs?: string;
}

/** What the rules may ask about the machine. */
export interface World {
  readonly home: Path;
  readonly env: Readonly<Record<string, string | undefined>>;
  /** The hook layer is on. Without it, only masks are guarded. */
  readonly enforces: boolean;
  /** This call's output will be masked, so a doubtful call may pass. */
  readonly masks: boolean;
  readonly offSwitches: readonly OffSwitch[];
  /** The agent's shell, in which advice is given for a call that is not a command. */
  readonly dialect: Dialect;
  /** The user's own word on which names are secret, and the project's on which values are not. */
  readonly hints: Hints;

  /** `other` is a named pipe or a device. */
  kindOf(path: Path): 'file' | 'folder' | 'other' | undefined;
  list(folder: Path): string[];
  realPath(path: Path): Path;
  /** How long ago a file was last changed. */
  ageInMinutes(path: Path): number | undefined;
  /** Undefined for anything but a readable regular file. */
  text(path: Path): string | undefined;
  /** The output of a read-only git command. Undefined where git failed or was too slow. */
  git(folder: Path, args: readonly string[]): string | undefined;

  /** An env file or one of the user's protected files, whether or not the user lets agents read it. */
  isProtected(path: Path): boolean;
  /** The same by the path alone, for long lists. */
  hasProtectedName(path: Path): boolean;
  /** The user lets agents read this protected file. */
  isException(path: Path): boolean;
  /** What would be lost with a protected file, in the project or not. Undefined where it cannot be read. */
  valuesAtStake(path: Path): readonly { readonly name: string; readonly value: string }[] | undefined;
  /** The files at or under a path that hold secrets and are masked rather than refused, such as `~/.aws/credentials`. */
  maskedFilesAt(path: Path): Path[];
  /** The command line shows what a secret-printing command gives, such as `gh auth token`. */
  printsSecret(command: string): boolean;
  /** `[serein:NAME]` stands for a value that the guard knows. */
  isRealMask(name: string): boolean;
  secretFilesUnder(folder: Path): Path[];
  projectRoot(): Path;
  /** A secret file near the call holds a secret under this name. */
  isSecretInProject(name: string): boolean;
  /** The names under which masking would hide something in this text. */
  maskedNames(text: string): readonly string[];
  /** The same, for the user's real values alone, and not for common words. */
  knownNames(text: string): readonly string[];

  /** Serein's own files and folders. */
  ownPaths(): readonly Path[];
  /** The user's files that hold entries of Serein's, each with texts that must stay in it. */
  sharedFiles(): ReadonlyMap<Path, readonly string[]>;
  /** The user's own agent rules deny this command, or ask about it. */
  isRestricted(words: readonly string[]): boolean;
}
