import vscode = require('vscode');

import { type Message, UserError } from '../core/message';
import { printable } from '../core/text';
import { day, minute } from '../install/wording';
import { thisMachine } from '../platform/machine';
import { isInside, relativeTo, resolvePath } from '../platform/paths';

/** Paths under the home are shown as ~/… */
export function abbreviateHome(text: string): string {
  const home = resolvePath(thisMachine().home, '.');
  const path = /^([\\/]|[a-z]:)/i.test(text) ? resolvePath(home, text) : '';
  return path && isInside(path, home) ? `~/${relativeTo(home, path)}` : text;
}

/** A plain string is a path or a name, and is shown as it is. */
export const translate = (message: Message | string): string =>
  typeof message === 'string'
    ? printable(abbreviateHome(message))
    : vscode.l10n.t(message.text, ...message.args.map(translate));

/** A notification turns `[text](target)` into a link, and a file can have such a name. */
export const escapeLinks = (text: string): string => text.replaceAll('](', '] (');

/** Labels turn `$(name)` into an icon. */
export const escapeIcons = (text: string): string => text.replaceAll('$(', '\\$(');

export const shortPath = (path: string): string =>
  printable(abbreviateHome(vscode.workspace.asRelativePath(vscode.Uri.file(path))));

/** Today's date is left out, since rows are short of room. */
export const shortTime = (time: string): string => minute(time).replace(`${day(new Date())} `, '');

export const listOf = (names: readonly string[]): string => new Intl.ListFormat(vscode.env.language).format(names);

/** Any other error's message could quote a value. */
export function showError(error: unknown): void {
  const cause = (error as NodeJS.ErrnoException).code ?? (error as Error).name;
  const text =
    error instanceof UserError
      ? translate(error.reason)
      : vscode.l10n.t('Serein met an unexpected error ({0}).', cause);
  void vscode.window.showErrorMessage(escapeLinks(text));
}
