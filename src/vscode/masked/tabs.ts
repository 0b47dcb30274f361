// Keeps each env file's tab on the document that it should show: the masked one, or the real one if the user asked.
import vscode = require('vscode');

import { isInside } from '../../platform/paths';
import type { Monitor } from '../monitor';
import { TaskQueue } from '../scheduling';
import { allTabs, isSameUri, MASKED_SCHEME, maskedUri, pathOf, tabsOf, textUriOf } from '../uris';
import { HAND_OVER_EDITOR } from './associations';
import type { MaskBook } from './mask-book';
import { filesInScope, isEnvText, opensMasked } from './scope';

const handOverUriOf = ({ input }: vscode.Tab): vscode.Uri | undefined =>
  input instanceof vscode.TabInputCustom && input.viewType === HAND_OVER_EDITOR ? input.uri : undefined;

const uriOf = (tab: vscode.Tab): vscode.Uri | undefined => textUriOf(tab) ?? handOverUriOf(tab);

/** `showTextDocument` would keep the text in the extension host for minutes after its tab has closed. */
async function openAsText(uri: vscode.Uri, options: vscode.TextDocumentShowOptions & { background?: boolean }) {
  await vscode.commands.executeCommand('vscode.openWith', uri, 'default', options);
}

async function closeSaved(tabs: readonly vscode.Tab[]): Promise<void> {
  const saved = tabs.filter(({ isDirty }) => !isDirty);
  await vscode.window.tabGroups.close(saved, true);
}

const maskedTabsUnder = (fileOrFolder: string): { tab: vscode.Tab; uri: vscode.Uri }[] =>
  allTabs().flatMap((tab) => {
    const uri = textUriOf(tab);
    return uri?.scheme === MASKED_SCHEME && isInside(pathOf(uri), fileOrFolder) ? [{ tab, uri }] : [];
  });

async function replaceTab(tab: vscode.Tab, uri: vscode.Uri): Promise<void> {
  const { viewColumn } = tab.group;
  const former = uriOf(tab);
  const uriOfSameKind = handOverUriOf(tab) ? handOverUriOf : textUriOf;
  const shown = vscode.window.visibleTextEditors.find(
    (editor) => editor.viewColumn === viewColumn && isSameUri(editor.document.uri, former),
  );
  const selection = shown && new vscode.Range(shown.selection.active, shown.selection.active);
  await openAsText(uri, {
    viewColumn,
    selection,
    preview: tab.isPreview,
    background: !tab.isActive,
    // A single click in the Explorer gives a preview, and leaves the focus there.
    preserveFocus: tab.isPreview || !tab.isActive || !tab.group.isActive,
  });
  // A preview has made way by itself, so the tab is looked for again.
  await closeSaved(
    allTabs().filter((one) => one.group.viewColumn === viewColumn && isSameUri(uriOfSameKind(one), former)),
  );
}

export class MaskedTabs {
  /** The files that the user asked to see as they are, until their last tab closes. */
  readonly #revealed = new Set<string>();
  readonly #queue = new TaskQueue();

  constructor(
    private readonly monitor: Monitor,
    private readonly book: MaskBook,
  ) {}

  /** Other extensions, a restored window and an unusual name can all open the real text past the hand-over editor. */
  update(): Promise<void> {
    return this.#queue.add(async () => {
      for (const path of this.#revealed) if (tabsOf(vscode.Uri.file(path)).length === 0) this.#revealed.delete(path);
      const isInScope = filesInScope(this.monitor.machine);
      for (const tab of allTabs()) {
        // A tab may have closed while an earlier one was replaced.
        const wanted = allTabs().includes(tab) ? this.#replacementFor(tab, isInScope) : undefined;
        if (wanted) await replaceTab(tab, wanted);
      }
    });
  }

  async showReal(uri: vscode.Uri): Promise<void> {
    await this.#switchTo(vscode.Uri.file(pathOf(uri)), maskedUri(pathOf(uri)));
  }

  async showMasked(uri: vscode.Uri): Promise<void> {
    await this.#switchTo(maskedUri(pathOf(uri)), vscode.Uri.file(pathOf(uri)));
  }

  /** The editor moves the tabs of a renamed file or folder, but does not know that ours belong to it. */
  followRename(from: string, to: string): Promise<void> {
    return this.#queue.add(async () => {
      for (const { tab, uri } of maskedTabsUnder(from)) {
        const path = to + pathOf(uri).slice(from.length);
        const moved = opensMasked(this.monitor.machine, path) ? maskedUri(path) : vscode.Uri.file(path);
        this.book.moveFile(pathOf(uri), path);
        await (tab.isDirty ? moveUnsavedText(tab, uri, maskedUri(path)) : replaceTab(tab, moved));
      }
    });
  }

  followDeletion(path: string): Promise<void> {
    return this.#queue.add(() => closeSaved(maskedTabsUnder(path).map(({ tab }) => tab)));
  }

  #switchTo(wanted: vscode.Uri, former: vscode.Uri): Promise<void> {
    return this.#queue.add(async () => {
      // So that the other document has the edits too. A tab that cannot be saved stays open.
      if (tabsOf(former).some(({ isDirty }) => isDirty)) await vscode.workspace.save(former);
      if (wanted.scheme === 'file') this.#revealed.add(pathOf(wanted));
      else this.#revealed.delete(pathOf(wanted));
      await openAsText(wanted, { preview: false });
      await closeSaved(tabsOf(former));
    });
  }

  /** What should take the tab's place, if anything. */
  #replacementFor(tab: vscode.Tab, isInScope: (path: string) => boolean): vscode.Uri | undefined {
    const uri = uriOf(tab);
    if (!uri || tab.isDirty) return undefined;
    const isHandOver = handOverUriOf(tab) !== undefined;
    if (uri.scheme !== 'file' && uri.scheme !== MASKED_SCHEME) return isHandOver ? uri : undefined;
    const path = pathOf(uri);
    // A slip that makes a masked file look like another format must not bring its values into view.
    const isMasked = isInScope(path) && !this.#revealed.has(path) && (uri.scheme === MASKED_SCHEME || isEnvText(path));
    const wanted = isMasked ? maskedUri(path) : vscode.Uri.file(path);
    return isHandOver || wanted.scheme !== uri.scheme ? wanted : undefined;
  }
}

async function moveUnsavedText(tab: vscode.Tab, from: vscode.Uri, to: vscode.Uri): Promise<void> {
  const { viewColumn } = tab.group;
  const [former, moved] = await Promise.all([
    vscode.workspace.openTextDocument(from),
    vscode.workspace.openTextDocument(to),
  ]);
  const edit = new vscode.WorkspaceEdit();
  edit.replace(to, new vscode.Range(0, 0, moved.lineCount, 0), former.getText());
  if (!(await vscode.workspace.applyEdit(edit))) return;
  await openAsText(from, { viewColumn });
  // The command takes no argument, and must not meet another file's edits.
  if (tabsOf(from).some(({ isActive, group }) => isActive && group.isActive))
    await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
  await openAsText(to, { viewColumn, preview: false });
}

/** It shows nothing and reads nothing: `MaskedTabs` replaces its tab at once. */
export const registerHandOverEditor = (): vscode.Disposable =>
  vscode.window.registerCustomEditorProvider(
    HAND_OVER_EDITOR,
    { openCustomDocument: (uri) => ({ uri, dispose() {} }), resolveCustomEditor() {} },
    { supportsMultipleEditorsPerDocument: true },
  );
