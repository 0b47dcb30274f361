import vscode = require('vscode');

import type { Editor } from './editor';
import type { Row } from './rows/row';
import { sections } from './rows/sections';

/** The lists' own warning colour is green in the default light theme. */
const COLOURS = { warning: 'problemsWarningIcon.foreground', danger: 'problemsErrorIcon.foreground' };

function treeItem({ label, description, tooltip, icon, tone, offers, children, expanded }: Row): vscode.TreeItem {
  const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  return {
    label,
    description,
    tooltip: tooltip ?? [label, description].filter(Boolean).join('\n'),
    iconPath: icon && new vscode.ThemeIcon(icon, tone && new vscode.ThemeColor(COLOURS[tone])),
    contextValue: offers?.join(' '),
    collapsibleState: children ? (expanded ? Expanded : Collapsed) : None,
  };
}

export function showTree(editor: Editor): vscode.Disposable {
  const view = vscode.window.createTreeView<Row>('serein.overview', {
    treeDataProvider: {
      onDidChangeTreeData: editor.onDidChange,
      getTreeItem: treeItem,
      getChildren: (row) => [...(row?.children ?? (editor.health ? sections(editor, editor.health) : []))],
    },
  });
  // The welcome text and the walkthrough read this.
  const publishState = (): unknown =>
    vscode.commands.executeCommand('setContext', 'serein.state', editor.health?.state);
  return vscode.Disposable.from(view, editor.onDidChange(publishState));
}
