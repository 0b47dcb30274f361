// Turns changes on disk into refreshes. Nothing polls.
import { type FSWatcher, watch as watchFolder } from 'node:fs';
import { basename, dirname } from 'node:path';

import vscode = require('vscode');

import { AGENTS } from '../agents/setups';
import { mayNameEnvFile } from '../install/env-files';
import { watchedFiles } from '../install/inspect';
import { attempt, isFolder, realPath } from '../platform/files';
import { isInside, resolvePath } from '../platform/paths';
import { isCodeName } from '../sources/catalogue/places';
import { isGenerated } from '../sources/project-scout';
import { SecretFiles } from '../sources/secret-files';
import { activityPath, readActivity } from '../state/activity';
import { undoFolder } from '../state/kept-copies';
import type { Monitor } from './monitor';

const SETTLE_MILLISECONDS = 300;
/** In place of a file's name, it stands for every file of the folder. */
const ANY_NAME = '*';

export function debounce(action: () => unknown): (() => void) & vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
  const dispose = (): void => clearTimeout(timer);
  const trigger = (): void => {
    dispose();
    timer = setTimeout(action, SETTLE_MILLISECONDS);
  };
  return Object.assign(trigger, { dispose });
}

/** Watches single files through their folders, since they get replaced, and may not exist yet. */
export class PathWatcher implements vscode.Disposable {
  #watchers: FSWatcher[] = [];

  constructor(private readonly onChange: () => void) {}

  watch(paths: readonly string[]): void {
    const names = new Map<string, Set<string>>();
    for (let path of paths.flatMap((one) => [one, realPath(one)])) {
      while (!isFolder(dirname(path)) && dirname(path) !== path) path = dirname(path);
      // The folder's own name arrives when it is removed.
      names.set(dirname(path), (names.get(dirname(path)) ?? new Set([basename(dirname(path))])).add(basename(path)));
    }
    const previous = this.#watchers;
    this.#watchers = [...names].flatMap(
      ([folder, wanted]) =>
        attempt(() =>
          watchFolder(folder, (_, name) => (wanted.has(name ?? '') || wanted.has(ANY_NAME)) && this.onChange()).on(
            'error',
            () => {},
          ),
        ) ?? [],
    );
    for (const watcher of previous) watcher.close();
  }

  dispose(): void {
    this.watch([]);
  }
}

/** `possibly`: a Compose file or a script can name a file before it exists, under any name. */
function affectsSecretFiles(monitor: Monitor, uri: vscode.Uri, isNew: boolean): 'surely' | 'possibly' | undefined {
  const { health, machine, projects } = monitor;
  const path = resolvePath(uri.fsPath, '.');
  if (!health || /\/(node_modules|\.git)\/(?!index$)/.test(path)) return undefined;
  const known = [...health.files.map((file) => file.path), ...health.sources.kinds.flatMap(({ paths }) => paths)];
  // A folder that is moved in, renamed or removed brings no event for what it holds.
  const holdsKnownFile = known.some((file) => isInside(file, path));
  const isNamed = /\/\.(git\/index|gitignore|serein\.json)$/.test(path) || mayNameEnvFile(basename(path));
  if (holdsKnownFile || isNamed || new SecretFiles(machine, health.policy).isProtectedName(path)) return 'surely';
  const isBuildOutput = projects
    .map((project) => resolvePath(project, '.'))
    .some((project) => isInside(path, project) && isGenerated(project, path));
  return isNew && !isBuildOutput ? 'possibly' : undefined;
}

/** For frequent events that seldom matter. However large the project, checking takes a tenth of the time at most. */
function atLeisure(monitor: Monitor): (() => void) & vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
  const check = (): void => {
    timer = undefined;
    void monitor.refresh('files');
  };
  const trigger = (): void => {
    timer ??= setTimeout(check, Math.max(SETTLE_MILLISECONDS, 10 * monitor.walkMilliseconds));
  };
  return Object.assign(trigger, { dispose: () => clearTimeout(timer) });
}

export function watch(monitor: Monitor): vscode.Disposable {
  const checkAll = debounce(() => monitor.refresh());
  const checkFiles = debounce(() => monitor.refresh('files'));
  const checkFilesLater = atLeisure(monitor);
  // The guard logs a copy once it is whole.
  const redraw = debounce(() =>
    readActivity(monitor.machine).at(-1)?.action === 'kept' ? checkFiles() : monitor.redraw(),
  );
  const [settings, activity] = [new PathWatcher(checkAll), new PathWatcher(redraw)];
  const copies = new PathWatcher(checkFiles);
  const workspace = vscode.workspace.createFileSystemWatcher('**/*');
  let wasFocused = vscode.window.state.focused;
  const onEvent = (isNew: boolean) => (uri: vscode.Uri) => {
    const effect = affectsSecretFiles(monitor, uri, isNew);
    if (effect === 'surely') checkFiles();
    else if (effect === 'possibly') checkFilesLater();
  };
  return vscode.Disposable.from(
    ...[checkAll, checkFiles, checkFilesLater, redraw, settings, activity, copies, workspace],
    workspace.onDidCreate(onEvent(true)),
    workspace.onDidChange(onEvent(false)),
    workspace.onDidDelete(onEvent(false)),
    // A file of settings may have gained its first secret.
    vscode.workspace.onDidSaveTextDocument(({ uri }) => isCodeName(basename(uri.fsPath)) || checkFilesLater()),
    vscode.workspace.onDidChangeWorkspaceFolders(checkAll),
    vscode.extensions.onDidChange(checkAll),
    // For what no watcher reports: a new agent on PATH, or a file under files.watcherExclude.
    vscode.window.onDidChangeWindowState(({ focused }) => {
      if (focused && !wasFocused) checkAll();
      wasFocused = focused;
    }),
    monitor.onDidChange(() => {
      const { machine, health, projects } = monitor;
      const unseen = AGENTS.filter((agent) => !health?.agents.some((one) => one.agent.id === agent.id)).map((agent) =>
        agent.folder(machine),
      );
      settings.watch([...unseen, ...(health ? watchedFiles(machine, health, projects) : [])]);
      activity.watch([activityPath(machine)]);
      copies.watch([`${undoFolder(machine)}/${ANY_NAME}`]);
    }),
  );
}
