// A masked document has the real file's path, under a scheme of its own.
import vscode = require('vscode');

import { fileSecrets } from '../../detect/file-secrets';
import { readText } from '../../platform/files';
import type { Machine } from '../../platform/machine';
import { resolvePath } from '../../platform/paths';
import { maskedLineOf } from './hidden-parts';
import { hintsFor, opensMasked } from './scope';

export const MASKED_SCHEME = 'serein-masked';

export const maskedUri = (path: string): vscode.Uri => vscode.Uri.file(path).with({ scheme: MASKED_SCHEME });

export const pathOf = (uri: vscode.Uri): string => resolvePath(uri.with({ scheme: 'file' }).fsPath, '.');

export const allTabs = (): vscode.Tab[] => vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs);

export const textUriOf = ({ input }: vscode.Tab): vscode.Uri | undefined =>
  input instanceof vscode.TabInputText ? input.uri : undefined;

export const tabsOf = (uri: vscode.Uri): vscode.Tab[] =>
  allTabs().filter((tab) => textUriOf(tab)?.toString() === uri.toString());

/** Where the user sees a line of a file, counted from 1: in the masked view, unless the real file is open. */
export function locate(machine: Machine, path: string, line: number): vscode.Location {
  const real = vscode.Uri.file(path);
  if (tabsOf(real).length > 0 || !opensMasked(machine, path))
    return new vscode.Location(real, new vscode.Position(line - 1, 0));
  const text = readText(path) ?? '';
  const shown = line > 1 ? maskedLineOf(text, fileSecrets(text, hintsFor(machine, path)), line) : 1;
  return new vscode.Location(maskedUri(path), new vscode.Position(shown - 1, 0));
}
