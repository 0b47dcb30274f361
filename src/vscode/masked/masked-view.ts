// Env files open masked: a selection, an inline chat or a completion can send only what an open document holds.
import vscode = require('vscode');

import { isLinux } from '../../platform/system';
import { showError, warnOfUnwritableSettings } from '../dialogs';
import type { Monitor } from '../monitor';
import { allTabs, isMaskedUri, isSameUri, MASKED_SCHEME, pathOf, textUriOf } from '../uris';
import { setAssociations } from './associations';
import { MaskedFileSystem } from './file-system';
import { highlightMasks } from './highlight';
import { MaskBook, type StoredMask } from './mask-book';
import { MaskedFiles } from './masked-files';
import { isMaskingOn, opensMasked } from './scope';
import { copySecret, provideCodeLenses, replaceSecret } from './secret-actions';
import { MaskedTabs, registerHandOverEditor } from './tabs';
import { maskTypedValues } from './typed-values';

/** The key in the workspace's state. Unsaved text outlives the window, and its masks must keep their meaning. */
const STORED_MASKS = 'masks';

/** Lenses and buttons name their document. From the palette, it is the active one. */
function registerCommands(files: MaskedFiles, tabs: MaskedTabs): vscode.Disposable[] {
  const onFile = (action: (uri: vscode.Uri) => Promise<void>) => (given?: vscode.Uri) => {
    const { activeTab } = vscode.window.tabGroups.activeTabGroup;
    const uri = given ?? (activeTab && textUriOf(activeTab));
    return uri && action(uri);
  };
  const onSecret = (action: typeof copySecret) => async (uri?: vscode.Uri, given?: vscode.Position) => {
    const active = vscode.window.activeTextEditor;
    const document = uri ? vscode.workspace.textDocuments.find((one) => isSameUri(one.uri, uri)) : active?.document;
    const position = given ?? active?.selection.active;
    if (document && position && isMaskedUri(document.uri)) await action(files, document, position).catch(showError);
  };
  return Object.entries({
    'serein.showRealFile': onFile((uri) => tabs.showReal(uri)),
    'serein.showMasked': onFile((uri) => tabs.showMasked(uri)),
    'serein.copySecret': onSecret(copySecret),
    'serein.replaceSecret': onSecret(replaceSecret),
  }).map(([command, run]) => vscode.commands.registerCommand(command, run));
}

export function showEnvFilesMasked(monitor: Monitor): vscode.Disposable {
  const { machine, context } = monitor;
  const book = new MaskBook(context.workspaceState.get<StoredMask[]>(STORED_MASKS));
  const storeBook = (): void => void context.workspaceState.update(STORED_MASKS, book.stored);
  const files = new MaskedFiles(machine, book);
  const fileSystem = new MaskedFileSystem(machine, files, storeBook);
  const tabs = new MaskedTabs(monitor, book);

  function noteShown(document: vscode.TextDocument): void {
    if (isMaskedUri(document.uri) && book.noteShown(document.getText())) storeBook();
  }

  function offerMaskedView(): void {
    const uri = vscode.window.activeTextEditor?.document.uri;
    const canMask = uri?.scheme === 'file' && opensMasked(machine, pathOf(uri));
    void vscode.commands.executeCommand('setContext', 'serein.canMask', canMask);
  }

  async function followTabs({ opened, closed }: vscode.TabChangeEvent): Promise<void> {
    await tabs.update();
    const uris = [...opened, ...closed].flatMap((tab) => textUriOf(tab) ?? []);
    // Warnings move between the masked document and the real one.
    if (uris.some((uri) => uri.scheme === 'file' && opensMasked(machine, pathOf(uri)))) monitor.redraw();
    // With no masked tab there is no unsaved text, so the next window can start its labels afresh.
    if (uris.some(isMaskedUri) && !allTabs().map(textUriOf).some(isMaskedUri))
      await context.workspaceState.update(STORED_MASKS, undefined);
  }

  let wasOn: boolean | undefined;
  function followPolicy(): void {
    const isOn = isMaskingOn(machine);
    if (isOn !== wasOn) setAssociations(context.globalState, isOn).catch(warnOfUnwritableSettings);
    wasOn = isOn;
    offerMaskedView();
    void tabs.update();
  }

  const { workspace, window, languages } = vscode;
  const parts = [
    fileSystem,
    workspace.registerFileSystemProvider(MASKED_SCHEME, fileSystem, { isCaseSensitive: isLinux(process) }),
    registerHandOverEditor(),
    highlightMasks(),
    ...registerCommands(files, tabs),
    languages.registerCodeLensProvider({ scheme: MASKED_SCHEME }, { provideCodeLenses }),
    workspace.onDidOpenTextDocument(noteShown),
    workspace.onDidChangeTextDocument(({ document }) => noteShown(document)),
    workspace.onDidSaveTextDocument(
      (saved) => isMaskedUri(saved.uri) && maskTypedValues(files, saved).catch(showError),
    ),
    workspace.onDidRenameFiles(({ files: renamed }) => {
      for (const { oldUri, newUri } of renamed) void tabs.followRename(pathOf(oldUri), pathOf(newUri));
    }),
    workspace.onDidDeleteFiles(({ files: deleted }) => {
      for (const uri of deleted) void tabs.followDeletion(pathOf(uri));
    }),
    window.tabGroups.onDidChangeTabs(followTabs),
    window.onDidChangeActiveTextEditor(offerMaskedView),
    monitor.onDidChange(followPolicy),
  ];
  followPolicy();
  return vscode.Disposable.from(...parts);
}
