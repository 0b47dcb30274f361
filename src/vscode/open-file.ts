import vscode = require('vscode');

export async function openFile(path: string, line = 1): Promise<void> {
  await vscode.window.showTextDocument(vscode.Uri.file(path), {
    selection: new vscode.Range(line - 1, 0, line - 1, 0),
  });
}
