// Warns where a template, or an open file that git tracks, holds one of the real values.
import vscode = require('vscode');

import { gitStates } from '../../install/git-states';
import { templateWarning } from '../../install/wording';
import { strongMasker } from '../../mask/masker';
import { baseName, resolvePath } from '../../platform/paths';
import { isTemplateName } from '../../sources/file-names';
import { secretsOfFile } from '../../sources/secret-files';
import type { Monitor } from '../monitor';
import { translate } from '../text';
import { debounce } from '../watching';
import { diagnostic, wholeLine } from './warnings';

const LARGEST_DOCUMENT = 1_000_000;

export function warnOfCopiedValues(monitor: Monitor): vscode.Disposable {
  const problems = vscode.languages.createDiagnosticCollection('serein-values');

  async function check(): Promise<void> {
    const files = monitor.health?.files ?? [];
    const secrets = files.filter(({ policy }) => policy === 'protected').flatMap(({ path }) => secretsOfFile(path));
    const masker = strongMasker(secrets);
    const found: [vscode.Uri, vscode.Diagnostic[]][] = [];
    for (const document of vscode.workspace.textDocuments) {
      const path = resolvePath(document.uri.fsPath, '.');
      if (document.uri.scheme !== 'file' || files.some((file) => file.path === path)) continue;
      const text = document.getText();
      const spans = text.length > LARGEST_DOCUMENT ? [] : masker.find(text);
      await new Promise(setImmediate);
      if (
        spans.length === 0 ||
        !(isTemplateName(baseName(path)) || (await gitStates(monitor.machine, [path])).get(path) === 'tracked')
      )
        continue;
      const warnings = spans.map(({ start, end, name }) => {
        const range = new vscode.Range(document.positionAt(start), document.positionAt(end));
        return diagnostic('real-value', range, translate(templateWarning(name)));
      });
      found.push([document.uri, warnings]);
    }
    // The check of the files on disk knows closed templates, and tokens that no secret file holds.
    const isTold = (uri: vscode.Uri, line: number): boolean =>
      vscode.workspace.textDocuments.some((open) => open.isDirty && open.uri.fsPath === uri.fsPath) ||
      found.some(
        ([other, told]) => other.fsPath === uri.fsPath && told.some(({ range }) => range.start.line === line - 1),
      );
    for (const { path, line, variable } of monitor.health?.filledTemplates ?? []) {
      const uri = vscode.Uri.file(path);
      if (!isTold(uri, line))
        found.push([uri, [diagnostic('real-value', wholeLine(line), translate(templateWarning(variable)))]]);
    }
    problems.clear();
    problems.set(found);
  }

  const later = debounce(check);
  const onDocument = ({ uri }: vscode.TextDocument): unknown => uri.scheme === 'file' && later();
  return vscode.Disposable.from(
    problems,
    later,
    monitor.onDidChange(later),
    vscode.workspace.onDidOpenTextDocument(onDocument),
    vscode.workspace.onDidCloseTextDocument(onDocument),
    vscode.workspace.onDidChangeTextDocument(({ document }) => onDocument(document)),
  );
}
