// "Verify protection" and "Scan past conversations", with progress and cancel.
import vscode = require('vscode');

import { unique } from '../../core/text';
import { exposedFiles } from '../../install/health';
import { someOf } from '../../install/wording';
import { filesToScan, scanHistory } from '../../proof/scan';
import { isSatisfying, type Verification, verifyAgent } from '../../proof/verify';
import { verificationSummary } from '../../proof/wording';
import { offer, repairsFor, showViewAction } from '../actions';
import type { Monitor } from '../monitor';
import { listOf, shortPath, translate } from '../text';
import type { Report } from './report';

type Progress = vscode.Progress<{ message?: string; increment?: number }>;

/** Undefined if the user cancels. */
function cancellable<T>(
  title: string,
  work: (progress: Progress, signal: AbortSignal) => Promise<T>,
): Thenable<T | undefined> {
  return vscode.window.withProgress(
    { title, location: vscode.ProgressLocation.Notification, cancellable: true },
    async (progress, token) => {
      const cancel = new AbortController();
      token.onCancellationRequested(() => cancel.abort());
      try {
        const result = await work(progress, cancel.signal);
        return cancel.signal.aborted ? undefined : result;
      } catch (error) {
        if (!cancel.signal.aborted) throw error;
        return undefined;
      }
    },
  );
}

function successOf(verifications: readonly Verification[]): string {
  const namesWith = (result: Verification['result']): string =>
    listOf(verifications.flatMap((one) => (one.result === result ? one.health.agent.name : [])));
  const [proven, configured] = [namesWith('proven'), namesWith('configured')];
  return [
    proven && vscode.l10n.t('No secret reached the model through {0}.', proven),
    configured && vscode.l10n.t('For {0}, only the settings and the hook could be checked.', configured),
  ]
    .filter(Boolean)
    .join(' ');
}

export async function verify(monitor: Monitor, report: Report, only?: string): Promise<void> {
  const verifications = await cancellable(vscode.l10n.t('Verifying with made-up secrets'), async (progress, signal) => {
    await monitor.refresh();
    const agents = monitor.health?.agents.filter(({ agent, enabled }) => enabled && (!only || agent.id === only)) ?? [];
    const done: Verification[] = [];
    for (const health of agents) {
      if (signal.aborted) break;
      progress.report({ message: health.agent.name, increment: done.length > 0 ? 100 / agents.length : 0 });
      done.push(await verifyAgent(health, signal));
    }
    await monitor.refresh();
    return done;
  });
  const { health } = monitor;
  if (!verifications || !health) return;
  if (verifications.length === 0) {
    const reason = health.problem ? translate(health.problem.message) : vscode.l10n.t('No agent was found to verify.');
    return void offer('information', reason, repairsFor(health).slice(0, 1));
  }
  const exposed = exposedFiles(health).map(({ path }) => shortPath(path));
  const exposure =
    exposed.length > 0 ? vscode.l10n.t('AI agents can read {0}.', translate(someOf(exposed))) : undefined;
  report.replace(verifications, exposure);
  const showReport = { title: vscode.l10n.t('Show report'), command: 'serein.showReport' };
  const failed = verifications.find((verification) => !isSatisfying(verification));
  const trouble = failed ? translate(verificationSummary(failed)) : exposure;
  const fixes = repairsFor(health).filter(({ command }) => command !== 'serein.verify');
  if (trouble) void offer('warning', trouble, [showReport, ...fixes.slice(0, 1)]);
  else void offer('information', successOf(verifications), [showReport]);
}

export async function scan(monitor: Monitor): Promise<void> {
  const result = await cancellable(
    vscode.l10n.t("Searching saved conversations for this project's values"),
    async (progress, signal) => {
      await monitor.refresh('files');
      const { health, machine, projects } = monitor;
      let shown = 0;
      const onProgress = (share: number): void => {
        if (share - shown < 0.01) return;
        progress.report({ increment: (share - shown) * 100 });
        shown = share;
      };
      if (!health) return undefined;
      const files = await filesToScan(machine, health.policy, projects);
      return scanHistory(machine, health.policy, files, { signal, onProgress });
    },
  );
  if (!result) return;
  await monitor.leaks.add(result);
  await monitor.refresh('files');
  const variables = unique(result.leaks.map(({ variable }) => variable));
  const unread =
    result.unreadable.length > 0
      ? ` ${vscode.l10n.t('Files that could not be read: {0}.', result.unreadable.length)}`
      : '';
  if (variables.length > 0)
    void offer(
      'warning',
      vscode.l10n.t(
        'Past conversations hold {0}. Get new values from their providers, and revoke the old.',
        translate(someOf(variables)),
      ) + unread,
      [showViewAction()],
    );
  else
    void offer(
      'information',
      vscode.l10n.t("None of this project's current values was found. Files searched: {0}.", result.searched) + unread,
      [],
    );
}
