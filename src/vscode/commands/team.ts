// Records a protected file in the repository's .serein.json, and recommends the extension to those who clone it.
import { mkdirSync, writeFileSync } from 'node:fs';

import vscode = require('vscode');

import { escapeGlob } from '../../core/glob';
import { jsonFile } from '../../core/json';
import { UserError } from '../../core/message';
import { unique } from '../../core/text';
import { withListed } from '../../edits/json-list';
import { exactText } from '../../install/change';
import { describeProblem, problemWith } from '../../install/plan';
import { statOf } from '../../platform/files';
import { childOf, parentOf, relativeTo } from '../../platform/paths';
import { REPOSITORY_POLICY_NAME } from '../../policy/repository-policy';
import { projectRoot } from '../../sources/walk';
import { actions } from '../actions';
import { inform, showError } from '../dialogs';
import type { Monitor } from '../monitor';
import { escapeLinks, shortListOf, shortPath } from '../text';

/** Adds to a list in a JSON file. `initial` is the rest of the file, where it has to be made. */
function addToList(path: string, key: string, item: string, initial: object = {}): void {
  try {
    const text = exactText(path);
    mkdirSync(parentOf(path), { recursive: true });
    writeFileSync(path, text?.trim() ? withListed(text, key, item) : jsonFile({ ...initial, [key]: [item] }));
  } catch (error) {
    throw new UserError(describeProblem(problemWith(path, error)));
  }
}

export async function offerToShare(monitor: Monitor, paths: readonly string[]): Promise<void> {
  const files = paths
    .map((path) => ({ path, root: projectRoot(parentOf(path), monitor.machine.home) }))
    .filter(({ root }) => statOf(childOf(root, '.git')));
  const [first] = files;
  if (!first) return;
  const [record, recommend] = [vscode.l10n.t('Record it'), vscode.l10n.t('Record it, and recommend Serein')];
  const question = vscode.l10n.t(
    '{0} is protected on this machine. Record it in .serein.json, so that it is protected for your whole team?',
    shortListOf(files.map(({ path }) => shortPath(path))),
  );
  const answer = await vscode.window.showInformationMessage(escapeLinks(question), record, recommend);
  if (!answer) return;
  try {
    for (const { path, root } of files) {
      const pattern = `/${escapeGlob(relativeTo(root, path))}`;
      addToList(childOf(root, REPOSITORY_POLICY_NAME), 'protectedFiles', pattern, { version: 1 });
    }
    for (const root of answer === recommend ? unique(files.map((file) => file.root)) : [])
      addToList(childOf(root, '.vscode/extensions.json'), 'recommendations', monitor.context.extension.id);
  } catch (error) {
    return showError(error);
  }
  const done = vscode.l10n.t('It is recorded. Commit the change to share it.');
  inform(done, actions.open(childOf(first.root, REPOSITORY_POLICY_NAME)));
}
