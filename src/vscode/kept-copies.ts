// Restore, Compare and Discard, for the copy of a file that lost secrets.
import vscode = require('vscode');

import { fileSecrets } from '../detect/file-secrets';
import { copySummary } from '../install/wording';
import { createMasker } from '../mask/masker';
import { encodingOf, readText } from '../platform/files';
import { bytesOf, discardCopy, type KeptCopy, restoreCopy } from '../state/kept-copies';
import { type Action, confirm, offer } from './actions';
import type { Editor } from './editor';
import type { Preview } from './preview';
import { shortPath, translate } from './text';

export const copyActions = ({ id: key }: KeptCopy): Action[] => [
  { title: vscode.l10n.t('Restore'), command: 'serein.restoreCopy', subject: { key } },
  { title: vscode.l10n.t('Compare'), command: 'serein.compareCopy', subject: { key } },
  { title: vscode.l10n.t('Discard'), command: 'serein.discardCopy', subject: { key } },
];

export async function restore(editor: Editor, copy: KeptCopy): Promise<void> {
  const before = editor.health?.copies ?? [];
  restoreCopy(editor.machine, copy);
  await editor.refresh('files');
  const keptReplaced = editor.health?.copies.some(({ id }) => !before.some((known) => known.id === id));
  const file = shortPath(copy.path);
  const text = keptReplaced
    ? vscode.l10n.t('{0} is restored. What it held a moment ago is under Kept copies.', file)
    : vscode.l10n.t('{0} is restored.', file);
  void offer('information', text, []);
}

export async function compare({ machine }: Editor, preview: Preview, copy: KeptCopy): Promise<void> {
  const bytes = bytesOf(machine, copy);
  const [former, present] = [new TextDecoder(encodingOf(bytes)).decode(bytes), readText(copy.path) ?? ''];
  const current = fileSecrets(present);
  // With one mask for both, a replaced value would look unchanged.
  const lost = fileSecrets(former)
    .filter(({ value }) => !current.some((secret) => secret.value === value))
    .map((secret) => ({ ...secret, name: `${secret.name}.former` }));
  const masker = createMasker([...current, ...lost]);
  const sides = [former, present].map((text) => preview.documentFor(copy.path, masker.mask(text).text));
  const title = vscode.l10n.t('{0}: kept copy ↔ now (masked)', shortPath(copy.path));
  await vscode.commands.executeCommand('vscode.diff', ...sides, title);
}

export async function discard(editor: Editor, copy: KeptCopy): Promise<void> {
  const file = shortPath(copy.path);
  const detail = vscode.l10n.t('{0} The former values may exist nowhere else.', translate(copySummary(copy, file)));
  if (!(await confirm(vscode.l10n.t('Discard the copy of {0}?', file), detail, vscode.l10n.t('Discard')))) return;
  discardCopy(editor.machine, copy);
  await editor.refresh('files');
}
