// Keeps the former file when a call removes a value from it. It never restores: the change may have been wanted.
import { attempt } from '../platform/files';
import type { Machine } from '../platform/machine';
import type { SourceFile, ValueAtStake } from '../sources/source-file';
import type { View } from '../sources/sources';
import { logActivity } from '../state/activity';
import { bytesOf, discardCopy, type FormerFile, keepCopy, keptCopies, markReturned } from '../state/kept-copies';
import { isChangedByGit } from './git-changes';
import { lossNotice } from './loss-notice';
import { hasReturned, isSecretIn, lossOf } from './losses';
import { currentBytes, WatchedFiles } from './watched-files';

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

export class Undo {
  readonly #watched = new WatchedFiles();
  /** When the watched files were last taken as they were. */
  #watchedSince = new Date();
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
  async callStarts(view: View, call: RunningCall | undefined): Promise<void> {
    const compared = this.#compare(view, this.#running.length > 0);
    if (call) this.#running.push(call);
    await compared;
  }

  /** Gives what the agent must be told. A command that `goesOn` in the background counts as running until the next prompt. */
  async callEnds(view: View, { id, folder, goesOn }: EndedCall): Promise<string | undefined> {
    this.#noteTypedValues(view);
    const compared = this.#compare(view, true);
    if (this.#running.some(({ text }) => /\brestore\b/.test(text))) this.#discardRestored();
    const at = this.#running.findIndex((call) => call.id === id);
    const [ended] = at >= 0 ? this.#running.splice(at, 1) : [];
    if (ended && goesOn) this.#running.push({ ...ended, id: IN_BACKGROUND });
    await compared;

    const files = this.#untold.splice(0);
    const isWritten = !files.some((file) => this.#unwritten.includes(file));
    return files.length > 0 ? lossNotice(this.machine, files, folder, isWritten) : undefined;
  }

  /** A new prompt means that every earlier call is over, also one whose end the agent never reported. */
  async turnEnds(view: View): Promise<void> {
    const compared = this.#compare(view, this.#running.length > 0);
    this.#running = [];
    await compared;
  }

  /** It compares before it returns, so that no other call sees the same loss. Only the keeping waits for git. */
  #compare(view: View, isCallsDoing: boolean): Promise<unknown> {
    this.#unwritten = this.#unwritten.filter((former) => !attempt(() => keepCopy(this.machine, former)));
    const putBack = this.#noteReturnedFiles(view);
    const formers = isCallsDoing ? this.#formerFiles(view, putBack) : [];
    const since = this.#watchedSince;
    this.#watchedSince = new Date();
    this.#watched.update(view);
    return Promise.all(formers.map((former) => this.#keep(former, since)));
  }

  #noteTypedValues(view: View): void {
    const isNew = (value: string): boolean =>
      !this.#watched.all().some(({ file }) => file.valuesAtStake.some((held) => held.value === value));
    for (const file of this.#watched.newIn(view)) {
      for (const { value } of file.valuesAtStake) {
        const wasTyped = this.#running.some(({ text }) => text.includes(value));
        if (wasTyped && !isSecretIn(file, value) && isNew(value)) this.#typed.add(value);
      }
    }
  }

  /**
   * Lost values can come back by other means, such as `git stash pop`. A later restore must then leave that file alone.
   * Gives the paths of the files that are back byte for byte.
   */
  #noteReturnedFiles(view: View): string[] {
    const { machine } = this;
    const changed = this.#watched.newIn(view);
    const lost = changed.length > 0 ? keptCopies(machine).filter(({ reason }) => reason === 'lost') : [];
    return lost.flatMap((copy) => {
      const file = changed.find(({ path }) => path === copy.path);
      const former = file && attempt(() => bytesOf(machine, copy));
      if (!file || !former || !hasReturned(former, file, view.hints)) return [];
      markReturned(machine, copy);
      return former.equals(file.bytes) ? copy.path : [];
    });
  }

  #formerFiles(view: View, putBack: readonly string[]): FormerFile[] {
    const callText = this.#running.map(({ text }) => text).join('\n');
    return this.#watched.changedIn(view).flatMap(({ file, target, project, folderMode }) => {
      const inTarget = currentBytes(target);
      // Removing a link loses nothing while its target stays.
      const bytes = file.path === target ? inTarget : (currentBytes(file.path) ?? inTarget);
      const after = { files: view.files, project, callText, bytes, valuesAtStake: this.valuesAtStake };
      const loss = lossOf(file, target, after);
      if (!loss) return [];
      // Where another file has taken a link's place, the copy belongs in that place.
      const path = inTarget?.equals(file.bytes) ? file.path : target;
      const reason = putBack.includes(path) ? 'replaced' : loss.isDeliberate ? 'changed' : 'lost';
      const { agent } = this;
      return { path, project, mode: file.mode, folderMode, names: loss.names, agent, bytes: file.bytes, reason };
    });
  }

  async #keep(former: FormerFile, since: Date): Promise<void> {
    const { machine, agent } = this;
    const { path, project, names, bytes } = former;
    if (await isChangedByGit(machine, path, bytes, currentBytes(path))) return;
    if (this.#untold.some((other) => other.path === path && other.bytes.equals(bytes))) return;
    const copy = attempt(() => keepCopy(machine, former, since));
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
}
