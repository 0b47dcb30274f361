// Restore, Compare and Discard, for the copy of a file that lost secrets.
import { readFileSync } from 'node:fs';

import vscode = require('vscode');

import { copySummary } from '../../install/wording';
import { createMasker } from '../../mask/masker';
import { statOf } from '../../platform/files';
import { readPolicy } from '../../policy/policy-file';
import { PROTECTED_FILES } from '../../sources/catalogue/env-files';
import { textOf } from '../../sources/decoding';
import { readBytes } from '../../sources/source-file';
import { viewWithoutExceptions } from '../../sources/sources';
import { bytesOf, discardCopy, type KeptCopy, restoreCopy } from '../../state/kept-copies';
import { type Action, confirm, offer, showViewAction } from '../actions';
import type { Monitor } from '../monitor';
import { shortPath, translate } from '../text';
import type { Preview } from './preview';

export const copyActions = ({ id: key }: KeptCopy): Action[] => [
  { title: vscode.l10n.t('Restore'), command: 'serein.restoreCopy', subject: { key } },
  { title: vscode.l10n.t('Compare (masked)'), command: 'serein.compareCopy', subject: { key } },
  { title: vscode.l10n.t('Discard'), command: 'serein.discardCopy', subject: { key } },
];

export async function restore(monitor: Monitor, copy: KeptCopy): Promise<void> {
  const before = monitor.health?.copies ?? [];
  restoreCopy(monitor.machine, copy);
  await monitor.refresh('files');
  const keptReplaced = monitor.health?.copies.some(({ id }) => !before.some((known) => known.id === id));
  const file = shortPath(copy.path);
  const text = keptReplaced
    ? vscode.l10n.t('{0} is restored. What it held a moment ago is under Kept copies.', file)
    : vscode.l10n.t('{0} is restored.', file);
  void offer('information', text, keptReplaced ? [showViewAction()] : []);
}

export async function compare({ machine }: Monitor, preview: Preview, copy: KeptCopy): Promise<void> {
  const [former, present] = [
    bytesOf(machine, copy),
    (statOf(copy.path)?.isFile() && readFileSync(copy.path)) || Buffer.of(),
  ];
  const view = await viewWithoutExceptions(machine, readPolicy(machine), copy.project);
  const read = (bytes: Buffer): ReturnType<typeof readBytes> =>
    readBytes(copy.path, bytes, { source: PROTECTED_FILES, contents: 'variables' }, view.hints);
  // Serein cannot tell which part of such a file is secret.
  const isOpaque = (bytes: Buffer): boolean =>
    read(bytes).problem !== undefined ||
    read(bytes).valuesAtStake.some(({ value }) => value === bytes.toString('base64'));
  if (isOpaque(former) || isOpaque(present)) {
    const text = vscode.l10n.t('{0} is not text that Serein can mask, so it is not shown.', shortPath(copy.path));
    return void offer('information', text, []);
  }
  const current = read(present).secrets;
  // With one mask for both, a replaced value would look unchanged.
  const lost = read(former).secrets.map((secret) => ({ ...secret, name: `${secret.name}.former` }));
  const masker = createMasker([...current, ...lost, ...view.secrets], () => false, view.hints);
  const sides = [former, present].map((bytes) => preview.documentFor(copy.path, masker.mask(textOf(bytes)).text));
  const title = vscode.l10n.t('{0}: kept copy ↔ now (masked)', shortPath(copy.path));
  await vscode.commands.executeCommand('vscode.diff', ...sides, title);
}

export async function discard(monitor: Monitor, copy: KeptCopy): Promise<void> {
  const file = shortPath(copy.path);
  const detail = vscode.l10n.t('{0} The former values may exist nowhere else.', translate(copySummary(copy, file)));
  if (!(await confirm(vscode.l10n.t('Discard the copy of {0}?', file), detail, vscode.l10n.t('Discard')))) return;
  discardCopy(monitor.machine, copy);
  await monitor.refresh('files');
}
