// What the user can do about one file.
import { appendFileSync } from 'node:fs';

import vscode = require('vscode');

import { escapeGlob } from '../core/glob';
import { lineEndOf, unique } from '../core/text';
import { exposedFiles } from '../install/health';
import { readText } from '../platform/files';
import { baseName, childOf, parentOf, relativeTo } from '../platform/paths';
import { matchesAny } from '../sources/file-names';
import { projectRoot } from '../sources/walk';
import type { Editor } from './editor';
import type { Settings } from './settings';
import { listOf, shortPath } from './text';

/** With no path, it covers every exposed file that the policy does not name. */
export async function protectFile({ health, machine }: Editor, settings: Settings, path?: string): Promise<void> {
  const unknown = health ? exposedFiles(health).filter(({ policy }) => policy === 'unknown') : [];
  const paths = path ? [path] : unknown.map((file) => file.path);
  const isException = (pattern: string): boolean => paths.some(matchesAny([pattern], machine.home));
  const wasReadable = health?.files.some((file) => file.path === path && file.policy === 'readable');
  await settings.change((policy) => ({
    ...policy,
    protectedFiles: wasReadable ? policy.protectedFiles : unique([...policy.protectedFiles, ...paths.map(escapeGlob)]),
    readableFiles: policy.readableFiles.filter((pattern) => !isException(pattern)),
  }));
  if (!health?.agents.some(({ installed }) => installed)) await vscode.commands.executeCommand('serein.protect');
}

export async function allowFile({ health, machine }: Editor, settings: Settings, path: string): Promise<void> {
  const project = projectRoot(parentOf(path), machine.home);
  const denying =
    health?.agents.filter(({ agent, site }) => agent.denies?.(site, project)(path)).map(({ agent }) => agent.name) ??
    [];
  const detail = [
    vscode.l10n.t('Agents will be able to read {0}, and its values will no longer be masked.', shortPath(path)),
    ...(denying.length > 0
      ? [
          vscode.l10n.t(
            'The deny rule of {0} goes by name, so it will still apply. To lift it in every project, add "{1}" to serein.readableFiles.',
            listOf(denying),
            baseName(path),
          ),
        ]
      : []),
  ];
  await settings.change(
    (policy) => ({ ...policy, readableFiles: unique([...policy.readableFiles, escapeGlob(path)]) }),
    detail.join('\n\n'),
  );
}

export async function ignoreInGit(editor: Editor, path: string): Promise<void> {
  const root = projectRoot(parentOf(path), editor.machine.home);
  const file = childOf(root, '.gitignore');
  const text = readText(file) ?? '';
  const lineEnd = lineEndOf(text);
  appendFileSync(file, `${/^$|\n$/.test(text) ? '' : lineEnd}/${escapeGlob(relativeTo(root, path))}${lineEnd}`);
  await editor.refresh('files');
}

export async function openFile(path: string, line = 1): Promise<void> {
  await vscode.window.showTextDocument(vscode.Uri.file(path), {
    selection: new vscode.Range(line - 1, 0, line - 1, 0),
  });
}
