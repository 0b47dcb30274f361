// The guard's log, in sentences.
import vscode = require('vscode');

import { agentName } from '../../../install/wording';
import { baseName, relativeTo } from '../../../platform/paths';
import type { SecretFiles } from '../../../sources/secret-files';
import type { Activity } from '../../../state/activity';
import { shortListOf, shortTime } from '../../text';
import type { Row } from './row';

const MOST_ROWS = 15;
const ICONS: Record<Activity['action'], string> = { refused: 'circle-slash', masked: 'eye-closed', kept: 'history' };

function describeRefusal(rule: string, agent: string, subject: string): string {
  const sentences: Partial<Record<string, string>> = {
    'print-file': vscode.l10n.t('Stopped {0} from printing {1}', agent, subject),
    'print-variable': vscode.l10n.t('Stopped {0} from printing {1}', agent, subject),
    'dump-environment': vscode.l10n.t('Stopped {0} from printing its environment', agent),
    'send-secret': vscode.l10n.t('Stopped {0} from sending {1}', agent, subject),
    'copy-out': vscode.l10n.t('Stopped {0} from copying {1}', agent, subject),
    overwrite: vscode.l10n.t('Stopped {0} from overwriting {1}', agent, subject),
    delete: vscode.l10n.t('Stopped {0} from deleting {1}', agent, subject),
    'log-secret': vscode.l10n.t('Stopped {0} from logging {1}', agent, subject),
    'write-mask': vscode.l10n.t('Stopped {0} from writing a mask over a value in {1}', agent, subject),
    'seek-mask': vscode.l10n.t('Told {0} how to take a value out of {1}', agent, subject),
    'stage-secret': vscode.l10n.t('Stopped {0} from committing {1}', agent, subject),
    'unset-variable': vscode.l10n.t('Told {0} how to use {1}', agent, subject),
    'denied-create': vscode.l10n.t('Stopped {0} from creating {1}', agent, subject),
    'denied-write': vscode.l10n.t('Stopped {0} from changing {1}', agent, subject),
    'switch-off': vscode.l10n.t('Stopped {0} from weakening Serein', agent),
    'own-rules': vscode.l10n.t('Stopped {0} from getting around your own rules', agent),
    'too-complex': vscode.l10n.t('Stopped a command of {0} that was too large to check', agent),
    failure: vscode.l10n.t('Stopped a call of {0} that could not be checked', agent),
    prompt: vscode.l10n.t('Held back a prompt to {0} that held {1}', agent, subject),
  };
  return sentences[rule] ?? vscode.l10n.t('Stopped {0} from reaching {1}', agent, subject);
}

function describeActivity({ action, rule, agent: id, project, files, variables }: Activity): string {
  const agent = agentName(id);
  const paths = files.map((path) => relativeTo(project, path));
  const names = paths.length > 0 ? paths : variables;
  const subject = names.length > 0 ? shortListOf(names) : vscode.l10n.t('secrets');
  if (action === 'kept')
    return vscode.l10n.t('Kept a copy of {0}, which lost secrets while {1} worked', subject, agent);
  if (action === 'refused') return describeRefusal(rule, agent, subject);
  return rule === 'prompt'
    ? vscode.l10n.t('Hid {0} in your prompt to {1}', subject, agent)
    : vscode.l10n.t('Hid {0} from {1}', subject, agent);
}

/** The newest come first, and repeats share a row. */
export function activityRows(activity: readonly Activity[], secretFiles: SecretFiles): Row[] {
  const groups = new Map<string, { newest: Activity; count: number }>();
  for (const entry of activity.toReversed()) {
    const key = JSON.stringify([entry.action, entry.rule, entry.agent, entry.project, entry.files, entry.variables]);
    const group = groups.get(key);
    if (group) group.count++;
    else if (groups.size < MOST_ROWS) groups.set(key, { newest: entry, count: 1 });
  }
  return [...groups.values()].map(({ newest, count }) => {
    const { action, files, time, project, program } = newest;
    const path = action === 'refused' ? files.find((file) => secretFiles.isProtected(file)) : undefined;
    const sentence = describeActivity(newest);
    return {
      label: count > 1 ? `${count}× ${sentence}` : sentence,
      description: [shortTime(time), baseName(project), program].filter(Boolean).join(' · '),
      icon: ICONS[action],
      path,
      offers: path ? ['allowFile'] : [],
    };
  });
}
