// Goes between paths, the editor's URIs and its tabs. A masked document has its file's path, under its own scheme.
import vscode = require('vscode');

import { type Path, resolvePath } from '../platform/paths';

export const MASKED_SCHEME = 'serein-masked';

export const maskedUri = (path: Path): vscode.Uri => vscode.Uri.file(path).with({ scheme: MASKED_SCHEME });

export const isMaskedUri = (uri: vscode.Uri | undefined): boolean => uri?.scheme === MASKED_SCHEME;

export const pathOf = (uri: vscode.Uri): Path => resolvePath(uri.with({ scheme: 'file' }).fsPath, '.');

export const isSameUri = (one: vscode.Uri | undefined, other: vscode.Uri | undefined): boolean =>
  one?.toString() === other?.toString();

export const allTabs = (): vscode.Tab[] => vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs);

export const textUriOf = ({ input }: vscode.Tab): vscode.Uri | undefined =>
  input instanceof vscode.TabInputText ? input.uri : undefined;

export const tabsOf = (uri: vscode.Uri): vscode.Tab[] => allTabs().filter((tab) => isSameUri(textUriOf(tab), uri));
