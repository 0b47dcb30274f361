// Remembers which value each mask stands for. One book serves all of a window's files, so that a line can move from
// one file to another. A label is never given out twice: undo, the clipboard and unsaved text can all hold old masks.
import { say, UserError } from '../../core/message';
import { lineAt, unique } from '../../core/text';
import { fileSecrets } from '../../detect/file-secrets';
import type { Hints } from '../../detect/hints';
import type { Secret } from '../../detect/secret';
import { parseDotenv } from '../../sources/formats/dotenv';
import {
  findHiddenParts,
  type HiddenPart,
  lineAround,
  maskOf,
  masksIn,
  quotingOf,
  replaceRanges,
} from './hidden-parts';

/** One state of a file on disk. */
export interface FileVersion {
  readonly path: string;
  readonly text: string;
  /** Changes whenever the file does. */
  readonly stamp: string;
  readonly hints?: Hints;
}

interface Mask extends Omit<HiddenPart, 'value'> {
  readonly label: string;
  path: string;
  /** Absent after a restart, until the file is read again. */
  value?: string;
  /** The stamp of the file's last known version, while that version holds the value. */
  stamp?: string;
  /** Whether an editor has shown the mask, so that the user can have meant to remove it. */
  wasShown: boolean;
}

/** What outlives the window: labels and positions, and nothing of a value. */
export type StoredMask = Omit<Mask, 'value'>;

/** The `:API_KEY]` of `[serein:API_KEY]`. */
const END_OF_MASK = /:([\w.-]+)\]/g;

/** Undefined where there is none, or a choice. */
const onlyOne = <T>(items: readonly T[]): T | undefined => (items.length === 1 ? items[0] : undefined);

export class MaskBook {
  readonly #masks: Map<string, Mask>;
  /** A value stays hidden after its variable gets a harmless name. */
  readonly #secrets = new Map<string, Secret>();

  constructor(stored: readonly StoredMask[] = []) {
    this.#masks = new Map(stored.map((mask) => [mask.label, { ...mask }]));
  }

  get stored(): StoredMask[] {
    return Array.from(this.#masks.values(), ({ value: _, ...mask }) => mask);
  }

  /** The files that the masks in this text come from. */
  filesBehind(text: string): string[] {
    return unique(masksIn(text).flatMap(({ label }) => this.#masks.get(label)?.path ?? []));
  }

  knows(path: string): boolean {
    return this.#masksOf(path).length > 0;
  }

  moveFile(from: string, to: string): void {
    for (const mask of this.#masksOf(from)) mask.path = to;
  }

  /** Takes note of the masks in an editor's text. True if any is new to it. */
  noteShown(text: string): boolean {
    const masks = masksIn(text).flatMap(({ label }) => this.#masks.get(label) ?? []);
    const fresh = masks.filter(({ wasShown }) => !wasShown);
    for (const mask of fresh) mask.wasShown = true;
    return fresh.length > 0;
  }

  /** The file's text with masks in place of its secrets. */
  hide(file: FileVersion): string {
    return this.#record(file, false);
  }

  /** After a save. A value that the user typed gets a new mask, so that undo still brings the former one back. */
  noteSaved(file: FileVersion): void {
    this.noteShown(this.#record(file, true));
  }

  /** A mask for a value that is yet to be saved, written with its quotes. */
  hideNew(path: string, value: string): string {
    return maskOf(this.#newMask(path, { name: 'new-value', value, quoting: '', place: '', start: 0, end: 0 }).label);
  }

  /** Puts the values back. It throws rather than give a text in which one is missing or reads differently. */
  reveal(text: string): string {
    const entries = parseDotenv(text);
    return replaceRanges(text, masksIn(text), (range) => {
      const { value, quoting } = this.#masks.get(range.label) ?? {};
      const about = (): [string, number] => [maskOf(range.label), lineAt(text, range.start)];
      if (value === undefined) {
        throw new UserError(
          say('No value is known for {0} on line {1}. Type the value, or remove the mask.', ...about()),
        );
      }
      const isInComment = !value.includes('\n') && lineAround(text, range).startsWith('#');
      if (!isInComment && quotingOf(text, entries, range, value) !== quoting) {
        throw new UserError(
          say(
            'The value behind {0} on line {1} would read differently. Put its quotes or comment signs back as they were, or make this change in the real file.',
            ...about(),
          ),
        );
      }
      return value;
    });
  }

  /** The text to write over `present` for an editor's text, and the variables whose values that removes. */
  prepareSave(present: FileVersion, edited: string): { text: string; removed: string[] } {
    this.#refuseBrokenMasks(edited, this.hide(present));
    const text = this.reveal(edited);
    const removed = this.#masksOf(present.path).filter(({ stamp, value = '' }) => stamp && !text.includes(value));
    const unseen = removed.find(({ wasShown }) => !wasShown);
    if (unseen) {
      throw new UserError(
        say(
          '{0} got a value outside this editor, which saving would remove. Add {1} to your text, or revert the file.',
          unseen.name,
          maskOf(unseen.label),
        ),
      );
    }
    return { text, removed: unique(removed.map(({ name }) => name)) };
  }

  #masksOf(path: string): Mask[] {
    return [...this.#masks.values()].filter((mask) => mask.path === path);
  }

  /** One slip of a key leaves either the start or the end of a mask, which would be saved in place of the value. */
  #refuseBrokenMasks(edited: string, unedited: string): void {
    const uneditedLines = new Set(unedited.split(/\r?\n/));
    const isBroken = (line: string): boolean => {
      const rest = replaceRanges(line, masksIn(line), () => ' ');
      const endings = Array.from(rest.matchAll(END_OF_MASK), ([, label = '']) => label);
      return rest.includes('[serein') || endings.some((label) => this.#masks.has(label));
    };
    const at = edited.split(/\r?\n/).findIndex((line) => !uneditedLines.has(line) && isBroken(line));
    if (at >= 0)
      throw new UserError(say('The mask on line {0} is incomplete. Undo that change, or remove all of it.', at + 1));
  }

  /** Gives each secret of the file a mask, its former one where it had one, and returns the masked text. */
  #record({ path, text, stamp, hints }: FileVersion, isOwnSave: boolean): string {
    const secrets = [...fileSecrets(text, hints), ...this.#secrets.values()];
    for (const secret of secrets) if (secret.kind !== 'weak') this.#secrets.set(secret.value, secret);
    const parts = findHiddenParts(text, secrets);
    const known = this.#masksOf(path);
    const previous = known.filter((mask) => mask.stamp);
    for (const mask of previous) {
      // After a restart, the positions hold only if the file is as it was.
      if (mask.stamp === stamp) mask.value ??= text.slice(mask.start, mask.end);
      mask.stamp = undefined;
    }

    const findByValue = ({ name, value, quoting }: HiddenPart): Mask | undefined =>
      [...previous, ...known].find(
        (mask) => !mask.stamp && mask.value === value && mask.name === name && mask.quoting === quoting,
      );
    // When a key is rotated outside the editor, unsaved text must not bring the old key back.
    const findByPlace = ({ place }: HiddenPart): Mask | undefined => {
      const mask = onlyOne(previous.filter((one) => one.place === place));
      const isGone = mask && !mask.stamp && (mask.value === undefined || !text.includes(mask.value));
      return isGone && onlyOne(parts.filter((one) => one.place === place)) ? mask : undefined;
    };
    return replaceRanges(text, parts, (part) => {
      const mask = findByValue(part) ?? (isOwnSave ? undefined : findByPlace(part)) ?? this.#newMask(path, part);
      return maskOf(Object.assign(mask, part, { stamp }).label);
    });
  }

  #newMask(path: string, part: HiddenPart): Mask {
    let label = part.name;
    for (let number = 2; this.#masks.has(label); number++) label = `${part.name}.${number}`;
    const mask = { ...part, label, path, wasShown: false };
    this.#masks.set(label, mask);
    return mask;
  }
}
