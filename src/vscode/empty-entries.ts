// The entries of env files that wait for a value from the user.
import vscode = require('vscode');

import { looksLikeValue } from '../detect/variable-names';
import type { FileHealth, Health } from '../install/health';
import { statOf } from '../platform/files';
import type { Path } from '../platform/paths';
import { pathOf } from './uris';

export interface EmptyEntry {
  /** Stays the same while the entry moves within its file. */
  readonly key: string;
  readonly path: Path;
  readonly variable: string;
  readonly line: number;
}

/** A file that changed within this time of a save in the editor was changed by that save. */
const SAVE_MILLISECONDS = 1000;

export const describeEmptyEntry = ({ variable }: EmptyEntry): string => vscode.l10n.t('{0} needs a value', variable);

export const emptyEntriesOf = ({ path, policy, emptyEntries }: FileHealth): EmptyEntry[] =>
  policy === 'protected'
    ? emptyEntries
        .filter(({ name }) => !looksLikeValue(name))
        .map(({ name, line }) => ({ key: `${name} ${path}`, path, variable: name, line }))
    : [];

/** Picks out the entries that something other than the user has added since the window opened. */
export class NewEmptyEntries implements vscode.Disposable {
  readonly #start = Date.now();
  readonly #savedAt = new Map<string, number>();
  readonly #listener = vscode.workspace.onDidSaveTextDocument(({ uri }) => this.#savedAt.set(pathOf(uri), Date.now()));
  /** Whether each empty entry of the last check was new. Undefined before the first check. */
  #isNewByKey: Map<string, boolean> | undefined;

  pickFrom({ files, agents }: Health): EmptyEntry[] {
    const entries = files.flatMap(emptyEntriesOf);
    const known = this.#isNewByKey;
    const isWatching = known !== undefined && agents.some(({ installed }) => installed);
    const isNew = ({ key, path }: EmptyEntry): boolean =>
      known?.get(key) ?? (isWatching && this.#wasChangedOutside(path));
    const isNewByKey = new Map(entries.map((entry) => [entry.key, isNew(entry)]));
    this.#isNewByKey = isNewByKey;
    return entries.filter(({ key }) => isNewByKey.get(key));
  }

  #wasChangedOutside(path: Path): boolean {
    const changedAt = statOf(path)?.mtimeMs ?? 0;
    return changedAt > this.#start && Math.abs(changedAt - (this.#savedAt.get(path) ?? 0)) > SAVE_MILLISECONDS;
  }

  dispose(): void {
    this.#listener.dispose();
  }
}
