// A key to rotate, with the two steps that it takes.
import vscode = require('vscode');

import { isDotenvFile } from '../../../env-files/format';
import { leakSummary } from '../../../proof/wording';
import type { OpenLeak } from '../../leaks';
import { shortPath, translate } from '../../text';
import type { Row } from './row';

export function leakRow(leak: OpenLeak): Row {
  const { id, sent, provider, now } = leak;
  const advice = provider
    ? vscode.l10n.t('Get a new key from {0}, and revoke this one.', provider.name)
    : vscode.l10n.t('Get a new value from the service that issued it, and revoke this one.');
  const place = { path: now.file, line: now.line };
  const canBeSet = isDotenvFile(now.file, '');
  return {
    id,
    label: now.variable,
    description: translate(leakSummary(leak)),
    tooltip: [now.variable, translate(leakSummary(leak)), advice].join('\n'),
    icon: 'key',
    tone: sent ? 'danger' : undefined,
    ...place,
    key: id,
    link: provider?.rotateAt,
    offers: [...(provider?.rotateAt ? ['rotate'] : []), 'open', 'dismissLeak'],
    expanded: false,
    children: [
      { label: advice, icon: 'info', link: provider?.rotateAt, offers: provider?.rotateAt ? ['rotate'] : [] },
      {
        label: vscode.l10n.t('Put the new one in {0}, line {1}.', shortPath(now.file), now.line),
        icon: 'edit',
        ...place,
        variable: now.variable,
        offers: [...(canBeSet ? ['setSecret'] : []), 'open'],
      },
    ],
  };
}
