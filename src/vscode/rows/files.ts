import vscode = require('vscode');

import type { FileHealth, Health } from '../../install/health';
import { copySummary, fileState, GIT_STATES, minute, someOf } from '../../install/wording';
import { coverFor } from '../actions';
import { emptyEntriesOf, needsValue } from '../empty-entries';
import { exceptionsOf } from '../exceptions';
import { shortPath, translate } from '../text';
import type { Row } from './row';

function fileRow(file: FileHealth, health: Health): Row {
  const { path, exposedTo, policy } = file;
  const isExposed = exposedTo.length > 0;
  const git = policy === 'readable' ? undefined : file.git;
  const gitStates = { tracked: vscode.l10n.t('tracked by git'), 'not-ignored': vscode.l10n.t('not ignored by git') };
  const state = translate(fileState(file, health));
  const toFillIn = emptyEntriesOf(file).map(
    (entry): Row => ({ ...entry, label: needsValue(entry.variable), icon: 'edit', offers: ['setSecret'] }),
  );
  return {
    id: path,
    label: shortPath(path),
    description: git ? [gitStates[git], state].join(' · ') : state,
    tooltip: [shortPath(path), state, ...(git ? [translate(GIT_STATES[git])] : [])].join('\n'),
    icon: isExposed || policy === 'readable' ? 'unlock' : 'lock',
    tone: isExposed ? 'danger' : git && 'warning',
    path,
    action: isExposed ? coverFor(file) : undefined,
    offers: [
      'open',
      ...(isExposed ? ['fix'] : []),
      ...(policy === 'readable' ? ['protectFile'] : []),
      ...(git ? [git === 'tracked' ? 'stopTracking' : 'ignoreInGit'] : []),
    ],
    children: toFillIn.length > 0 ? toFillIn : undefined,
    expanded: toFillIn.length > 0 && toFillIn.length < 4,
  };
}

export const fileRows = (health: Health): Row[] => health.files.map((file) => fileRow(file, health));

export const exceptionRows = ({ policy }: Health): Row[] =>
  exceptionsOf(policy).map(({ pattern, label, lapses }) => ({
    label,
    description: lapses ? vscode.l10n.t('readable while it holds no secret') : vscode.l10n.t('readable by agents'),
    icon: 'unlock',
    key: pattern,
    offers: ['removeException'],
  }));

export const copyRows = ({ copies }: Health): Row[] =>
  copies.toReversed().map((copy) => {
    const { id, path, reason, names, time } = copy;
    const reasons = {
      lost: vscode.l10n.t('lost {0}', translate(someOf(names))),
      changed: vscode.l10n.t('before {0} changed', translate(someOf(names))),
      replaced: vscode.l10n.t('before a restore'),
    };
    return {
      label: shortPath(path),
      description: `${reasons[reason]} · ${minute(time)}`,
      tooltip: `${translate(copySummary(copy, shortPath(path)))}\n${minute(time)}`,
      icon: 'history',
      tone: reason === 'lost' ? 'warning' : undefined,
      key: id,
      offers: ['restoreCopy', 'compareCopy', 'discardCopy'],
    };
  });
