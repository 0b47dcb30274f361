// "Set a secret": takes a value in a password box and writes it, so that it passes through no chat and no document.
import { readFileSync } from 'node:fs';

import vscode = require('vscode');

import { looksLikeValue } from '../../detect/variable-names';
import { gitStanding, keepOutOfGit } from '../../env-files/git-ignore';
import { envFileFor } from '../../env-files/project';
import { openForEditing, writeSetting } from '../../env-files/setting';
import { readText } from '../../platform/files';
import { type Path, parentOf } from '../../platform/paths';
import { activeEntries } from '../../sources/formats/dotenv';
import { secretsOfFile } from '../../sources/secret-files';
import type { Subject } from '../actions';
import { inform } from '../dialogs';
import { emptyEntriesOf } from '../empty-entries';
import { keepFormerFile } from '../keep-former-file';
import type { Monitor } from '../monitor';
import { escapeIcons, escapeLinks, shortPath } from '../text';
import { pathOf } from '../uris';

interface Entry {
  readonly path: Path;
  readonly variable: string;
}

const VARIABLE_NAME = /^[A-Za-z_]\w*$/;

async function chooseProject(projects: readonly Path[]): Promise<Path | undefined> {
  if (projects.length <= 1) return projects[0];
  const chosen = await vscode.window.showWorkspaceFolderPick();
  return chosen && pathOf(chosen.uri);
}

async function askForNewEntry({ machine, projects }: Monitor): Promise<Entry | undefined> {
  const folder = await chooseProject(projects);
  if (!folder) return undefined;
  const variable = await vscode.window.showInputBox({
    title: vscode.l10n.t('Name of the new secret'),
    placeHolder: 'RESEND_API_KEY',
    ignoreFocusOut: true,
    validateInput: (name) =>
      VARIABLE_NAME.test(name)
        ? undefined
        : vscode.l10n.t('Use letters, digits and underscores. The value comes next.'),
  });
  return variable ? { variable, path: await envFileFor(machine, folder, variable, true) } : undefined;
}

function filledEntriesOf(path: Path): (Entry & { isSecret: boolean })[] {
  const secrets = secretsOfFile(path);
  return [...activeEntries(readText(path) ?? '').values()]
    .filter(({ name, value }) => value && !looksLikeValue(name))
    .map(({ name }) => ({ path, variable: name, isSecret: secrets.some((secret) => secret.name === name) }));
}

async function chooseEntry(monitor: Monitor): Promise<Entry | undefined> {
  if (monitor.projects.length === 0) {
    inform(vscode.l10n.t('Open a folder first: a secret goes into its env file.'));
    return undefined;
  }
  await monitor.refresh('files');
  const files = monitor.health?.files.filter(({ policy }) => policy === 'protected') ?? [];
  const filled = files.flatMap(({ path }) => filledEntriesOf(path));
  const group = (label: string, entries: Entry[]): (vscode.QuickPickItem & { entry?: Entry })[] => [
    { label, kind: vscode.QuickPickItemKind.Separator },
    ...entries.map((entry) => ({ label: entry.variable, description: escapeIcons(shortPath(entry.path)), entry })),
  ];
  const chosen = await vscode.window.showQuickPick(
    [
      ...group(vscode.l10n.t('no value yet'), files.flatMap(emptyEntriesOf)),
      ...group('', []),
      { label: `$(add) ${vscode.l10n.t('Add a new secret…')}`, alwaysShow: true },
      ...group(
        vscode.l10n.t('replace the value'),
        filled.filter(({ isSecret }) => isSecret),
      ),
      ...group(
        vscode.l10n.t('other settings'),
        filled.filter(({ isSecret }) => !isSecret),
      ),
    ],
    { title: vscode.l10n.t('Which secret do you want to set?') },
  );
  return chosen && (chosen.entry ?? askForNewEntry(monitor));
}

export async function setSecret(monitor: Monitor, subject: Subject): Promise<void> {
  const { machine } = monitor;
  const entry = subject.path && subject.variable ? (subject as Entry) : await chooseEntry(monitor);
  if (!entry) return;
  const { variable } = entry;
  const hasValue = (path: string): boolean => Boolean(activeEntries(openForEditing(path).text).get(variable)?.value);
  // An empty entry in a committed file is a template's, and its value belongs in a file that git leaves alone.
  const isCommitted = !hasValue(entry.path) && (await gitStanding(machine, entry.path)) === 'tracked';
  const path = isCommitted ? await envFileFor(machine, parentOf(entry.path), variable, true) : entry.path;
  const prompt = hasValue(path)
    ? vscode.l10n.t('It replaces the value in {0}. Serein keeps a copy of the file as it is now.', shortPath(path))
    : vscode.l10n.t('It goes straight into {0}, and through no chat.', shortPath(path));
  const value = await vscode.window.showInputBox({
    title: vscode.l10n.t('Value of {0}', variable),
    prompt: escapeLinks(prompt),
    password: true,
    // The user goes to the provider's page to copy the key.
    ignoreFocusOut: true,
  });
  if (!value?.trim()) return;
  const ignoreFile = await keepOutOfGit(machine, path);
  if (hasValue(path)) keepFormerFile(machine, path, readFileSync(path), [variable]);
  await writeSetting(path, variable, value.trim());
  await monitor.refresh('files');
  const sentences = [
    vscode.l10n.t('{0} is set in {1}.', variable, shortPath(path)),
    ...(ignoreFile ? [vscode.l10n.t('That file is now listed in {0}.', shortPath(ignoreFile))] : []),
  ];
  inform(sentences.join(' '));
}
