// Draws each mask as one piece, and explains it on hover.
import vscode = require('vscode');

import { isMaskedUri } from '../uris';
import { masksIn } from './hidden-parts';

export function highlightMasks(): vscode.Disposable {
  const style = vscode.window.createTextEditorDecorationType({
    backgroundColor: new vscode.ThemeColor('textPreformat.background'),
    borderRadius: '3px',
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
  function draw(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const { document } = editor;
      if (!isMaskedUri(document.uri)) continue;
      const hoverMessage = vscode.l10n.t(
        'This mask stands for a secret, which is put back when you save. Move it freely, or type a new value over it.',
      );
      const masks = masksIn(document.getText()).map(({ start, end }) => ({
        range: new vscode.Range(document.positionAt(start), document.positionAt(end)),
        hoverMessage,
      }));
      editor.setDecorations(style, masks);
    }
  }
  draw();
  return vscode.Disposable.from(
    style,
    vscode.window.onDidChangeVisibleTextEditors(draw),
    vscode.workspace.onDidChangeTextDocument(({ document }) => isMaskedUri(document.uri) && draw()),
  );
}
