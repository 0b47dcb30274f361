// Shows texts side by side in the editor's own diff view, from memory.
import vscode = require('vscode');

import { fileSecrets } from '../../detect/file-secrets';
import type { Change } from '../../install/change';
import { createMasker } from '../../mask/masker';
import { allTabs } from '../uris';

const SCHEME = 'serein-preview';

/** What the user is asked to agree to. It picks the button of the same name in package.json. */
export type Proposal = 'protect' | 'remove';

type Answer = 'accepted' | 'closed' | 'superseded';

const previewTitle = (): string => vscode.l10n.t("Serein's changes");
const isPreviewTab = (tab: vscode.Tab | undefined): boolean => tab?.label.startsWith(previewTitle()) ?? false;
const closePreview = (): Thenable<boolean> => vscode.window.tabGroups.close(allTabs().filter(isPreviewTab));
const showButton = (proposal: Proposal | undefined): unknown =>
  vscode.commands.executeCommand('setContext', 'serein.proposal', proposal);

export class Preview implements vscode.Disposable {
  readonly #texts = new Map<string, string>();
  readonly #provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (uri) => this.#texts.get(uri.toString()),
  });
  /** Ends the proposal that is on screen. */
  #answer: ((answer: Answer) => void) | undefined;

  /** The text must be masked already: agents in the editor can read any open document. */
  documentFor(path: string, text: string): vscode.Uri {
    const uri = vscode.Uri.file(path).with({ scheme: SCHEME, query: String(this.#texts.size) });
    this.#texts.set(uri.toString(), text);
    return uri;
  }

  /** Shows the changes under a button that stays, until it is pressed or the changes are closed. */
  async propose(changes: readonly Change[], proposal: Proposal): Promise<Answer> {
    this.#answer?.('superseded');
    await closePreview();
    const files = changes.map(({ path, before, after }) => {
      // Agent settings can hold the user's keys.
      const masker = createMasker(fileSecrets(before ?? ''));
      const side = (text: string | null): vscode.Uri => this.documentFor(path, masker.mask(text ?? '').text);
      return [vscode.Uri.file(path), side(before), side(after)];
    });
    await vscode.commands.executeCommand('vscode.changes', previewTitle(), files);

    const { tabGroups } = vscode.window;
    const followActiveTab = (): unknown =>
      showButton(isPreviewTab(tabGroups.activeTabGroup.activeTab) ? proposal : undefined);
    const listeners = vscode.Disposable.from(
      tabGroups.onDidChangeTabGroups(followActiveTab),
      tabGroups.onDidChangeTabs(({ closed }) => {
        if (closed.some(isPreviewTab)) this.#answer?.('closed');
        else followActiveTab();
      }),
    );
    followActiveTab();
    const answer = await this.#waitForAnswer();
    listeners.dispose();
    showButton(undefined);
    if (answer === 'accepted') await closePreview();
    return answer;
  }

  /** Progress is the only kind of notification that can be taken back once it is no longer true. */
  #waitForAnswer(): Thenable<Answer> {
    const answer = new Promise<Answer>((resolve) => {
      this.#answer = resolve;
    });
    const title = vscode.l10n.t('Nothing is written until you press ✔ above.');
    return vscode.window.withProgress({ title, location: vscode.ProgressLocation.Notification }, () => answer);
  }

  accept(): void {
    this.#answer?.('accepted');
  }

  dispose(): void {
    this.#provider.dispose();
  }
}
