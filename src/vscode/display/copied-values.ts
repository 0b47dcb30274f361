// Marks the real values in a template, or in an open file that git tracks.
import { setImmediate as yieldToEditor } from 'node:timers/promises';

import vscode = require('vscode');

import { gitStates } from '../../install/git-states';
import type { Health } from '../../install/health';
import { templateWarning } from '../../install/wording';
import { strongMasker } from '../../mask/masker';
import type { Machine } from '../../platform/machine';
import { baseName, type Path } from '../../platform/paths';
import { isTemplateName } from '../../sources/file-names';
import { secretsOfFile } from '../../sources/secret-files';
import { showError } from '../dialogs';
import type { Monitor } from '../monitor';
import { debounce } from '../scheduling';
import { translate } from '../text';
import { pathOf } from '../uris';
import { createDiagnostic, wholeLine } from './diagnostic';

const LARGEST_DOCUMENT = 1_000_000;

interface CopiedValue {
  readonly path: Path;
  readonly range: vscode.Range;
  readonly variable: string;
}

const openFiles = (): vscode.TextDocument[] =>
  vscode.workspace.textDocuments.filter(({ uri }) => uri.scheme === 'file');

async function isShared(machine: Machine, path: Path): Promise<boolean> {
  return isTemplateName(baseName(path)) || (await gitStates(machine, [path])).get(path) === 'tracked';
}

async function findInOpenFiles(machine: Machine, { files }: Health): Promise<CopiedValue[]> {
  const documents = openFiles().filter(({ uri }) => !files.some(({ path }) => path === pathOf(uri)));
  if (documents.length === 0) return [];
  const masker = strongMasker(
    files.filter(({ policy }) => policy === 'protected').flatMap(({ path }) => secretsOfFile(path)),
  );
  const found: CopiedValue[] = [];
  for (const document of documents) {
    const [path, text] = [pathOf(document.uri), document.getText()];
    if (text.length > LARGEST_DOCUMENT) continue;
    const values = masker.find(text).map(({ start, end, name }) => ({
      path,
      range: new vscode.Range(document.positionAt(start), document.positionAt(end)),
      variable: name,
    }));
    if (values.length > 0 && (await isShared(machine, path))) found.push(...values);
    await yieldToEditor();
  }
  return found;
}

/** The check of the files on disk adds closed templates, and tokens that no secret file holds. */
function findOnDisk({ filledTemplates }: Health, known: readonly CopiedValue[]): CopiedValue[] {
  const unsaved = openFiles().flatMap(({ uri, isDirty }) => (isDirty ? pathOf(uri) : []));
  const isKnown = ({ path, range }: CopiedValue): boolean =>
    known.some((other) => other.path === path && other.range.start.line === range.start.line);
  return filledTemplates
    .map(({ path, line, variable }) => ({ path, range: wholeLine(line), variable }))
    .filter((value) => !unsaved.includes(value.path) && !isKnown(value));
}

export function showCopiedValues(monitor: Monitor): vscode.Disposable {
  const problems = vscode.languages.createDiagnosticCollection('serein-values');

  async function draw(): Promise<void> {
    const { health, machine } = monitor;
    const inOpenFiles = health ? await findInOpenFiles(machine, health) : [];
    const values = health ? [...inOpenFiles, ...findOnDisk(health, inOpenFiles)] : [];
    problems.clear();
    problems.set(
      values.map(({ path, range, variable }) => [
        vscode.Uri.file(path),
        [createDiagnostic('real-value', range, translate(templateWarning(variable)))],
      ]),
    );
  }

  const drawSoon = debounce(() => draw().catch(showError));
  const onDocument = ({ uri }: vscode.TextDocument): void => {
    if (uri.scheme === 'file') drawSoon();
  };
  return vscode.Disposable.from(
    problems,
    drawSoon,
    monitor.onDidChange(drawSoon),
    vscode.workspace.onDidOpenTextDocument(onDocument),
    vscode.workspace.onDidCloseTextDocument(onDocument),
    vscode.workspace.onDidChangeTextDocument(({ document }) => onDocument(document)),
  );
}
