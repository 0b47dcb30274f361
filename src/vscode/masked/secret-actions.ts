// Copy and Replace above each secret, and a first line that says what the document is.
import vscode = require('vscode');

import { replaceValue } from '../../env-files/setting';
import { type Entry, parseDotenv } from '../../sources/formats/dotenv';
import { inform } from '../dialogs';
import { pathOf } from '../uris';
import { entryAround, masksIn } from './hidden-parts';
import type { MaskedFiles } from './masked-files';

const NOTE_MILLISECONDS = 4000;

/** A whole setting such as a URL that holds a password, or else a mask that stands outside any setting. */
interface ShownSecret {
  readonly name: string;
  readonly start: number;
  readonly end: number;
  readonly entry?: Entry;
}

function secretsIn(text: string): ShownSecret[] {
  const entries = parseDotenv(text);
  const secrets = masksIn(text).map((mask): ShownSecret => {
    const entry = entryAround(entries, mask);
    return entry ? { ...entry, entry } : { ...mask, name: mask.label };
  });
  return secrets.filter(({ start }, at) => start !== secrets[at - 1]?.start);
}

export function provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
  const lens = (at: vscode.Position, title: string, command: string, tooltip: string): vscode.CodeLens =>
    new vscode.CodeLens(new vscode.Range(at, at), { title, command, tooltip, arguments: [document.uri, at] });
  const heading = lens(
    new vscode.Position(0, 0),
    `$(shield)\u00a0${vscode.l10n.t('Secrets are masked. Show the real file')}`,
    'serein.showRealFile',
    vscode.l10n.t(
      'Saving keeps the real values. While the real file is open, AI features of the editor can send them.',
    ),
  );
  const actions = secretsIn(document.getText()).flatMap(({ name, start, entry }) => {
    const at = document.positionAt(start);
    const copy = lens(
      at,
      vscode.l10n.t('Copy'),
      'serein.copySecret',
      vscode.l10n.t('Copy the real value of {0}', name),
    );
    const replace = lens(at, vscode.l10n.t('Replace'), 'serein.replaceSecret', vscode.l10n.t('New value of {0}', name));
    return entry ? [copy, replace] : [copy];
  });
  return [heading, ...actions];
}

/** The secret at the position, or else the first one on its line. */
function secretAt(document: vscode.TextDocument, position: vscode.Position): ShownSecret | undefined {
  const [secrets, offset] = [secretsIn(document.getText()), document.offsetAt(position)];
  const secret =
    secrets.find(({ start, end }) => start <= offset && offset <= end) ??
    secrets.find(({ start }) => document.positionAt(start).line === position.line);
  if (!secret) inform(vscode.l10n.t('Put the cursor on a line that has a mask.'));
  return secret;
}

export async function copySecret(
  files: MaskedFiles,
  document: vscode.TextDocument,
  position: vscode.Position,
): Promise<void> {
  const secret = secretAt(document, position);
  if (!secret) return;
  const written = document.getText().slice(secret.entry?.lineStart ?? secret.start, secret.end);
  files.loadValuesOf(written);
  const real = files.book.reveal(written);
  await vscode.env.clipboard.writeText(secret.entry ? (parseDotenv(real)[0]?.value ?? '') : real);
  vscode.window.setStatusBarMessage(vscode.l10n.t('Copied the value of {0}.', secret.name), NOTE_MILLISECONDS);
}

/** The new value goes from the input box to the file, and is in the document only as a mask. */
export async function replaceSecret(
  files: MaskedFiles,
  document: vscode.TextDocument,
  position: vscode.Position,
): Promise<void> {
  const name = secretAt(document, position)?.entry?.name;
  if (!name) return;
  const value = await vscode.window.showInputBox({
    title: vscode.l10n.t('New value of {0}', name),
    prompt: vscode.l10n.t('Enter the whole value, without quotes.'),
    password: true,
    ignoreFocusOut: true,
  });
  // The document may have changed while the box was open.
  const entry = value ? secretAt(document, position)?.entry : undefined;
  if (!value || entry?.name !== name) return;
  const { end: lineEnd } = document.lineAt(document.positionAt(entry.end)).range;
  const changed = replaceValue(document.getText().slice(0, document.offsetAt(lineEnd)), entry, value);
  const end = parseDotenv(changed).at(-1)?.end ?? changed.length;
  const mask = files.book.hideNew(pathOf(document.uri), changed.slice(entry.start, end));
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, new vscode.Range(document.positionAt(entry.start), lineEnd), mask + changed.slice(end));
  if (await vscode.workspace.applyEdit(edit)) await document.save();
}
