// Turns changes on disk into new checks. Nothing polls.
import vscode = require('vscode');

import { AGENTS } from '../agents/setups';
import { mayNameEnvFile } from '../install/env-files';
import type { Health } from '../install/health';
import { watchedFiles } from '../install/inspect';
import { baseName, isInside, type Path } from '../platform/paths';
import { REPOSITORY_POLICY_NAME } from '../policy/repository-policy';
import { isCodeName } from '../sources/catalogue/places';
import { isGenerated } from '../sources/project-scout';
import { SecretFiles } from '../sources/secret-files';
import { activityPath, readActivity } from '../state/activity';
import { undoFolder } from '../state/kept-copies';
import type { Monitor } from './monitor';
import { ANY_NAME, PathWatcher } from './path-watcher';
import { debounce, SETTLE_MILLISECONDS, throttle } from './scheduling';
import { pathOf } from './uris';

/** Checks for changes that seldom matter wait this many times as long as a check takes. */
const IDLE_FACTOR = 10;

const isGitIndex = (path: Path): boolean => path.endsWith('/.git/index');
const isInToolFolder = (path: Path): boolean => path.includes('/node_modules/') || path.includes('/.git/');

function changesSecretFiles({ machine }: Monitor, health: Health, path: Path): boolean {
  const name = baseName(path);
  const known = [...health.files.map((file) => file.path), ...health.sources.kinds.flatMap(({ paths }) => paths)];
  return (
    ['.gitignore', REPOSITORY_POLICY_NAME].includes(name) ||
    mayNameEnvFile(name) ||
    // A folder that is moved in, renamed or removed brings no event for what it holds.
    known.some((file) => isInside(file, path)) ||
    new SecretFiles(machine, health.policy).isProtectedName(path)
  );
}

const isBuildOutput = ({ projects }: Monitor, path: Path): boolean =>
  projects.some((project) => isInside(path, project) && isGenerated(project, path));

function watchProjects(monitor: Monitor): vscode.Disposable {
  const check = (): unknown => monitor.refresh('files');
  const checkSoon = debounce(check);
  const checkLater = throttle(check, () => Math.max(SETTLE_MILLISECONDS, IDLE_FACTOR * monitor.walkMilliseconds));

  function onChange(uri: vscode.Uri, isNew: boolean): void {
    const [{ health }, path] = [monitor, pathOf(uri)];
    if (isInToolFolder(path) && !isGitIndex(path)) return;
    if (isGitIndex(path) || (health && changesSecretFiles(monitor, health, path))) checkSoon();
    // A Compose file or a script can name a file before it exists, under any name. And the first check, which has
    // no result yet, may have passed this file already.
    else if ((isNew || !health) && !isBuildOutput(monitor, path)) checkLater();
  }

  const watcher = vscode.workspace.createFileSystemWatcher('**/*');
  return vscode.Disposable.from(
    checkSoon,
    checkLater,
    watcher,
    watcher.onDidCreate((uri) => onChange(uri, true)),
    watcher.onDidChange((uri) => onChange(uri, false)),
    watcher.onDidDelete((uri) => onChange(uri, false)),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => {
      // A file of settings may have gained its first secret.
      if (!isCodeName(baseName(pathOf(uri)))) checkLater();
    }),
  );
}

function watchAgents(monitor: Monitor): vscode.Disposable {
  const check = debounce(() => monitor.refresh());
  const watcher = new PathWatcher(check);
  let wasFocused = vscode.window.state.focused;
  return vscode.Disposable.from(
    check,
    watcher,
    vscode.workspace.onDidChangeWorkspaceFolders(check),
    vscode.extensions.onDidChange(check),
    // For what no watcher reports: a new agent on PATH, or a file under files.watcherExclude.
    vscode.window.onDidChangeWindowState(({ focused }) => {
      if (focused && !wasFocused) check();
      wasFocused = focused;
    }),
    monitor.onDidChange(() => {
      const { machine, health, projects } = monitor;
      const absent = AGENTS.filter(({ id }) => !health?.agents.some(({ agent }) => agent.id === id));
      const folders = absent.map((agent) => agent.folder(machine));
      watcher.watch([...folders, ...(health ? watchedFiles(machine, health, projects) : [])]);
    }),
  );
}

/** What the guard writes: its log, and the copies that it keeps. */
function watchGuard(monitor: Monitor): vscode.Disposable {
  const check = debounce(() => monitor.refresh('files'));
  // The guard logs a copy once it is whole.
  const onLog = debounce(() => (readActivity(monitor.machine).at(-1)?.action === 'kept' ? check() : monitor.redraw()));
  const [log, copies] = [new PathWatcher(onLog), new PathWatcher(check)];
  const listener = monitor.onDidChange(() => {
    log.watch([activityPath(monitor.machine)]);
    // A copy's own folder changes when its values come back.
    const folders = ['', ...(monitor.health?.copies ?? []).map(({ id }) => `/${id}`)];
    copies.watch(folders.map((folder) => `${undoFolder(monitor.machine)}${folder}/${ANY_NAME}`));
  });
  return vscode.Disposable.from(check, onLog, log, copies, listener);
}

export const watchForChanges = (monitor: Monitor): vscode.Disposable =>
  vscode.Disposable.from(watchProjects(monitor), watchAgents(monitor), watchGuard(monitor));
