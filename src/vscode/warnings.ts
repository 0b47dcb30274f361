// Env files in Problems and in the Explorer, with their quick fixes.
import vscode = require('vscode');

import type { FileHealth } from '../install/health';
import { GIT_STATES } from '../install/wording';
import { resolvePath } from '../platform/paths';
import { type Action, coverFor } from './actions';
import type { Editor } from './editor';
import { listOf, translate } from './text';

export function diagnostic(
  code: string,
  range: vscode.Range,
  message: string,
  severity = vscode.DiagnosticSeverity.Warning,
): vscode.Diagnostic {
  return Object.assign(new vscode.Diagnostic(range, message, severity), { source: 'Serein', code });
}

const wholeLine = (line: number): vscode.Range => new vscode.Range(line - 1, 0, line - 1, 1000);

const exposure = ({ exposedTo }: FileHealth): string =>
  vscode.l10n.t('This env file is exposed to {0}.', listOf(exposedTo.map(({ agent }) => agent.name)));

function diagnosticsOf(file: FileHealth, warns: boolean): vscode.Diagnostic[] {
  const { exposedTo, git, emptyEntries, policy } = file;
  const toFillIn = ({ name, line }: FileHealth['emptyEntries'][number]): vscode.Diagnostic =>
    diagnostic(
      'empty',
      wholeLine(line),
      vscode.l10n.t('{0} has no value yet. Fill it in here, where agents do not see it.', name),
      vscode.DiagnosticSeverity.Information,
    );
  return [
    ...(warns && exposedTo.length > 0 ? [diagnostic('exposed', wholeLine(1), exposure(file))] : []),
    ...(warns && git && policy !== 'readable' ? [diagnostic(git, wholeLine(1), translate(GIT_STATES[git]))] : []),
    ...(policy === 'protected' ? emptyEntries.map(toFillIn) : []),
  ];
}

function fixesFor(file: FileHealth, code: unknown): Action[] {
  const subject = { path: file.path };
  const ignore = { title: vscode.l10n.t('Add to .gitignore'), command: 'serein.ignoreInGit', subject };
  const allow = {
    title: vscode.l10n.t('It holds no secret: let agents read it'),
    command: 'serein.allowFile',
    subject,
  };
  if (code === 'exposed') return [coverFor(file), ...(file.filled ? [] : [allow])];
  return code === 'not-ignored' ? [ignore] : [];
}

export function showWarnings(editor: Editor): vscode.Disposable {
  const problems = vscode.languages.createDiagnosticCollection('serein');
  const badgesChanged = new vscode.EventEmitter<undefined>();
  const fileAt = ({ scheme, fsPath }: vscode.Uri): FileHealth | undefined =>
    scheme === 'file' ? editor.health?.files.find(({ path }) => path === resolvePath(fsPath, '.')) : undefined;
  const warns = (): boolean => editor.health?.policy.warnUncoveredFiles ?? false;

  const badges = vscode.window.registerFileDecorationProvider({
    onDidChangeFileDecorations: badgesChanged.event,
    provideFileDecoration(uri) {
      const file = fileAt(uri);
      return warns() && file?.exposedTo.length
        ? new vscode.FileDecoration('!', exposure(file), new vscode.ThemeColor('list.warningForeground'))
        : undefined;
    },
  });
  const fixes = vscode.languages.registerCodeActionsProvider(
    { scheme: 'file' },
    {
      provideCodeActions({ uri }, _, { diagnostics }) {
        const file = fileAt(uri);
        const ours = diagnostics.filter(({ source }) => source === 'Serein');
        return ours.flatMap((problem) =>
          (file ? fixesFor(file, problem.code) : []).map(({ title, command, subject }) => ({
            title,
            kind: vscode.CodeActionKind.QuickFix,
            diagnostics: [problem],
            command: { title, command, arguments: [subject] },
          })),
        );
      },
    },
    { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
  );
  const draw = (): void => {
    problems.clear();
    for (const file of editor.health?.files ?? [])
      problems.set(vscode.Uri.file(file.path), diagnosticsOf(file, warns()));
    badgesChanged.fire(undefined);
  };
  return vscode.Disposable.from(problems, badgesChanged, badges, fixes, editor.onDidChange(draw));
}
