// Notifications, questions and progress.
import vscode = require('vscode');

import { describeProblem, type Plan } from '../install/plan';
import { type Action, actions, perform } from './actions';
import { describeError, escapeLinks, translate } from './text';

type Progress = vscode.Progress<{ message?: string; increment?: number }>;

/** Shows a notification, and performs the action that the user picks. It ends when the notification is closed. */
export async function notify(
  severity: 'information' | 'warning',
  text: string,
  offers: readonly Action[],
): Promise<void> {
  const show = severity === 'warning' ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
  const chosen = await show(escapeLinks(text), ...offers);
  if (chosen) await perform(chosen);
}

export const inform = (text: string, ...offers: Action[]): void => void notify('information', text, offers);
export const warn = (text: string, ...offers: Action[]): void => void notify('warning', text, offers);
export const showError = (error: unknown): void => void vscode.window.showErrorMessage(describeError(error));

/** Tells of the first file that a plan had to leave alone. The shield keeps telling of them all. */
export function warnOfProblems({ problems: [first] }: Plan): void {
  if (first) warn(translate(describeProblem(first)), actions.open(first.path, first.line));
}

/** A modal question about something that cannot be taken back, or that lets secrets out. */
export async function confirm(question: string, detail: string, button: string): Promise<boolean> {
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, button)) === button;
}

/** Keeps a notification with a Cancel button on screen while `work` lasts. Undefined if the user cancels. */
export function withCancellableProgress<T>(
  title: string,
  work: (progress: Progress, signal: AbortSignal) => Promise<T>,
): Thenable<T | undefined> {
  const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
  return vscode.window.withProgress(options, async (progress, token) => {
    const cancel = new AbortController();
    token.onCancellationRequested(() => cancel.abort());
    try {
      const result = await work(progress, cancel.signal);
      return cancel.signal.aborted ? undefined : result;
    } catch (error) {
      if (!cancel.signal.aborted) throw error;
      return undefined;
    }
  });
}

/** The editor refuses to write settings that have a syntax error or unsaved edits. */
export function warnOfUnwritableSettings(): void {
  warn(
    vscode.l10n.t(
      "Serein could not change the editor's settings. Mend and save your settings.json, then reload the window.",
    ),
  );
}
