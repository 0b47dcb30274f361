// The Serein view in the side bar. `rows/` says what it holds.
import vscode = require('vscode');

import { sameJson } from '../../core/json';
import type { Monitor } from '../monitor';
import type { Row } from './rows/row';
import { sectionsOf } from './rows/sections';

/** The lists' own warning colour is green in the default light theme. */
const COLOURS = { warning: 'problemsWarningIcon.foreground', danger: 'problemsErrorIcon.foreground' };

/** A click only ever opens a file. What changes something stays behind the row's buttons. */
function clickCommandOf({ offers, path, line, label }: Row): vscode.Command | undefined {
  return offers?.includes('open') ? { title: label, command: 'serein.open', arguments: [{ path, line }] } : undefined;
}

function treeItemOf(row: Row): vscode.TreeItem {
  const { id, label, description, tooltip, icon, tone, offers, children, expanded } = row;
  const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  return {
    // The editor remembers by id whether a row is open, so a row that now has to be open gets a new one.
    id: id && `${id} ${expanded}`,
    label,
    description,
    tooltip: tooltip ?? [label, description].filter(Boolean).join('\n'),
    iconPath: icon && new vscode.ThemeIcon(icon, tone && new vscode.ThemeColor(COLOURS[tone])),
    command: children ? undefined : clickCommandOf(row),
    contextValue: offers?.join(' '),
    collapsibleState: children ? (expanded ? Expanded : Collapsed) : None,
  };
}

export function showTree(monitor: Monitor): vscode.Disposable {
  const changed = new vscode.EventEmitter<Row | undefined>();
  let shown: Row[] = [];
  const view = vscode.window.createTreeView<Row>('serein.overview', {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: treeItemOf,
      getChildren: (row) => [...(row ? (row.children ?? []) : shown)],
    },
  });

  /** A click on a row that is being redrawn is lost, so only the sections that changed are redrawn. */
  function draw(): void {
    const rows = monitor.health ? sectionsOf(monitor, monitor.health) : [];
    const labelsOf = (list: Row[]): string[] => list.map(({ label }) => label);
    if (!sameJson(labelsOf(rows), labelsOf(shown))) {
      shown = rows;
      changed.fire(undefined);
    }
    for (const [at, section] of shown.entries())
      if (!sameJson(section, rows[at])) changed.fire(Object.assign(section, rows[at]));
    // The notification of a loss hides after a while, and the user may have been away.
    const losses = monitor.health?.copies.filter(({ reason }) => reason === 'lost').length ?? 0;
    view.badge = { value: losses, tooltip: vscode.l10n.t('Kept copies') };
    // The welcome text and the walkthrough read this.
    void vscode.commands.executeCommand('setContext', 'serein.state', monitor.health?.state);
  }

  return vscode.Disposable.from(view, changed, monitor.onDidChange(draw));
}
