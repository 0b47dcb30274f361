// Env files in Problems and in the Explorer, with their quick fixes.
import vscode = require('vscode');

import type { FileHealth } from '../install/health';
import { GIT_STATES } from '../install/wording';
import { resolvePath } from '../platform/paths';
import { type Action, coverFor, type Subject } from './actions';
import type { Editor } from './editor';
import { emptyEntriesOf, needsValue } from './empty-entries';
import { listOf, translate } from './text';

export function diagnostic(
  code: string,
  range: vscode.Range,
  message: string,
  severity = vscode.DiagnosticSeverity.Warning,
): vscode.Diagnostic {
  return Object.assign(new vscode.Diagnostic(range, message, severity), { source: 'Serein', code });
}

export const wholeLine = (line: number): vscode.Range => new vscode.Range(line - 1, 0, line - 1, 1000);

const exposure = ({ exposedTo }: FileHealth): string =>
  vscode.l10n.t('This env file is exposed to {0}.', listOf(exposedTo.map(({ agent }) => agent.name)));

function diagnosticsOf(file: FileHealth, warns: boolean): vscode.Diagnostic[] {
  const { exposedTo, git, policy, problem } = file;
  const { Error: ERROR, Information } = vscode.DiagnosticSeverity;
  const onSecret = wholeLine(file.secretLine ?? 1);
  const toFillIn = emptyEntriesOf(file).map(({ variable, line }) =>
    diagnostic('empty', wholeLine(line), `${needsValue(variable)}.`, Information),
  );
  return [
    // A warning would colour the file's name, and the default light theme makes that green.
    ...(warns && exposedTo.length > 0 ? [diagnostic('exposed', onSecret, exposure(file), ERROR)] : []),
    ...(warns && git && policy !== 'readable' ? [diagnostic(git, onSecret, translate(GIT_STATES[git]))] : []),
    ...(problem ? [diagnostic('unreadable', wholeLine(1), translate(problem))] : []),
    ...toFillIn,
  ];
}

function fixesFor(path: string, file: FileHealth | undefined, { code, range }: vscode.Diagnostic): Action[] {
  const fix = (title: string, command: string, subject: Subject = { path }): Action => ({
    title,
    command,
    subject,
  });
  switch (code) {
    case 'exposed': {
      const allow = fix(vscode.l10n.t('It holds no secret: let agents read it'), 'serein.allowWhileHarmless');
      return file ? [coverFor(file), ...(file.filled ? [] : [allow])] : [];
    }
    case 'not-ignored':
      return [fix(vscode.l10n.t('Add to .gitignore'), 'serein.ignoreInGit')];
    case 'tracked':
      return [fix(vscode.l10n.t('Stop tracking it in git'), 'serein.stopTracking')];
    case 'empty':
      return (file ? emptyEntriesOf(file) : [])
        .filter(({ line }) => line === range.start.line + 1)
        .map((entry) => fix(vscode.l10n.t('Enter a value'), 'serein.setSecret', entry));
    default:
      return [];
  }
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
        ? new vscode.FileDecoration('!', exposure(file), new vscode.ThemeColor('list.errorForeground'))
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
          fixesFor(resolvePath(uri.fsPath, '.'), file, problem).map(({ title, command, subject }) => ({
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
    for (const { path, line } of warns() ? (editor.health?.sources.tracked ?? []) : [])
      problems.set(vscode.Uri.file(path), [diagnostic('tracked', wholeLine(line), translate(GIT_STATES.tracked))]);
    badgesChanged.fire(undefined);
  };
  return vscode.Disposable.from(problems, badgesChanged, badges, fixes, editor.onDidChange(draw));
}
