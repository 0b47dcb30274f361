import vscode = require('vscode');

import { exposedFiles, type Health } from '../install/health';
import type { AgentHealth, LayerState } from '../install/inspect';
import { agentState, evidenceOf, LAYER_NAMES, LAYER_STATES } from '../install/wording';
import { LAYERS } from '../policy/policy';
import type { Editor } from './editor';
import { listOf, shortPath, translate } from './text';

export const LAYER_ICONS: Record<LayerState, string> = {
  on: 'check',
  off: 'circle-slash',
  lacking: 'dash',
  missing: 'close',
  broken: 'warning',
};

const escaped = (text: string): string => text.replace(/[!-/:-@[-`{-~]/g, '\\$&');

function label(health: Health): string {
  switch (health.state) {
    case 'protected':
      return `$(shield) ${vscode.l10n.t('Serein: Protected')}`;
    case 'exposed':
      return `$(unlock) ${vscode.l10n.t('Serein: {0} exposed', exposedFiles(health).length)}`;
    case 'attention':
      return `$(warning) ${vscode.l10n.t('Serein: Needs attention')}`;
    case 'no-agent':
      return `$(circle-slash) ${vscode.l10n.t('Serein: No agent found')}`;
  }
}

function layerTable(agents: readonly AgentHealth[]): string[] {
  const row = (cells: string[]): string => `| ${cells.join(' &nbsp; | ')} |`;
  const cell = (state: LayerState): string => `$(${LAYER_ICONS[state]}) ${translate(LAYER_STATES[state])}`;
  const header = ['', ...LAYERS.map((layer) => translate(LAYER_NAMES[layer]))];
  const rows = agents.map(({ agent, layers }) => [`**${agent.name}**`, ...LAYERS.map((layer) => cell(layers[layer]))]);
  return agents.length > 0
    ? [[header, header.map(() => ':--'), ...rows].map(row).join('\n').replaceAll(':-- &nbsp;', ':--')]
    : [];
}

function tooltip(health: Health): vscode.MarkdownString {
  const enabled = health.agents.filter((agent) => agent.enabled);
  const naming = (text: (names: string) => string, names: readonly string[]): string[] =>
    names.length > 0 ? [escaped(text(listOf(names.length > 6 ? [...names.slice(0, 5), '…'] : names)))] : [];
  const bullets = (lines: string[]): string[] =>
    lines.length > 0 ? [lines.map((line) => `- ${escaped(line)}`).join('\n')] : [];
  const problems = [
    ...(health.problem ? [health.problem] : []),
    ...enabled.flatMap(({ findings }) => findings.map(({ message }) => message)),
  ];
  const gaps = enabled.flatMap(({ agent, installed }) =>
    installed ? agent.gaps.map((gap) => `${agent.name}: ${translate(gap)}`) : [],
  );
  const paragraphs = [
    `**${label(health)}**`,
    ...naming(
      (names) => vscode.l10n.t('Agents can read {0}.', names),
      exposedFiles(health).map(({ path }) => shortPath(path)),
    ),
    ...problems.map((message) => `$(warning) ${escaped(translate(message))}`),
    ...layerTable(enabled),
    ...bullets(
      enabled
        .filter(({ installed }) => installed)
        .map((one) => `${one.agent.name}: ${[agentState(one), ...evidenceOf(one)].map(translate).join(' · ')}`),
    ),
    ...naming(
      (names) => vscode.l10n.t('Switched off by you: {0}.', names),
      health.agents.filter((one) => !one.enabled).map(({ agent }) => agent.name),
    ),
    ...naming((names) => vscode.l10n.t('Found, but not covered by Serein: {0}.', names), health.uncovered),
    ...naming(
      (names) => vscode.l10n.t('Readable by your exception: {0}.', names),
      health.files.filter(({ policy }) => policy === 'readable').map(({ path }) => shortPath(path)),
    ),
    ...(gaps.length > 0 ? [vscode.l10n.t('What these agents give no way to close:'), ...bullets(gaps)] : []),
  ];
  return new vscode.MarkdownString(paragraphs.join('\n\n'), true);
}

export function showShield(editor: Editor): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('serein.shield', vscode.StatusBarAlignment.Right, 100);
  item.name = 'Serein';
  item.command = 'serein.showActions';
  const draw = (): void => {
    const { health } = editor;
    item.text = health ? label(health) : `$(question) ${vscode.l10n.t('Serein: Not checked yet')}`;
    item.tooltip = health && tooltip(health);
    item.backgroundColor =
      health && exposedFiles(health).length > 0 ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
  };
  draw();
  item.show();
  return vscode.Disposable.from(item, editor.onDidChange(draw));
}
