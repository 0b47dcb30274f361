// "Verify protection" and "Scan past conversations", with progress and cancel.
import vscode = require('vscode');

import { unique } from '../core/text';
import { exposedFiles } from '../install/health';
import { scanHistory } from '../proof/scan';
import { isSatisfying, type Verification, verifyAgent } from '../proof/verify';
import { OUTCOMES, verificationSummary } from '../proof/wording';
import { nextActions, offer, SHOW_VIEW } from './actions';
import type { Editor } from './editor';
import { listOf, shortPath, translate } from './text';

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

const reportLines = (verification: Verification): string[] => [
  translate(verificationSummary(verification)),
  ...verification.findings.map(({ message }) => `  ! ${translate(message)}`),
  ...verification.trials.flatMap(({ title, outcome, received }) => [
    `  ${translate(title)}: ${translate(OUTCOMES[outcome])}`,
    `      ${vscode.l10n.t('The provider would get: {0}', received)}`,
  ]),
  '',
];

export async function verify(editor: Editor, report: vscode.OutputChannel, only?: string): Promise<void> {
  const verifications = await cancellable(vscode.l10n.t('Verifying with made-up secrets'), async (progress, signal) => {
    await editor.refresh();
    const agents = editor.health?.agents.filter(({ agent, enabled }) => enabled && (!only || agent.id === only)) ?? [];
    const done: Verification[] = [];
    for (const health of agents) {
      if (signal.aborted) break;
      progress.report({ message: health.agent.name, increment: done.length > 0 ? 100 / agents.length : 0 });
      done.push(await verifyAgent(health, signal));
    }
    await editor.refresh();
    return done;
  });
  const { health } = editor;
  if (!verifications || !health) return;
  report.replace(verifications.flatMap(reportLines).join('\n'));
  const showReport = { title: vscode.l10n.t('Show report'), command: 'serein.showReport' };
  const failed = verifications.filter((verification) => !isSatisfying(verification));
  const exposed = exposedFiles(health).map(({ path }) => shortPath(path));
  const summary = (failed.length > 0 ? failed : verifications)
    .map((one) => translate(verificationSummary(one)))
    .join(' ');
  const fix = nextActions(health)
    .filter(({ command }) => command !== 'serein.verify')
    .slice(0, 1);
  if (verifications.length === 0)
    void offer(
      'information',
      health.problem ? translate(health.problem) : vscode.l10n.t('No agent was found to verify.'),
      [],
    );
  else if (failed.length > 0) void offer('warning', summary, [showReport, ...fix]);
  else if (exposed.length > 0)
    void offer('warning', vscode.l10n.t('AI agents can read {0}.', listOf(exposed)), [showReport, ...fix]);
  else void offer('information', summary, [showReport]);
}

export async function scan(editor: Editor): Promise<void> {
  const result = await cancellable(
    vscode.l10n.t("Searching saved conversations for this project's values"),
    async (progress, signal) => {
      await editor.refresh('files');
      const { health, machine } = editor;
      let shown = 0;
      const onProgress = (share: number): void => {
        if (share - shown < 0.01) return;
        progress.report({ increment: (share - shown) * 100 });
        shown = share;
      };
      return (
        health &&
        scanHistory(
          machine,
          health.policy,
          health.files.map(({ path }) => path),
          { signal, onProgress },
        )
      );
    },
  );
  if (!result) return;
  await editor.keepLeaks(result.leaks);
  const variables = unique(result.leaks.map(({ variable }) => variable));
  const unread =
    result.unreadable.length > 0
      ? ` ${vscode.l10n.t('Files that could not be read: {0}.', result.unreadable.length)}`
      : '';
  if (variables.length > 0)
    void offer('warning', vscode.l10n.t('Past conversations hold {0}.', listOf(variables)) + unread, [SHOW_VIEW()]);
  else
    void offer(
      'information',
      vscode.l10n.t("None of this project's current values was found. Files searched: {0}.", result.searched) + unread,
      [],
    );
}
