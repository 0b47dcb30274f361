// Serein's entries in Problems.
import vscode = require('vscode');

export type Code = 'exposed' | 'tracked' | 'real-value' | 'not-ignored' | 'unreadable' | 'empty';

/**
 * A secret that is open to an agent, or that a commit shares, is an error. As a warning it would also look harmless:
 * the default light theme shows the name of a file with a warning in green.
 */
const SEVERITIES: Record<Code, vscode.DiagnosticSeverity> = {
  exposed: vscode.DiagnosticSeverity.Error,
  tracked: vscode.DiagnosticSeverity.Error,
  'real-value': vscode.DiagnosticSeverity.Error,
  'not-ignored': vscode.DiagnosticSeverity.Error,
  unreadable: vscode.DiagnosticSeverity.Warning,
  empty: vscode.DiagnosticSeverity.Information,
};

export const isError = (code: Code): boolean => SEVERITIES[code] === vscode.DiagnosticSeverity.Error;

export const createDiagnostic = (code: Code, range: vscode.Range, message: string): vscode.Diagnostic =>
  Object.assign(new vscode.Diagnostic(range, message, SEVERITIES[code]), { source: 'Serein', code });

/** `line` is counted from 1. The editor cuts the range at the line's end. */
export const wholeLine = (line: number): vscode.Range => new vscode.Range(line - 1, 0, line - 1, 1000);
