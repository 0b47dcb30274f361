// Masks what the user typed, once it is safe in the file. Reloading the document would do it too, but that moves the
// cursor to the next line, and auto save can come in the middle of a value.
import vscode = require('vscode');

import { pathOf } from '../uris';
import type { MaskedFiles } from './masked-files';

/** Leaves out what both texts start and end with. `offset` is where `former` stands in the document. */
function smallestEdit(document: vscode.TextDocument, offset: number, former: string, wanted: string): vscode.TextEdit {
  const shorter = Math.min(former.length, wanted.length);
  let [head, tail] = [0, 0];
  while (head < shorter && former[head] === wanted[head]) head++;
  while (head + tail < shorter && former.at(-1 - tail) === wanted.at(-1 - tail)) tail++;
  const range = new vscode.Range(
    document.positionAt(offset + head),
    document.positionAt(offset + former.length - tail),
  );
  return vscode.TextEdit.replace(range, wanted.slice(head, wanted.length - tail));
}

function editsTo(document: vscode.TextDocument, lines: readonly string[]): vscode.TextEdit[] {
  const lineEnd = document.eol === vscode.EndOfLine.CRLF ? '\r\n' : '\n';
  // A pasted key of several lines has become one.
  if (lines.length !== document.lineCount) return [smallestEdit(document, 0, document.getText(), lines.join(lineEnd))];
  return lines.flatMap((wanted, at) => {
    const { text, range } = document.lineAt(at);
    return text === wanted ? [] : [smallestEdit(document, document.offsetAt(range.start), text, wanted)];
  });
}

export async function maskTypedValues(files: MaskedFiles, document: vscode.TextDocument): Promise<void> {
  // The user may have typed on during the save, and `isDirty` is false then all the same.
  const masked = files.maskIfSaved(pathOf(document.uri), document.getText());
  const edits = masked === undefined ? [] : editsTo(document, masked.split(/\r?\n/));
  if (edits.length === 0) return;
  const edit = new vscode.WorkspaceEdit();
  edit.set(document.uri, edits);
  // The editor drops the edit if the user has typed on, and the next save does it. This save changes no byte.
  if (await vscode.workspace.applyEdit(edit)) await document.save();
}
