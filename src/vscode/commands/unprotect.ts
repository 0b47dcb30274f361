// "Remove protection": plan, consent, apply.
import vscode = require('vscode');

import { AGENTS } from '../../agents/setups';
import type { AgentHealth } from '../../install/inspect';
import { makePlan, type Plan, type Request } from '../../install/plan';
import { purposesOfRemoval } from '../../install/purposes';
import { actions } from '../actions';
import { inform, showError, warnOfProblems } from '../dialogs';
import type { Monitor } from '../monitor';
import { askForConsent } from './consent';
import type { Preview } from './preview';

async function remove(monitor: Monitor, request: Request): Promise<void> {
  const applied = await monitor.applyWithProgress(request, vscode.l10n.t('Removing the protection…'));
  if (applied.problems.length > 0) warnOfProblems(applied);
  else if (applied.keptCopies === 0) inform(vscode.l10n.t('Protection is removed.'));
  else
    inform(vscode.l10n.t('Protection is removed. The kept copies of your files are still there.'), actions.showView());
}

const notesOnRemoval = ({ removesState, keptCopies }: Plan): string[] => [
  ...(removesState ? [vscode.l10n.t("Serein's own files in ~/.serein go too.")] : []),
  ...(keptCopies > 0 ? [vscode.l10n.t('The kept copies of your files stay, since they may be the only ones.')] : []),
];

export async function unprotect(monitor: Monitor, preview: Preview): Promise<void> {
  const request = { remove: AGENTS.map(({ id }) => id) };
  const plan = await makePlan(monitor.machine, monitor.bundle, request);
  const isAgreed = await askForConsent(plan, preview, {
    proposal: 'remove',
    text: vscode.l10n.t('Remove the protection? Agents will be able to read your secrets again.'),
    button: vscode.l10n.t('Remove'),
    purposes: purposesOfRemoval(plan.changes),
    notes: notesOnRemoval(plan),
    noteOnBrokenFile: vscode.l10n.t('Serein takes its entries out of this file as soon as it is mended.'),
  });
  if (isAgreed) await remove(monitor, request);
}

/** The user has agreed to the removal already, so it goes on by itself once the file in its way is mended. */
export function finishRemovals(monitor: Monitor): vscode.Disposable {
  /** Each check of the agents gives a new list, and a redraw keeps the old one. */
  let lastTried: readonly AgentHealth[] | undefined;

  async function finish(): Promise<void> {
    const agents = monitor.health?.agents ?? [];
    const request = { remove: agents.filter(({ leftovers }) => leftovers.length > 0).map(({ agent }) => agent.id) };
    if (request.remove.length === 0 || agents === lastTried) return;
    lastTried = agents;
    const { problems } = await makePlan(monitor.machine, monitor.bundle, request);
    if (problems.length > 0) return;
    try {
      await remove(monitor, request);
    } catch (error) {
      // A failed write would fail again, and each attempt brings a new check.
      listener.dispose();
      throw error;
    }
  }

  const listener = monitor.onDidChange(() => finish().catch(showError));
  return listener;
}
