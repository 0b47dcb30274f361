// Secret files in Problems and in the Explorer, with their quick fixes.
import vscode = require('vscode');

import type { FileHealth, Health } from '../../install/health';
import { GIT_STATES } from '../../install/wording';
import { type Action, actionForExposure } from '../actions';
import { emptyEntriesOf, needsValue } from '../empty-entries';
import { locate, MASKED_SCHEME, pathOf } from '../masked/location';
import type { Monitor } from '../monitor';
import { listOf, translate } from '../text';

interface Warning {
  readonly path: string;
  readonly line: number;
  readonly code: string;
  readonly message: string;
  readonly severity?: vscode.DiagnosticSeverity;
  readonly fixes: readonly Action[];
}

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

function exposureWarning(file: FileHealth): Warning {
  const { path, secretLine = 1, filled } = file;
  const allow = {
    title: vscode.l10n.t('It holds no secret: let agents read it'),
    command: 'serein.allowWhileHarmless',
    subject: { path },
  };
  const fixes = [actionForExposure(file), ...(filled ? [] : [allow])];
  // A warning would colour the file's name, and the default light theme makes that green.
  const severity = vscode.DiagnosticSeverity.Error;
  return { path, line: secretLine, code: 'exposed', message: exposure(file), severity, fixes };
}

function gitWarning(path: string, line: number, code: keyof typeof GIT_STATES): Warning {
  const fix =
    code === 'tracked'
      ? { title: vscode.l10n.t('Stop tracking it in git'), command: 'serein.stopTracking' }
      : { title: vscode.l10n.t('Add to .gitignore'), command: 'serein.ignoreInGit' };
  return { path, line, code, message: translate(GIT_STATES[code]), fixes: [{ ...fix, subject: { path } }] };
}

const valueRequests = (file: FileHealth): Warning[] =>
  emptyEntriesOf(file).map((entry) => ({
    path: entry.path,
    line: entry.line,
    code: 'empty',
    message: `${needsValue(entry.variable)}.`,
    severity: vscode.DiagnosticSeverity.Information,
    fixes: [{ title: vscode.l10n.t('Enter a value'), command: 'serein.setSecret', subject: entry }],
  }));

function warningsOf({ files, sources, policy }: Health): Warning[] {
  const optional = [
    ...files.filter(({ exposedTo }) => exposedTo.length > 0).map(exposureWarning),
    ...files.flatMap((file) =>
      file.git && file.policy !== 'readable' ? gitWarning(file.path, file.secretLine ?? 1, file.git) : [],
    ),
    ...sources.tracked.map(({ path, line }) => gitWarning(path, line, 'tracked')),
  ];
  const unreadable = files.flatMap(({ path, problem }) =>
    problem ? { path, line: 1, code: 'unreadable', message: translate(problem), fixes: [] } : [],
  );
  return [...(policy.warnUncoveredFiles ? optional : []), ...unreadable, ...files.flatMap(valueRequests)];
}

export function showWarnings(monitor: Monitor): vscode.Disposable {
  const problems = vscode.languages.createDiagnosticCollection('serein');
  const badgesChanged = new vscode.EventEmitter<undefined>();
  const schemes = ['file', MASKED_SCHEME];
  let warnings: Warning[] = [];
  const warningsAt = (uri: vscode.Uri): Warning[] => {
    const path = schemes.includes(uri.scheme) && pathOf(uri);
    return warnings.filter((warning) => warning.path === path);
  };

  const badges = vscode.window.registerFileDecorationProvider({
    onDidChangeFileDecorations: badgesChanged.event,
    provideFileDecoration(uri) {
      const exposed = warningsAt(uri).find(({ code }) => code === 'exposed');
      return exposed && new vscode.FileDecoration('!', exposed.message, new vscode.ThemeColor('list.errorForeground'));
    },
  });

  function quickFixes(uri: vscode.Uri, problem: vscode.Diagnostic): vscode.CodeAction[] {
    const fixes = warningsAt(uri).find(({ message }) => message === problem.message)?.fixes ?? [];
    return fixes.map(({ title, command, subject }) => ({
      title,
      kind: vscode.CodeActionKind.QuickFix,
      diagnostics: [problem],
      command: { title, command, arguments: [subject] },
    }));
  }
  const fixes = vscode.languages.registerCodeActionsProvider(
    schemes.map((scheme) => ({ scheme })),
    { provideCodeActions: ({ uri }, _, { diagnostics }) => diagnostics.flatMap((problem) => quickFixes(uri, problem)) },
    { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
  );

  function draw(): void {
    const { health, machine } = monitor;
    warnings = health ? warningsOf(health) : [];
    problems.clear();
    problems.set(
      warnings.map(({ path, line, code, message, severity }) => {
        const { uri, range } = locate(machine, path, line);
        return [uri, [diagnostic(code, wholeLine(range.start.line + 1), message, severity)]];
      }),
    );
    badgesChanged.fire(undefined);
  }
  return vscode.Disposable.from(problems, badgesChanged, badges, fixes, monitor.onDidChange(draw));
}
