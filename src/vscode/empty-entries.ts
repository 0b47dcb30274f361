// The entries of env files that wait for a value from the user.
import vscode = require('vscode');

import { looksLikeValue } from '../detect/variable-names';
import type { FileHealth, Health } from '../install/health';
import { statOf } from '../platform/files';
import { resolvePath } from '../platform/paths';

export interface EmptyEntry {
  readonly key: string;
  readonly path: string;
  readonly variable: string;
  readonly line: number;
}

/** A file that changed within this time of a save in the editor was changed by that save. */
const SAVE_MILLISECONDS = 1000;

export const needsValue = (variable: string): string => vscode.l10n.t('{0} needs a value', variable);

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
  readonly #listener = vscode.workspace.onDidSaveTextDocument(({ uri }) =>
    this.#savedAt.set(resolvePath(uri.fsPath, '.'), Date.now()),
  );
  #isNew: Map<string, boolean> | undefined;

  among({ files, agents }: Health): EmptyEntry[] {
    const entries = files.flatMap(emptyEntriesOf);
    const before = this.#isNew;
    const isWatching = before !== undefined && agents.some(({ installed }) => installed);
    const isNew = ({ key, path }: EmptyEntry): boolean =>
      before?.get(key) ?? (isWatching && this.#changedOutside(path));
    this.#isNew = new Map(entries.map((entry) => [entry.key, isNew(entry)]));
    return entries.filter(({ key }) => this.#isNew?.get(key));
  }

  #changedOutside(path: string): boolean {
    const changedAt = statOf(path)?.mtimeMs ?? 0;
    return changedAt > this.#start && Math.abs(changedAt - (this.#savedAt.get(path) ?? 0)) > SAVE_MILLISECONDS;
  }

  dispose(): void {
    this.#listener.dispose();
  }
}
