// Serves the masked documents as files, which gives them the editor's own saving, conflicts, undo and hot exit.
import { accessSync, constants } from 'node:fs';

import vscode = require('vscode');

import { UserError } from '../../core/message';
import { attempt, entriesOf, statOf } from '../../platform/files';
import type { Machine } from '../../platform/machine';
import { childOf } from '../../platform/paths';
import { escapeLinks, listOf, translate } from '../text';
import { PathWatcher } from '../watching';
import { pathOf } from './location';
import type { MaskedFiles } from './masked-files';
import { opensMasked } from './scope';

const NOTE_MILLISECONDS = 8000;

/** The editor shows the message. That of any other error could quote a value. */
function safeToShow(error: unknown): Error {
  if (error instanceof UserError) return new Error(escapeLinks(translate(error.reason)));
  const cause = (error as NodeJS.ErrnoException).code ?? (error as Error).name;
  return new Error(vscode.l10n.t('Serein met an unexpected error ({0}).', cause));
}

/** Of a file that does not open, the editor says only that there was an error. */
async function offerRealFile(uri: vscode.Uri, { message }: Error): Promise<void> {
  if (await vscode.window.showWarningMessage(message, vscode.l10n.t('Show the real file')))
    await vscode.commands.executeCommand('serein.showRealFile', uri);
}

const isWritable = (path: string): boolean => attempt(() => accessSync(path, constants.W_OK) ?? true) ?? false;

function refuseFileOperation(): never {
  throw vscode.FileSystemError.NoPermissions(vscode.l10n.t('Do this to the real file, in the Explorer.'));
}

export class MaskedFileSystem implements vscode.FileSystemProvider, vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.#changed.event;

  constructor(
    private readonly machine: Machine,
    private readonly files: MaskedFiles,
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
      if (opensMasked(this.machine, pathOf(uri))) void offerRealFile(uri, safeToShow(error));
      throw safeToShow(error);
    } finally {
      this.onBookChange();
    }
  }

  async writeFile(uri: vscode.Uri, content: Uint8Array): Promise<void> {
    try {
      const removed = await this.files.save(pathOf(uri), Buffer.from(content));
      if (removed.length === 0) return;
      const note = vscode.l10n.t(
        'Serein kept the former value of {0}. "serein restore" brings it back.',
        listOf(removed),
      );
      vscode.window.setStatusBarMessage(note, NOTE_MILLISECONDS);
    } catch (error) {
      throw safeToShow(error);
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
