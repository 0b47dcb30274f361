// Turns messages, paths and times into text for the screen.
import { isAbsolute } from 'node:path';

import vscode = require('vscode');

import { type Message, UserError } from '../core/message';
import { printable } from '../core/text';
import type { FileHealth } from '../install/health';
import { day, minute, someOf } from '../install/wording';
import { thisMachine } from '../platform/machine';
import { isInside, type Path, relativeTo } from '../platform/paths';

/** A path under the home becomes ~/… Any other text stays as it is. */
export function abbreviateHome(text: string): string {
  const { home } = thisMachine();
  return isAbsolute(text) && isInside(text, home) ? `~/${relativeTo(home, text)}` : text;
}

/** A plain string is a path or a name, and is not translated. */
export function translate(message: Message | string): string {
  if (typeof message === 'string') return printable(abbreviateHome(message));
  return vscode.l10n.t(message.text, ...message.args.map(translate));
}

/** A notification turns `[text](target)` into a link, and a file can have such a name. */
export const escapeLinks = (text: string): string => text.replaceAll('](', '] (');

/** Labels turn `$(name)` into an icon. */
export const escapeIcons = (text: string): string => text.replaceAll('$(', '\\$(');

export const shortPath = (path: Path): string =>
  printable(abbreviateHome(vscode.workspace.asRelativePath(vscode.Uri.file(path))));

/** Today's date is left out, since rows are short of room. */
export const shortTime = (time: string): string => minute(time).replace(`${day(new Date())} `, '');

/** "A, B and C", in the editor's language. */
export const listOf = (names: readonly string[]): string => new Intl.ListFormat(vscode.env.language).format(names);

/** "A, B, C and 7 more". */
export const shortListOf = (names: readonly string[]): string => translate(someOf(names));

/** Names the agent where only one is concerned, so that the others are not blamed. */
export function describeExposure(files: readonly FileHealth[]): string {
  const paths = shortListOf(files.map(({ path }) => shortPath(path)));
  const [reader, ...others] = new Set(files.flatMap(({ exposedTo }) => exposedTo.map(({ agent }) => agent.name)));
  return reader && others.length === 0
    ? vscode.l10n.t('{0} can read {1}.', reader, paths)
    : vscode.l10n.t('AI agents can read {0}.', paths);
}

/** Only Serein's own messages are shown, since that of any other error could quote a value. */
export function describeError(error: unknown): string {
  if (error instanceof UserError) return escapeLinks(translate(error.reason));
  const { code, name } = error as NodeJS.ErrnoException;
  return vscode.l10n.t('Serein met an unexpected error ({0}).', code ?? name);
}
