// Shows a plan in the editor's own diff view.
import vscode = require('vscode');

import { fileSecrets } from '../detect/file-secrets';
import type { Change } from '../install/change';
import { createMasker } from '../mask/masker';

const SCHEME = 'serein-preview';

const title = (): string => vscode.l10n.t("Serein's changes");

export class Preview implements vscode.Disposable {
  readonly #texts = new Map<string, string>();
  readonly #provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (uri) => this.#texts.get(uri.toString()),
  });

  async show(changes: readonly Change[]): Promise<void> {
    const files = changes.map(({ path, before, after }) => {
      // Agent settings can hold the user's keys.
      const masker = createMasker(fileSecrets(before ?? ''));
      const side = (text: string | null): vscode.Uri => {
        const uri = vscode.Uri.file(path).with({ scheme: SCHEME, query: String(this.#texts.size) });
        this.#texts.set(uri.toString(), masker.mask(text ?? '').text);
        return uri;
      };
      return [vscode.Uri.file(path), side(before), side(after)];
    });
    await vscode.commands.executeCommand('vscode.changes', title(), files);
  }

  whenClosed(): Promise<void> {
    return new Promise((resolve) => {
      const listener = vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
        if (closed.some(({ label }) => label.startsWith(title()))) resolve(void listener.dispose());
      });
    });
  }

  dispose(): void {
    this.#provider.dispose();
  }
}
