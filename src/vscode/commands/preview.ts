// Shows texts side by side in the editor's own diff view, from memory.
import vscode = require('vscode');

import { fileSecrets } from '../../detect/file-secrets';
import type { Change } from '../../install/change';
import { createMasker } from '../../mask/masker';

const SCHEME = 'serein-preview';

/** What the user is asked to agree to. It picks the button of the same name in package.json. */
export type Proposal = 'protect' | 'remove';

type Answer = 'accepted' | 'closed' | 'superseded';

const title = (): string => vscode.l10n.t("Serein's changes");
const isPreviewTab = (tab: vscode.Tab | undefined): boolean => tab?.label.startsWith(title()) ?? false;
const showButton = (proposal: Proposal | undefined): unknown =>
  vscode.commands.executeCommand('setContext', 'serein.proposal', proposal);

export class Preview implements vscode.Disposable {
  readonly #texts = new Map<string, string>();
  readonly #provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (uri) => this.#texts.get(uri.toString()),
  });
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
    const { tabGroups } = vscode.window;
    const close = (): Thenable<boolean> =>
      tabGroups.close(tabGroups.all.flatMap(({ tabs }) => tabs.filter(isPreviewTab)));
    await close();
    const files = changes.map(({ path, before, after }) => {
      // Agent settings can hold the user's keys.
      const masker = createMasker(fileSecrets(before ?? ''));
      const side = (text: string | null): vscode.Uri => this.documentFor(path, masker.mask(text ?? '').text);
      return [vscode.Uri.file(path), side(before), side(after)];
    });
    await vscode.commands.executeCommand('vscode.changes', title(), files);

    const follow = (): unknown => showButton(isPreviewTab(tabGroups.activeTabGroup.activeTab) ? proposal : undefined);
    const listeners = vscode.Disposable.from(
      tabGroups.onDidChangeTabGroups(follow),
      tabGroups.onDidChangeTabs(({ closed }) => (closed.some(isPreviewTab) ? this.#answer?.('closed') : follow())),
    );
    follow();
    void vscode.window.showInformationMessage(vscode.l10n.t('Nothing is written until you press ✔ above.'));
    const answer = await new Promise<Answer>((resolve) => {
      this.#answer = resolve;
    });
    listeners.dispose();
    showButton(undefined);
    if (answer === 'accepted') await close();
    return answer;
  }

  accept(): void {
    this.#answer?.('accepted');
  }

  dispose(): void {
    this.#provider.dispose();
  }
}
