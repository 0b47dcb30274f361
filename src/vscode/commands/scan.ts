// "Scan past conversations": finds the keys that have leaked already.
import vscode = require('vscode');

import { unique } from '../../core/text';
import { filesToScan, type Scan, scanHistory } from '../../proof/scan';
import { actions } from '../actions';
import { inform, warn, withCancellableProgress } from '../dialogs';
import type { Monitor } from '../monitor';
import { shortListOf } from '../text';

function search(monitor: Monitor): Thenable<Scan | undefined> {
  const title = vscode.l10n.t("Searching saved conversations for this project's values");
  return withCancellableProgress(title, async (progress, signal) => {
    await monitor.refresh('files');
    const { health, machine, projects } = monitor;
    if (!health) return undefined;
    let shownPercent = 0;
    const onProgress = (share: number): void => {
      const percent = Math.floor(share * 100);
      if (percent > shownPercent) progress.report({ increment: percent - shownPercent });
      shownPercent = percent;
    };
    const files = await filesToScan(machine, health.policy, projects);
    return scanHistory(machine, health.policy, files, { signal, onProgress });
  });
}

function announce({ leaks, unreadable, searched }: Scan): void {
  const variables = unique(leaks.map(({ variable }) => variable));
  const note =
    unreadable.length > 0 ? ` ${vscode.l10n.t('Files that could not be read: {0}.', unreadable.length)}` : '';
  if (variables.length === 0) {
    inform(vscode.l10n.t("None of this project's current values was found. Files searched: {0}.", searched) + note);
    return;
  }
  const advice = vscode.l10n.t(
    'Past conversations hold {0}. Get new values from their providers, and revoke the old.',
    shortListOf(variables),
  );
  warn(advice + note, actions.showView());
}

export async function scan(monitor: Monitor): Promise<void> {
  const result = await search(monitor);
  if (!result) return;
  await monitor.leaks.add(result);
  await monitor.refresh('files');
  announce(result);
}
