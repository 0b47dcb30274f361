// Secret files in Problems and in the Explorer, with their quick fixes.
import vscode = require('vscode');

import type { FileHealth, Health } from '../../install/health';
import { GIT_STATES } from '../../install/wording';
import type { Path } from '../../platform/paths';
import { type Action, actions } from '../actions';
import { describeEmptyEntry, emptyEntriesOf } from '../empty-entries';
import { locate } from '../masked/location';
import type { Monitor } from '../monitor';
import { repairOfExposure } from '../repairs';
import { listOf, translate } from '../text';
import { MASKED_SCHEME, pathOf } from '../uris';
import { type Code, createDiagnostic, isError, wholeLine } from './diagnostic';

interface Warning {
  readonly path: Path;
  readonly line: number;
  readonly code: Code;
  readonly message: string;
  readonly fixes: readonly Action[];
}

function exposureWarning(file: FileHealth): Warning {
  const { path, secretLine = 1, filled, exposedTo } = file;
  const message = vscode.l10n.t('This env file is exposed to {0}.', listOf(exposedTo.map(({ agent }) => agent.name)));
  const fixes = [repairOfExposure(file), ...(filled ? [] : [actions.allowWhileHarmless(path)])];
  return { path, line: secretLine, code: 'exposed', message, fixes };
}

function gitWarning(path: Path, line: number, code: keyof typeof GIT_STATES): Warning {
  const fix = code === 'tracked' ? actions.stopTracking(path) : actions.ignoreInGit(path);
  return { path, line, code, message: translate(GIT_STATES[code]), fixes: [fix] };
}

const emptyEntryWarnings = (file: FileHealth): Warning[] =>
  emptyEntriesOf(file).map((entry) => ({
    path: entry.path,
    line: entry.line,
    code: 'empty',
    message: `${describeEmptyEntry(entry)}.`,
    fixes: [actions.enterValue(entry)],
  }));

function warningsOf({ files, sources, policy }: Health): Warning[] {
  const uncovered = [
    ...files.filter(({ exposedTo }) => exposedTo.length > 0).map(exposureWarning),
    ...files.flatMap((file) =>
      file.git && file.policy !== 'readable' ? gitWarning(file.path, file.secretLine ?? 1, file.git) : [],
    ),
    ...sources.tracked.map(({ path, line }) => gitWarning(path, line, 'tracked')),
  ];
  const unreadable = files.flatMap(({ path, problem }): Warning[] =>
    problem ? [{ path, line: 1, code: 'unreadable', message: translate(problem), fixes: [] }] : [],
  );
  return [...(policy.warnUncoveredFiles ? uncovered : []), ...unreadable, ...files.flatMap(emptyEntryWarnings)];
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

  // The Explorer shows the real file, and so misses the problems of its masked document.
  const badges = vscode.window.registerFileDecorationProvider({
    onDidChangeFileDecorations: badgesChanged.event,
    provideFileDecoration(uri) {
      const error = warningsAt(uri).find(({ code }) => isError(code));
      return error && new vscode.FileDecoration('!', error.message, new vscode.ThemeColor('list.errorForeground'));
    },
  });

  function quickFixesFor(uri: vscode.Uri, problem: vscode.Diagnostic): vscode.CodeAction[] {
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
    {
      provideCodeActions: ({ uri }, _, { diagnostics }) =>
        diagnostics.flatMap((problem) => quickFixesFor(uri, problem)),
    },
    { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
  );

  function draw(): void {
    const { health, machine } = monitor;
    warnings = health ? warningsOf(health) : [];
    problems.clear();
    problems.set(
      warnings.map(({ path, line, code, message }) => {
        const { uri, range } = locate(machine, path, line);
        return [uri, [createDiagnostic(code, wholeLine(range.start.line + 1), message)]];
      }),
    );
    badgesChanged.fire(undefined);
  }
  return vscode.Disposable.from(problems, badgesChanged, badges, fixes, monitor.onDidChange(draw));
}
