// Keeps the former file when a call removes a value from it. It never restores: the change may have been wanted.
import { readFileSync } from 'node:fs';
import { sereinCommandOn } from '../core/instruction';
import { printable, shellWord } from '../core/text';
import { attempt, realPath, statOf } from '../platform/files';
import type { Machine } from '../platform/machine';
import { relativeTo, withSlashes } from '../platform/paths';
import type { SourceFile, ValueAtStake } from '../sources/source-file';
import type { View } from '../sources/sources';
import { logActivity } from '../state/activity';
import { bytesOf, discardCopy, type FormerFile, keepCopy, keptCopies } from '../state/kept-copies';
import { isSecretIn, type Loss, lossOf } from './losses';

const MOST_NAMES = 8;
const MOST_FILES = 10;

/** Tools renew the logins in the home by themselves, so those are no losses. */
const isUndoable = (file: SourceFile): boolean =>
  (file.treatment === 'refused' || file.source.scope === 'project') && file.valuesAtStake.length > 0;

/** No secret file is this large, so a larger one counts as overwritten, and is not read. */
const LARGEST_FILE = 16 * 1024 * 1024;

function currentBytes(path: string): Buffer | undefined {
  const stats = statOf(path);
  return stats?.isFile() && stats.size <= LARGEST_FILE ? attempt(() => readFileSync(path)) : undefined;
}

/** A secret file as it was before the running calls. */
interface WatchedFile {
  readonly file: SourceFile;
  readonly project: string;
  /** With links followed. */
  readonly target: string;
}

interface RunningCall {
  readonly id: string | undefined;
  readonly text: string;
}

interface EndedCall {
  readonly id: string | undefined;
  readonly folder: string;
  readonly goesOn: boolean;
}

/** In place of a call's id, so that no later result ends it. */
const IN_BACKGROUND = 'in the background';

const shortList = (items: readonly string[], most: number, separator: string): string =>
  [...items.slice(0, most), ...(items.length > most ? [`${items.length - most} more`] : [])].join(separator);

function describeLosses(files: readonly FormerFile[], folder: string): string {
  const each = files.map(({ path, names }) => `${relativeTo(folder, path)} (${shortList(names, MOST_NAMES, ', ')})`);
  return printable(shortList(each, MOST_FILES, '; '));
}

export class Undo {
  #watched = new Map<string, WatchedFile>();
  #running: RunningCall[] = [];
  /** Losses that the agent has not been told of yet. */
  #untold: FormerFile[] = [];
  /** Copies that could not be written. They are tried again at each call. */
  #unwritten: FormerFile[] = [];
  /** Values that the agent typed into a file itself, as it does for a throwaway one, and that are no secrets. */
  readonly #typed = new Set<string>();

  constructor(
    private readonly machine: Machine,
    private readonly agent: string,
  ) {}

  readonly valuesAtStake = (file: SourceFile): ValueAtStake[] =>
    file.valuesAtStake.filter(({ value }) => !this.#typed.has(value));

  /** What changed while no call ran is the user's own doing. `call` is absent for one that only reads, or is refused. */
  callStarts(view: View, call: RunningCall | undefined): void {
    if (this.#running.length > 0) this.#keepLosses(view);
    this.#watch(view);
    if (call) this.#running.push(call);
  }

  /** Gives what the agent must be told. A command that `goesOn` in the background counts as running until the next prompt. */
  callEnds(view: View, { id, folder, goesOn }: EndedCall): string | undefined {
    if (this.#running.some(({ text }) => /\brestore\b/.test(text))) this.#discardRestored();
    this.#noteTypedValues(view);
    this.#keepLosses(view);
    const at = this.#running.findIndex((call) => call.id === id);
    const [ended] = at >= 0 ? this.#running.splice(at, 1) : [];
    if (ended && goesOn) this.#running.push({ ...ended, id: IN_BACKGROUND });
    this.#watch(view);
    return this.#takeNotice(folder);
  }

  /** A new prompt means that every earlier call is over, also one whose end the agent never reported. */
  turnEnds(view: View): void {
    if (this.#running.length > 0) this.#keepLosses(view);
    this.#running = [];
    this.#watch(view);
  }

  #watch({ files, root }: View): void {
    // A call that still runs may be at work in another project.
    const watched = this.#running.length > 0 ? this.#watched : new Map<string, WatchedFile>();
    for (const file of files.filter(isUndoable)) {
      const known = this.#watched.get(file.path);
      watched.set(
        file.path,
        known?.file === file ? known : { file, project: root, target: withSlashes(realPath(file.path)) },
      );
    }
    this.#watched = watched;
  }

  #noteTypedValues({ files }: View): void {
    const isNew = (value: string): boolean =>
      ![...this.#watched.values()].some(({ file }) => file.valuesAtStake.some((held) => held.value === value));
    for (const file of files.filter((one) => isUndoable(one) && this.#watched.get(one.path)?.file !== one)) {
      for (const { value } of file.valuesAtStake) {
        const wasTyped = this.#running.some(({ text }) => text.includes(value));
        if (wasTyped && !isSecretIn(file, value) && isNew(value)) this.#typed.add(value);
      }
    }
  }

  #keepLosses({ files }: View): void {
    this.#unwritten = this.#unwritten.filter((former) => !attempt(() => keepCopy(this.machine, former)));
    const unchanged = new Set(files);
    const callText = this.#running.map(({ text }) => text).join('\n');
    for (const watched of [...this.#watched.values()].filter(({ file }) => !unchanged.has(file))) {
      const { file, target } = watched;
      const inTarget = currentBytes(target);
      // Removing a link loses nothing while its target stays.
      const bytes = file.path === target ? inTarget : (currentBytes(file.path) ?? inTarget);
      const loss = lossOf(file, target, { files, callText, bytes, valuesAtStake: this.valuesAtStake });
      if (!inTarget?.equals(file.bytes)) this.#watched.delete(file.path);
      if (loss) this.#keep(loss, watched);
    }
  }

  #keep({ former: { bytes, mode }, names, isDeliberate }: Loss, { project, target: path }: WatchedFile): void {
    const { machine, agent } = this;
    if (this.#untold.some((other) => other.path === path && other.bytes.equals(bytes))) return;
    const former: FormerFile = { path, project, mode, names, agent, bytes, reason: isDeliberate ? 'changed' : 'lost' };
    const copy = attempt(() => keepCopy(machine, former));
    if (!copy) this.#unwritten.push(former);
    // Where `serein unset` or `restore` has made the copy, it has said so itself.
    if ((copy ?? former).reason !== 'lost') return;
    this.#untold.push(former);
    logActivity(machine, { agent, project, action: 'kept', rule: 'undo', files: [path], variables: names });
  }

  /** In a sandbox, `serein restore` cannot clear away the copies that it has brought back. */
  #discardRestored(): void {
    for (const copy of keptCopies(this.machine))
      attempt(() => currentBytes(copy.path)?.equals(bytesOf(this.machine, copy)) && discardCopy(this.machine, copy));
  }

  #takeNotice(folder: string): string | undefined {
    const files = this.#untold.splice(0);
    const [first, second] = files;
    if (!first) return undefined;
    // With no file, the command restores all that the project has lost.
    const whichFile = second ? '' : ` ${shellWord(relativeTo(folder, first.path))}`;
    const command = `${sereinCommandOn(this.machine.platform)} restore${whichFile} --yes`;
    const advice = files.some((file) => this.#unwritten.includes(file))
      ? 'Serein could not write a copy under ~/.serein, and holds one only while this session runs. Ask the user to make that folder writable, with free space, and make one more call. Then'
      : 'Serein kept a copy. If this was not meant, tell the user;';
    return `[Serein: this call removed values from ${describeLosses(files, folder)}. ${advice} \`${printable(command)}\` brings back what was there.]`;
  }
}
