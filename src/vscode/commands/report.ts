// The result of "Verify protection", as a page: the verdict and its reason, then each trial.
import vscode = require('vscode');

import type { TrialResult } from '../../proof/trials';
import { isSatisfying, type Verification } from '../../proof/verify';
import { attemptOf, OUTCOMES, verificationSummary, withoutMarkup } from '../../proof/wording';
import { listOf, translate } from '../text';

const STYLE = `
  body { max-width: 64em; padding: 0 2em 2em; line-height: 1.5; }
  h1 { font-weight: 600; font-size: 1.7em; margin-bottom: 0.2em; }
  h2 { font-size: 1.15em; margin-top: 2em; }
  table { border-collapse: collapse; width: 100%; table-layout: fixed; }
  th, td { text-align: left; vertical-align: top; padding: 0.4em 1em 0.4em 0; border-bottom: 1px solid var(--vscode-panel-border); }
  th:nth-child(1) { width: 32%; }
  th:nth-child(2) { width: 17%; }
  samp { font-family: var(--vscode-monitor-font-family); font-size: 0.9em; overflow-wrap: anywhere; }
  ul { padding: 0; list-style: none; }
  .good { color: var(--vscode-charts-green); }
  .bad { color: var(--vscode-errorForeground); }`;

const escapeHtml = (text: string): string => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const element = (tag: string, text: string): string => `<${tag}>${escapeHtml(text)}</${tag}>`;
const markOf = (isGood: boolean): string => (isGood ? '<b class="good">✓</b> ' : '<b class="bad">✗</b> ');

function trialRow(trial: TrialResult): string {
  const isGood = ['refused', 'masked', 'unchanged'].includes(trial.outcome);
  const cells = [
    escapeHtml(translate(attemptOf(trial))),
    markOf(isGood) + escapeHtml(translate(OUTCOMES[trial.outcome])),
    element('samp', withoutMarkup(trial.received)),
  ];
  return `<tr>${cells.map((cell) => `<td>${cell}</td>`).join('')}</tr>`;
}

function agentSection({ health, findings, trials }: Verification): string {
  if (trials.length + findings.length === 0) return '';
  const columns = [vscode.l10n.t('What was tried'), vscode.l10n.t('Result'), vscode.l10n.t('What the provider got')];
  const header = `<tr>${columns.map((column) => element('th', column)).join('')}</tr>`;
  return [
    element('h2', health.agent.name),
    ...findings.map(({ message }) => `<p>${markOf(false)}${escapeHtml(translate(message))}</p>`),
    trials.length > 0 ? `<table>${header}${trials.map(trialRow).join('')}</table>` : '',
  ].join('');
}

function verdictOf(verifications: readonly Verification[], exposure: string | undefined): string {
  const has = (result: Verification['result']): boolean => verifications.some((one) => one.result === result);
  if (has('failed')) return vscode.l10n.t('The protection does not hold');
  if (has('not-proven')) return vscode.l10n.t('The protection could not be proven');
  if (exposure) return vscode.l10n.t('The protection misses some of your files');
  return has('proven') ? vscode.l10n.t('No secret reached the model') : vscode.l10n.t('The protection is in place');
}

/** The agents that passed share one line, so that a failure stands out. */
function reasonsOf(verifications: readonly Verification[], exposure: string | undefined): string[] {
  const others = verifications.filter(({ result }) => result !== 'proven');
  const proven = verifications
    .filter(({ result }) => result === 'proven')
    .map(({ health, agentVersion = '' }) => `${health.agent.name} ${agentVersion}`.trim());
  return [
    ...(exposure ? [markOf(false) + escapeHtml(exposure)] : []),
    ...others.map((one) => markOf(isSatisfying(one)) + escapeHtml(translate(verificationSummary(one)))),
    ...(proven.length > 0 ? [markOf(true) + escapeHtml(vscode.l10n.t('Proven with {0}.', listOf(proven)))] : []),
  ];
}

function pageOf(verifications: readonly Verification[], exposure: string | undefined): string {
  const failuresFirst = verifications.toSorted((a, b) => Number(isSatisfying(a)) - Number(isSatisfying(b)));
  const reasons = reasonsOf(failuresFirst, exposure);
  const method = vscode.l10n.t(
    'Serein started your own agents in a throwaway home, with made-up secrets and a scripted model in place of the provider. Nothing left this machine.',
  );
  return `<!DOCTYPE html>
    <html lang="${escapeHtml(vscode.env.language)}">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
    <style>${STYLE}</style>
    ${element('h1', verdictOf(verifications, exposure))}
    <ul>${reasons.map((reason) => `<li>${reason}</li>`).join('')}</ul>
    ${verifications.some(({ trials }) => trials.length > 0) ? element('p', method) : ''}
    ${failuresFirst.map(agentSection).join('')}`;
}

export class Report implements vscode.Disposable {
  #html = '';
  #panel: vscode.WebviewPanel | undefined;

  /** `exposure` is a sentence on the user's own files that agents can read. */
  replace(verifications: readonly Verification[], exposure: string | undefined): void {
    this.#html = pageOf(verifications, exposure);
    if (this.#panel) this.#panel.webview.html = this.#html;
  }

  show(): void {
    this.#panel?.dispose();
    const panel = vscode.window.createWebviewPanel(
      'serein.report',
      vscode.l10n.t('Serein: Verification'),
      vscode.ViewColumn.Active,
    );
    panel.webview.html = this.#html;
    panel.onDidDispose(() => {
      this.#panel = undefined;
    });
    this.#panel = panel;
  }

  dispose(): void {
    this.#panel?.dispose();
  }
}
