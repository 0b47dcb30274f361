import vscode = require('vscode');

import type { Editor } from './editor';
import { type Row, rootRows } from './tree-rows';

function treeItem({ label, description, tooltip, icon, warns, offers, children, expanded }: Row): vscode.TreeItem {
  const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  return {
    label,
    description,
    tooltip: tooltip ?? [label, description].filter(Boolean).join('\n'),
    iconPath: icon && new vscode.ThemeIcon(icon, warns ? new vscode.ThemeColor('list.warningForeground') : undefined),
    contextValue: offers,
    collapsibleState: children ? (expanded ? Expanded : Collapsed) : None,
  };
}

export function showTree(editor: Editor): vscode.Disposable {
  const view = vscode.window.createTreeView<Row>('serein.overview', {
    treeDataProvider: {
      onDidChangeTreeData: editor.onDidChange,
      getTreeItem: treeItem,
      getChildren: (row) => [...(row?.children ?? (editor.health ? rootRows(editor, editor.health) : []))],
    },
  });
  // The welcome text and the walkthrough read this.
  const publishState = (): unknown =>
    vscode.commands.executeCommand('setContext', 'serein.state', editor.health?.state);
  return vscode.Disposable.from(view, editor.onDidChange(publishState));
}
