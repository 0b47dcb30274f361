// Finds a line of an env file in the document that the user will see.
import vscode = require('vscode');

import { fileSecrets } from '../../detect/file-secrets';
import { readText } from '../../platform/files';
import type { Machine } from '../../platform/machine';
import type { Path } from '../../platform/paths';
import { maskedUri, tabsOf } from '../uris';
import { maskedLineOf } from './hidden-parts';
import { hintsFor, opensMasked } from './scope';

/** Where the user sees a line of a file, counted from 1: in the masked view, unless the real file is open. */
export function locate(machine: Machine, path: Path, line: number): vscode.Location {
  const real = vscode.Uri.file(path);
  if (tabsOf(real).length > 0 || !opensMasked(machine, path))
    return new vscode.Location(real, new vscode.Position(line - 1, 0));
  const text = readText(path) ?? '';
  const shown = line > 1 ? maskedLineOf(text, fileSecrets(text, hintsFor(machine, path)), line) : 1;
  return new vscode.Location(maskedUri(path), new vscode.Position(shown - 1, 0));
}
