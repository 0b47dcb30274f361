// The status bar item. Its tooltip is a glance: the state, a line for each agent, and the next step.
import vscode = require('vscode');

import { exposedFiles, type Health, safeguardsOff } from '../../install/health';
import { SAFEGUARD_NAMES } from '../../install/wording';
import { type Action, actions } from '../actions';
import type { Monitor } from '../monitor';
import { allRepairs } from '../repairs';
import { describeExposure, listOf, translate } from '../text';
import { glanceAt, isProven } from './glance';

/** Markdown lets a backslash stand before any of these, and a file's name may hold any of them. */
const ASCII_PUNCTUATION = /[!-/:-@[-`{-~]/g;
const escapeMarkdown = (text: string): string => text.replace(ASCII_PUNCTUATION, '\\$&');

function labelOf(health: Health): string {
  switch (health.state) {
    case 'protected':
      return `$(shield) ${vscode.l10n.t('Serein: Protected')}`;
    case 'partial':
      return `$(workspace-unknown) ${vscode.l10n.t('Serein: Partly protected')}`;
    case 'exposed': {
      const count = exposedFiles(health).length;
      return `$(unlock) ${count === 1 ? vscode.l10n.t('Serein: 1 exposed') : vscode.l10n.t('Serein: {0} exposed', count)}`;
    }
    case 'attention':
      return `$(warning) ${vscode.l10n.t('Serein: Needs attention')}`;
    case 'off':
      return `$(circle-slash) ${vscode.l10n.t('Serein: Switched off')}`;
    case 'no-agent':
      return `$(circle-slash) ${vscode.l10n.t('Serein: No agent found')}`;
  }
}

function nextStepOf(health: Health): Action | undefined {
  const canBeProven = health.agents.some((one) => one.enabled && one.agent.live && !isProven(one));
  return allRepairs(health)[0] ?? (canBeProven ? actions.verify() : undefined);
}

/** Why the state is not Protected. */
function describeCause(health: Health, nextStep: Action | undefined): string | undefined {
  if (health.state === 'no-agent') return vscode.l10n.t('Serein will notice when you install an AI coding agent.');
  const off = safeguardsOff(health).map((safeguard) => translate(SAFEGUARD_NAMES[safeguard]));
  if (off.length > 0) return vscode.l10n.t('Switched off: {0}.', listOf(off));
  const fileProblem = health.files.find((file) => file.problem)?.problem;
  return nextStep?.detail ?? (fileProblem && translate(fileProblem));
}

function agentLinesOf({ agents, uncovered }: Health): string[] {
  const lines = [
    ...agents.map((one) => ({ name: one.agent.name, ...glanceAt(one) })),
    ...uncovered.map((name) => ({ name, icon: 'question', text: vscode.l10n.t('not covered by Serein') })),
  ];
  return lines.map(({ name, icon, text }) => `$(${icon}) ${escapeMarkdown(vscode.l10n.t('{0}: {1}', name, text))}`);
}

function linkTo({ title, command, subject = {} }: Action): string {
  // A bracket would end the link, and encodeURIComponent leaves brackets as they are.
  const query = encodeURIComponent(JSON.stringify([subject]))
    .replaceAll('(', '%28')
    .replaceAll(')', '%29');
  return `[${escapeMarkdown(title)}](command:${command}?${query})`;
}

function tooltipOf(health: Health): vscode.MarkdownString {
  const exposed = exposedFiles(health);
  const nextStep = nextStepOf(health);
  const sentences = [exposed.length > 0 && describeExposure(exposed), describeCause(health, nextStep)];
  const links = [...(nextStep ? [nextStep] : []), actions.showView()];
  const paragraphs = [
    `**${labelOf(health)}**`,
    ...sentences.map((sentence) => sentence && escapeMarkdown(sentence)),
    agentLinesOf(health).join('  \n'),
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
  function draw(): void {
    const { health } = monitor;
    const isExposed = health && exposedFiles(health).length > 0;
    item.text = health ? labelOf(health) : `$(question) ${vscode.l10n.t('Serein: Not checked yet')}`;
    item.tooltip = health && tooltipOf(health);
    item.backgroundColor = isExposed ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
  }
  draw();
  item.show();
  return vscode.Disposable.from(item, monitor.onDidChange(draw));
}
