// The sections of the view, in their order.
import vscode = require('vscode');

import type { Health } from '../../../install/health';
import { SecretFiles } from '../../../sources/secret-files';
import { readActivity } from '../../../state/activity';
import type { Monitor } from '../../monitor';
import { activityRows } from './activity';
import { agentRows } from './agents';
import { copyRows, exceptionRows, fileRows } from './files';
import { leakRow } from './leaks';
import type { Row } from './row';

/** Without `whenEmpty`, a section with no rows is left out. */
function section(label: string, rows: Row[], whenEmpty?: string, offers?: string[]): Row[] {
  if (rows.length === 0 && !whenEmpty) return [];
  const children = rows.length > 0 ? rows : [{ label: '', description: whenEmpty, offers }];
  return [{ id: label, label, expanded: true, offers, children }];
}

export function sectionsOf({ machine, leaks: { open: leaks } }: Monitor, health: Health): Row[] {
  const activity = readActivity(machine);
  const [copies, exceptions] = [copyRows(health), exceptionRows(health)];
  const isFirstRun = health.agents.every(
    ({ installed, enabled, findings, leftovers }) => enabled && !installed && findings.length + leftovers.length === 0,
  );
  // The welcome text shows until there is something to tell.
  if (isFirstRun && !health.problem && !leaks && activity.length + copies.length + exceptions.length === 0) return [];
  const none = vscode.l10n.t('None found');
  return [
    ...section(vscode.l10n.t('Kept copies'), copies),
    ...section(vscode.l10n.t('Agents'), agentRows(health), none),
    ...section(vscode.l10n.t('Secret files'), fileRows(health), none),
    ...section(vscode.l10n.t('Exceptions'), exceptions),
    ...section(
      vscode.l10n.t('Keys to rotate'),
      (leaks ?? []).map(leakRow),
      leaks ? none : vscode.l10n.t('Not scanned yet'),
      ['scan'],
    ),
    ...section(
      vscode.l10n.t('Recent activity'),
      activityRows(activity, new SecretFiles(machine, health.policy)),
      vscode.l10n.t('Nothing refused or masked yet'),
    ),
  ];
}
