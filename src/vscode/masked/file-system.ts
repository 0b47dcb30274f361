// Serves the masked documents as files, which gives them the editor's own saving, conflicts, undo and hot exit.
import vscode = require('vscode');

import { entriesOf, isWritable, statOf } from '../../platform/files';
import type { Machine } from '../../platform/machine';
import { childOf } from '../../platform/paths';
import { PathWatcher } from '../path-watcher';
import { describeError, listOf } from '../text';
import { pathOf } from '../uris';
import type { MaskedFiles } from './masked-files';
import { opensMasked } from './scope';

const NOTE_MILLISECONDS = 8000;

/** Of a file that does not open, the editor says only that there was an error. */
async function offerRealFile(uri: vscode.Uri, message: string): Promise<void> {
  if (await vscode.window.showWarningMessage(message, vscode.l10n.t('Show the real file')))
    await vscode.commands.executeCommand('serein.showRealFile', uri);
}

function refuseFileOperation(): never {
  throw vscode.FileSystemError.NoPermissions(vscode.l10n.t('Do this to the real file, in the Explorer.'));
}

export class MaskedFileSystem implements vscode.FileSystemProvider, vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.#changed.event;

  constructor(
    private readonly machine: Machine,
    private readonly files: MaskedFiles,
    /** Called when masks may have been added or moved. */
    private readonly onBookChange: () => void,
  ) {}

  stat(uri: vscode.Uri): vscode.FileStat {
    const path = pathOf(uri);
    const stats = statOf(path);
    if (!stats) throw vscode.FileSystemError.FileNotFound(uri);
    return {
      type: stats.isDirectory() ? vscode.FileType.Directory : vscode.FileType.File,
      ctime: stats.birthtimeMs,
      mtime: Math.floor(stats.mtimeMs),
      size: stats.size,
      permissions: isWritable(path) ? undefined : vscode.FilePermission.Readonly,
    };
  }

  /** For the breadcrumbs and "Save As". */
  readDirectory(uri: vscode.Uri): [string, vscode.FileType][] {
    const folder = pathOf(uri);
    return entriesOf(folder).flatMap((entry): [string, vscode.FileType][] => {
      if (entry.isDirectory()) return [[entry.name, vscode.FileType.Directory]];
      return opensMasked(this.machine, childOf(folder, entry.name)) ? [[entry.name, vscode.FileType.File]] : [];
    });
  }

  readFile(uri: vscode.Uri): Uint8Array {
    if (!statOf(pathOf(uri))) throw vscode.FileSystemError.FileNotFound(uri);
    try {
      return this.files.read(pathOf(uri));
    } catch (error) {
      if (opensMasked(this.machine, pathOf(uri))) void offerRealFile(uri, describeError(error));
      throw new Error(describeError(error));
    } finally {
      this.onBookChange();
    }
  }

  async writeFile(uri: vscode.Uri, content: Uint8Array): Promise<void> {
    try {
      const removed = await this.files.save(pathOf(uri), Buffer.from(content));
      if (removed.length === 0) return;
      const note = vscode.l10n.t('The former value of {0} is under Kept copies, in the Serein view.', listOf(removed));
      vscode.window.setStatusBarMessage(note, NOTE_MILLISECONDS);
    } catch (error) {
      throw new Error(describeError(error));
    } finally {
      this.onBookChange();
    }
  }

  watch(uri: vscode.Uri): vscode.Disposable {
    const { Created, Changed, Deleted } = vscode.FileChangeType;
    const watcher = new PathWatcher(() => {
      const types = statOf(pathOf(uri)) ? [Created, Changed] : [Deleted];
      this.#changed.fire(types.map((type) => ({ type, uri })));
    });
    watcher.watch([uri.with({ scheme: 'file' }).fsPath]);
    return watcher;
  }

  readonly createDirectory = refuseFileOperation;
  readonly delete = refuseFileOperation;
  readonly rename = refuseFileOperation;

  dispose(): void {
    this.#changed.dispose();
  }
}
