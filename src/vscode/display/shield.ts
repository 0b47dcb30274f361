// The status bar item. Its tooltip is a glance: the state, a line for each agent, and the next step.
import vscode = require('vscode');

import { exposedFiles, type Health, safeguardsOff } from '../../install/health';
import { type AgentHealth, passes } from '../../install/inspect';
import { agentState, SAFEGUARD_NAMES, someOf } from '../../install/wording';
import { type Action, repairsFor, showViewAction, verifyAction } from '../actions';
import type { Monitor } from '../monitor';
import { listOf, shortPath, translate } from '../text';

const escapeMarkdown = (text: string): string => text.replace(/[!-/:-@[-`{-~]/g, '\\$&');

function label(health: Health): string {
  switch (health.state) {
    case 'protected':
      return `$(shield) ${vscode.l10n.t('Serein: Protected')}`;
    case 'partial':
      return `$(workspace-unknown) ${vscode.l10n.t('Serein: Partly protected')}`;
    case 'exposed':
      return `$(unlock) ${vscode.l10n.t('Serein: {0} exposed', exposedFiles(health).length)}`;
    case 'attention':
      return `$(warning) ${vscode.l10n.t('Serein: Needs attention')}`;
    case 'off':
      return `$(circle-slash) ${vscode.l10n.t('Serein: Switched off')}`;
    case 'no-agent':
      return `$(circle-slash) ${vscode.l10n.t('Serein: No agent found')}`;
  }
}

const isProven = ({ proof }: AgentHealth): boolean => Boolean(proof?.passed && !proof.stale);

/** An agent's state in a few words, with its icon. The view gives the evidence. */
export function glanceAt(health: AgentHealth): { icon: string; text: string } {
  if (!health.enabled) return { icon: 'circle-slash', text: translate(agentState(health)) };
  if (!passes(health)) return { icon: 'warning', text: translate(agentState(health)) };
  if (Object.values(health.layers).includes('off'))
    return { icon: 'workspace-unknown', text: vscode.l10n.t('partly protected') };
  if (health.layers.masking === 'lacking') return { icon: 'shield', text: vscode.l10n.t('protected, without masking') };
  return isProven(health)
    ? { icon: 'workspace-trusted', text: vscode.l10n.t('protected, and verified') }
    : { icon: 'shield', text: vscode.l10n.t('protected') };
}

function nextStep(health: Health): Action | undefined {
  const canBeProven = health.agents.some((one) => one.enabled && one.agent.live && !isProven(one));
  return repairsFor(health)[0] ?? (canBeProven ? verifyAction() : undefined);
}

function linkTo({ title, command, subject = {} }: Action): string {
  const query = encodeURIComponent(JSON.stringify([subject]))
    .replaceAll('(', '%28')
    .replaceAll(')', '%29');
  return `[${escapeMarkdown(title)}](command:${command}?${query})`;
}

function tooltip(health: Health): vscode.MarkdownString {
  const exposed = exposedFiles(health).map(({ path }) => shortPath(path));
  const off = safeguardsOff(health).map((safeguard) => translate(SAFEGUARD_NAMES[safeguard]));
  const step = nextStep(health);
  const problem = health.files.find((file) => file.problem)?.problem;
  const reasons = [
    exposed.length > 0 && vscode.l10n.t('AI agents can read {0}.', translate(someOf(exposed))),
    off.length > 0
      ? vscode.l10n.t('Switched off: {0}.', listOf(off))
      : (step?.detail ?? (problem && translate(problem))),
  ];
  const agentLines = [
    ...health.agents.map((one) => ({ name: one.agent.name, ...glanceAt(one) })),
    ...health.uncovered.map((name) => ({ name, icon: 'question', text: vscode.l10n.t('not covered by Serein') })),
  ].map(({ name, icon, text }) => `$(${icon}) ${escapeMarkdown(vscode.l10n.t('{0}: {1}', name, text))}`);
  const links = [...(step ? [step] : []), showViewAction()];
  const paragraphs = [
    `**${label(health)}**`,
    ...reasons.map((reason) => reason && escapeMarkdown(reason)),
    agentLines.join('  \n'),
    links.map(linkTo).join(' &nbsp;·&nbsp; '),
  ];
  const markdown = new vscode.MarkdownString(paragraphs.filter(Boolean).join('\n\n'), true);
  markdown.isTrusted = { enabledCommands: links.map(({ command }) => command) };
  return markdown;
}

export function showShield(monitor: Monitor): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('serein.shield', vscode.StatusBarAlignment.Right, 100);
  item.name = 'Serein';
  item.command = 'serein.showActions';
  const draw = (): void => {
    const { health } = monitor;
    item.text = health ? label(health) : `$(question) ${vscode.l10n.t('Serein: Not checked yet')}`;
    item.tooltip = health && tooltip(health);
    item.backgroundColor =
      health && exposedFiles(health).length > 0 ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
  };
  draw();
  item.show();
  return vscode.Disposable.from(item, monitor.onDidChange(draw));
}
