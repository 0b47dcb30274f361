// Restore, Compare and Discard, for the copy of a file that lost secrets.
import { readFileSync } from 'node:fs';

import vscode = require('vscode');

import { unique } from '../../core/text';
import type { Hints } from '../../detect/hints';
import type { Secret } from '../../detect/secret';
import { askGuardsToLook } from '../../guard/transport/look-request';
import { copySummary } from '../../install/wording';
import { createMasker } from '../../mask/masker';
import { statOf } from '../../platform/files';
import type { Machine } from '../../platform/machine';
import type { Path } from '../../platform/paths';
import { readPolicy } from '../../policy/policy-file';
import { choiceOf, copiesToRestore } from '../../restore/choice';
import { restoreChoice } from '../../restore/restore';
import { textOf } from '../../sources/decoding';
import { PROTECTED_ROLE } from '../../sources/secret-files';
import { readBytes } from '../../sources/source-file';
import { viewWithoutExceptions } from '../../sources/sources';
import { bytesOf, discardCopy, type KeptCopy, keptCopies } from '../../state/kept-copies';
import { actions } from '../actions';
import { confirm, inform, showError } from '../dialogs';
import type { Monitor } from '../monitor';
import { shortListOf, shortPath, translate } from '../text';
import { allTabs } from '../uris';
import type { Preview } from './preview';

const comparisonTitle = (path: Path): string => vscode.l10n.t('{0}: kept copy ↔ now (masked)', shortPath(path));

/** A comparison shows fixed texts, which a restore makes untrue. */
const closeComparison = (path: Path): unknown =>
  vscode.window.tabGroups.close(allTabs().filter(({ label }) => label === comparisonTitle(path)));

const filesOf = (copies: readonly KeptCopy[]): string => shortListOf(copies.map(({ path }) => shortPath(path)));

/** False where the file cannot come back, which does not hold up the others. */
function tryToRestore(machine: Machine, copy: KeptCopy, allCopies: readonly KeptCopy[]): boolean {
  try {
    restoreChoice(machine, choiceOf(machine, copy, allCopies));
    closeComparison(copy.path);
    return true;
  } catch (error) {
    showError(error);
    return false;
  }
}

export async function restoreKeptCopies(monitor: Monitor, copies: readonly KeptCopy[]): Promise<void> {
  const { machine } = monitor;
  const before = keptCopies(machine);
  const restored = copies.filter((copy) => tryToRestore(machine, copy, before));
  await monitor.refresh('files');
  if (restored.length === 0) return;
  const replaced = keptCopies(machine).filter(({ id }) => !before.some((copy) => copy.id === id));
  const undone = unique(replaced.flatMap(({ names }) => names));
  const done =
    restored.length === 1
      ? vscode.l10n.t('{0} is restored.', filesOf(restored))
      : vscode.l10n.t('{0} are restored.', filesOf(restored));
  if (replaced.length === 0) return inform(done);
  const note =
    undone.length > 0
      ? vscode.l10n.t('That undid later changes to {0}, which are under Kept copies.', shortListOf(undone))
      : vscode.l10n.t('What it replaced is under Kept copies.');
  inform(`${done} ${note}`, actions.showView());
}

/** `ids` are the copies that a notification has named. With none, it asks, since the losses may be old ones. */
export async function restoreLostFiles(monitor: Monitor, ids?: readonly string[]): Promise<void> {
  await askGuardsToLook(monitor.machine);
  await monitor.refresh('files');
  const losses = (monitor.health?.copies ?? []).filter(
    ({ id, reason }) => reason === 'lost' && (ids?.includes(id) ?? true),
  );
  const copies = copiesToRestore(monitor.machine, losses).map(({ copy }) => copy);
  if (copies.length === 0) return inform(vscode.l10n.t('There is nothing to restore.'));
  const question = vscode.l10n.t('Restore {0}?', filesOf(copies));
  const detail = copies.map((copy) => translate(copySummary(copy, shortPath(copy.path)))).join('\n');
  if (ids || (await confirm(question, detail, vscode.l10n.t('Restore')))) await restoreKeptCopies(monitor, copies);
}

/** Undefined where Serein cannot tell which part of the file is secret, as in a key store. */
function secretsIn(path: Path, bytes: Buffer, hints: Hints): readonly Secret[] | undefined {
  const { problem, valuesAtStake, secrets } = readBytes(path, bytes, PROTECTED_ROLE, hints);
  const isSecretAsAWhole = valuesAtStake.some(({ value }) => value === bytes.toString('base64'));
  return problem || isSecretAsAWhole ? undefined : secrets;
}

export async function compareCopy({ machine }: Monitor, preview: Preview, copy: KeptCopy): Promise<void> {
  const { path, project } = copy;
  const former = bytesOf(machine, copy);
  const present = statOf(path)?.isFile() ? readFileSync(path) : Buffer.of();
  const { hints, secrets: otherSecrets } = await viewWithoutExceptions(machine, readPolicy(machine), project);
  const [formerSecrets, presentSecrets] = [secretsIn(path, former, hints), secretsIn(path, present, hints)];
  if (!formerSecrets || !presentSecrets)
    return inform(
      vscode.l10n.t('Serein cannot tell which part of {0} is secret, so it is not shown.', shortPath(path)),
    );
  // With one mask for both, a replaced value would look unchanged.
  const renamed = formerSecrets.map((secret) => ({ ...secret, name: `${secret.name}.former` }));
  const masker = createMasker([...presentSecrets, ...renamed, ...otherSecrets], () => false, hints);
  const sides = [former, present].map((bytes) => preview.documentFor(path, masker.mask(textOf(bytes)).text));
  await vscode.commands.executeCommand('vscode.diff', ...sides, comparisonTitle(path));
}

export async function discardKeptCopy(monitor: Monitor, copy: KeptCopy): Promise<void> {
  const file = shortPath(copy.path);
  const detail = vscode.l10n.t('{0} The former values may exist nowhere else.', translate(copySummary(copy, file)));
  if (!(await confirm(vscode.l10n.t('Discard the copy of {0}?', file), detail, vscode.l10n.t('Discard')))) return;
  discardCopy(monitor.machine, copy);
  await monitor.refresh('files');
}
