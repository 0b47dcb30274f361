// Keeps the former file when a call removes a value from it. It never restores: the change may have been wanted.
import { lstatSync } from 'node:fs';
import type { Origin } from '../agents/event';
import { attempt, statOf } from '../platform/files';
import type { Machine } from '../platform/machine';
import type { SourceFile, ValueAtStake } from '../sources/source-file';
import type { View } from '../sources/sources';
import { logActivity } from '../state/activity';
import {
  bytesOf,
  discardCopy,
  type FormerFile,
  hasBytes,
  keepCopy,
  keptCopies,
  markReturned,
} from '../state/kept-copies';
import { isChangedByGit } from './git-changes';
import { lossNotice } from './loss-notice';
import { hasReturned, isSecretIn, lossOf } from './losses';
import { type EndedCall, type RunningCall, RunningCalls } from './running-calls';
import { UntoldLosses } from './untold-losses';
import { currentBytes, WatchedFiles } from './watched-files';

const RUNS_RESTORE = /serein\S* +restore\b/;

export class Undo {
  readonly #watched = new WatchedFiles();
  /** When the watched files were last taken as they were. */
  #watchedSince = new Date();
  readonly #running = new RunningCalls();
  readonly #untold = new UntoldLosses();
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
    const compared = this.#compare(view);
    if (call) this.#running.start(call);
    await compared;
  }

  async callEnds(view: View, call: EndedCall): Promise<void> {
    this.#noteTypedValues(view);
    const compared = this.#compare(view, [...this.#running.all, call]);
    this.#running.end(call);
    await compared;
  }

  /** What the agent must be told, once. It names files as seen from `folder`. */
  takeNotice(conversation: string | undefined, folder: string): string | undefined {
    const files = this.#untold.take(conversation);
    const isWritten = !files.some((file) => this.#unwritten.includes(file));
    return files.length > 0 ? lossNotice(this.machine, files, folder, isWritten) : undefined;
  }

  get isCallRunning(): boolean {
    return this.#running.all.length > 0;
  }

  async turnStarts(view: View, origin: Origin): Promise<void> {
    const compared = this.#compare(view);
    this.#running.endEarlierTurns(origin);
    await compared;
  }

  /** Keeps what the running calls have destroyed so far. */
  async look(view: View): Promise<void> {
    await this.#compare(view);
  }

  /** It compares before it returns, so that no other call sees the same loss. Only the keeping waits for git. */
  #compare(view: View, calls: readonly Pick<RunningCall, 'conversation'>[] = this.#running.all): Promise<unknown> {
    this.#unwritten = this.#unwritten.filter((former) => !attempt(() => keepCopy(this.machine, former)));
    const formers = calls.length > 0 ? this.#formerFiles(view, this.#discardRestored()) : [];
    this.#noteReturnedFiles(view);
    const since = this.#watchedSince;
    this.#watchedSince = new Date();
    this.#watched.update(view);
    const conversations = calls.map(({ conversation }) => conversation);
    return Promise.all(formers.map((former) => this.#keep(former, since, conversations)));
  }

  #noteTypedValues(view: View): void {
    const isNew = (value: string): boolean =>
      !this.#watched.all().some(({ file }) => file.valuesAtStake.some((held) => held.value === value));
    for (const file of this.#watched.newIn(view)) {
      for (const { value } of file.valuesAtStake) {
        const wasTyped = this.#running.all.some(({ text }) => text.includes(value));
        if (wasTyped && !isSecretIn(file, value) && isNew(value)) this.#typed.add(value);
      }
    }
  }

  /** Lost values can come back by other means, such as `git stash pop`. A later restore must then leave that file alone. */
  #noteReturnedFiles(view: View): void {
    const { machine } = this;
    const changed = this.#watched.newIn(view);
    for (const copy of changed.length > 0 ? keptCopies(machine) : []) {
      const file = copy.reason === 'lost' && changed.find(({ path }) => path === copy.path);
      if (file && attempt(() => hasReturned(bytesOf(machine, copy), file, view.hints))) markReturned(machine, copy);
    }
  }

  /** In a sandbox, `serein restore` cannot clear away the copies that it has brought back. Gives their files. */
  #discardRestored(): string[] {
    const { machine } = this;
    if (!this.#running.all.some(({ text }) => RUNS_RESTORE.test(text))) return [];
    const restored = keptCopies(machine).filter((copy) => hasBytes(machine, copy, currentBytes(copy.path)));
    for (const copy of restored) attempt(() => discardCopy(machine, copy));
    return restored.map(({ path }) => path);
  }

  #formerFiles(view: View, restored: readonly string[]): FormerFile[] {
    const callText = this.#running.all.map(({ text }) => text).join('\n');
    return this.#watched.changedIn(view).flatMap(({ file, target, project, folderMode }): FormerFile[] => {
      const inTarget = currentBytes(target);
      // Removing a link, or pointing it elsewhere, loses nothing while its target stays.
      const isLinkReplaced = inTarget?.equals(file.bytes) && attempt(() => lstatSync(file.path).isFile());
      const [path, bytes] = isLinkReplaced ? [file.path, currentBytes(file.path)] : [target, inTarget];
      const former = { path, project, mode: file.mode, folderMode, agent: this.agent, bytes: file.bytes };
      if (restored.includes(path) && !bytes?.equals(file.bytes)) return [{ ...former, names: [], reason: 'replaced' }];
      const loss = lossOf(file, target, {
        files: view.files,
        project,
        callText,
        bytes,
        valuesAtStake: this.valuesAtStake,
      });
      return loss ? [{ ...former, names: loss.names, reason: loss.isDeliberate ? 'changed' : 'lost' }] : [];
    });
  }

  /** `serein set`, `unset` and `restore` keep a copy, and say so, themselves. The same call may go on to lose more. */
  #reasonOf({ path, names, bytes, reason }: FormerFile, since: Date): FormerFile['reason'] {
    if (reason !== 'lost' || !statOf(path)) return reason;
    const recent = keptCopies(this.machine).filter((copy) => copy.path === path && new Date(copy.time) >= since);
    if (recent.some((copy) => copy.reason === 'replaced' && hasBytes(this.machine, copy, bytes))) return 'replaced';
    const changedNames = recent.flatMap((copy) => (copy.reason === 'changed' ? copy.names : []));
    return names.every((name) => changedNames.includes(name)) ? 'changed' : 'lost';
  }

  async #keep(found: FormerFile, since: Date, conversations: readonly (string | undefined)[]): Promise<void> {
    const { machine, agent } = this;
    const { path, project, names, bytes } = found;
    if (await isChangedByGit(machine, path, bytes, currentBytes(path), since)) return;
    const former = { ...found, reason: this.#reasonOf(found, since) };
    if (!attempt(() => keepCopy(machine, former, since))) this.#unwritten.push(former);
    if (former.reason !== 'lost') return;
    this.#untold.add(former, conversations);
    logActivity(machine, { agent, project, action: 'kept', rule: 'undo', files: [path], variables: names });
  }
}
