// Restore, Compare and Discard, for the copy of a file that lost secrets.
import { readFileSync } from 'node:fs';

import vscode = require('vscode');

import type { Hints } from '../../detect/hints';
import type { Secret } from '../../detect/secret';
import { copySummary } from '../../install/wording';
import { createMasker } from '../../mask/masker';
import { statOf } from '../../platform/files';
import type { Path } from '../../platform/paths';
import { readPolicy } from '../../policy/policy-file';
import { textOf } from '../../sources/decoding';
import { PROTECTED_ROLE } from '../../sources/secret-files';
import { readBytes } from '../../sources/source-file';
import { viewWithoutExceptions } from '../../sources/sources';
import { bytesOf, discardCopy, type KeptCopy, restoreCopy } from '../../state/kept-copies';
import { actions } from '../actions';
import { confirm, inform } from '../dialogs';
import type { Monitor } from '../monitor';
import { shortPath, translate } from '../text';
import type { Preview } from './preview';

export async function restoreKeptCopy(monitor: Monitor, copy: KeptCopy): Promise<void> {
  const idsBefore = monitor.health?.copies.map(({ id }) => id) ?? [];
  restoreCopy(monitor.machine, copy);
  await monitor.refresh('files');
  const hasNewCopy = monitor.health?.copies.some(({ id }) => !idsBefore.includes(id));
  const file = shortPath(copy.path);
  if (hasNewCopy)
    inform(vscode.l10n.t('{0} is restored. What it held a moment ago is under Kept copies.', file), actions.showView());
  else inform(vscode.l10n.t('{0} is restored.', file));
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
    return inform(vscode.l10n.t('{0} is not text that Serein can mask, so it is not shown.', shortPath(path)));
  // With one mask for both, a replaced value would look unchanged.
  const renamed = formerSecrets.map((secret) => ({ ...secret, name: `${secret.name}.former` }));
  const masker = createMasker([...presentSecrets, ...renamed, ...otherSecrets], () => false, hints);
  const sides = [former, present].map((bytes) => preview.documentFor(path, masker.mask(textOf(bytes)).text));
  const title = vscode.l10n.t('{0}: kept copy ↔ now (masked)', shortPath(path));
  await vscode.commands.executeCommand('vscode.diff', ...sides, title);
}

export async function discardKeptCopy(monitor: Monitor, copy: KeptCopy): Promise<void> {
  const file = shortPath(copy.path);
  const detail = vscode.l10n.t('{0} The former values may exist nowhere else.', translate(copySummary(copy, file)));
  if (!(await confirm(vscode.l10n.t('Discard the copy of {0}?', file), detail, vscode.l10n.t('Discard')))) return;
  discardCopy(monitor.machine, copy);
  await monitor.refresh('files');
}
