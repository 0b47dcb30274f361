// Ties each command's name to its code. The masked view registers its own.
import vscode = require('vscode');

import type { Agent } from '../../agents/agent';
import { AGENTS } from '../../agents/setups';
import { type Policy, withAgent } from '../../policy/policy';
import { type KeptCopy, keptCopies } from '../../state/kept-copies';
import { actions, perform, type Subject } from '../actions';
import { inform, showError } from '../dialogs';
import { locate } from '../masked/location';
import type { Monitor } from '../monitor';
import type { Settings } from '../settings';
import { allowFile, protectFile, removeException } from './exceptions';
import { ignoreInGit, stopTracking } from './git-fixes';
import { compareCopy, discardKeptCopy, restoreKeptCopies, restoreLostFiles } from './kept-copies';
import { showMenu } from './menu';
import { Preview } from './preview';
import { protect } from './protect';
import { Report } from './report';
import { review } from './review';
import { scan } from './scan';
import { setSecret } from './set-secret';
import { unprotect } from './unprotect';
import { verify } from './verify';

type Command = (subject: Subject) => unknown;

/** An env file opens masked, so that its real text is in no document. */
function openFile({ machine }: Monitor, path: string, line = 1): unknown {
  const { uri, range } = locate(machine, path, line);
  return vscode.commands.executeCommand('vscode.open', uri, { selection: range });
}

/** The settings belong to the machine that Serein runs on, and a remote window shows those on a tab of their own. */
function openSettings({ context }: Monitor): unknown {
  const command = vscode.env.remoteName ? 'workbench.action.openRemoteSettings' : 'workbench.action.openSettings';
  return vscode.commands.executeCommand(command, { query: `@ext:${context.extension.id}` });
}

/** The pages ship with the extension, so this needs no network. */
const openManual = ({ context }: Monitor): unknown =>
  vscode.commands.executeCommand(
    'markdown.showPreview',
    vscode.Uri.joinPath(context.extensionUri, 'docs/getting-started.md'),
  );

const withSafeguardOn = (policy: Policy, key: string): Policy =>
  key in policy.layers
    ? { ...policy, layers: { ...policy.layers, [key]: true } }
    : { ...policy, homeCredentials: true };

async function switchAllOn(monitor: Monitor, settings: Settings): Promise<void> {
  await settings.change((policy) => ({ ...policy, agents: {} }));
  if (!monitor.health?.agents.some(({ installed }) => installed)) await perform(actions.protect());
}

export function registerCommands(monitor: Monitor, settings: Settings): vscode.Disposable {
  const preview = new Preview();
  const report = new Report();
  const forAgent =
    (run: (agent: Agent) => unknown): Command =>
    (subject) => {
      const agent = AGENTS.find(({ id }) => id === subject.agent);
      return agent && run(agent);
    };
  const forCopy =
    (run: (copy: KeptCopy) => unknown): Command =>
    ({ key }) => {
      const copy = keptCopies(monitor.machine).find(({ id }) => id === key);
      return copy ? run(copy) : inform(vscode.l10n.t('That copy was already restored or discarded.'));
    };
  const commands: Record<string, Command> = {
    protect: ({ agent }) => protect(monitor, preview, agent),
    unprotect: () => unprotect(monitor, preview),
    acceptProtection: () => preview.accept(),
    acceptRemoval: () => preview.accept(),
    verify: ({ agent }) => verify(monitor, report, agent),
    scan: () => scan(monitor),
    setSecret: (subject) => setSecret(monitor, subject),
    showActions: () => showMenu(monitor),
    showReport: () => report.show(),
    openSettings: () => openSettings(monitor),
    openManual: () => openManual(monitor),
    open: ({ path, line }) => path && openFile(monitor, path, line),
    fix: ({ action }) => action && perform(action),
    // It lasts for as long as the user takes, so no caller waits for it.
    review: forAgent((agent) => void review(monitor, agent).catch(showError)),
    switchOn: forAgent(({ id }) => settings.change((policy) => withAgent(policy, id, true))),
    switchOff: forAgent(({ id }) => settings.change((policy) => withAgent(policy, id, false))),
    switchAllOn: () => switchAllOn(monitor, settings),
    switchSafeguardOn: ({ key }) => key && settings.change((policy) => withSafeguardOn(policy, key)),
    switchDenyRulesOff: () =>
      settings.change((policy) => ({ ...policy, layers: { ...policy.layers, denyRules: false } })),
    protectFile: ({ path }) => protectFile(monitor, settings, path),
    allowFile: ({ path }) => path && allowFile(settings, path, 'readableFiles'),
    allowWhileHarmless: ({ path }) => path && allowFile(settings, path, 'harmlessFiles'),
    removeException: ({ key }) => key && removeException(settings, key),
    ignoreInGit: ({ path }) => path && ignoreInGit(monitor, path),
    stopTracking: ({ path }) => path && stopTracking(monitor, path),
    restore: ({ keys }) => restoreLostFiles(monitor, keys),
    restoreCopy: forCopy((copy) => restoreKeptCopies(monitor, [copy])),
    compareCopy: forCopy((copy) => compareCopy(monitor, preview, copy)),
    discardCopy: forCopy((copy) => discardKeptCopy(monitor, copy)),
    dismissLeak: ({ key }) => key && monitor.leaks.dismiss(key).then(() => monitor.refresh('files')),
    rotate: ({ link }) => link && vscode.env.openExternal(vscode.Uri.parse(link)),
  };
  const registered = Object.entries(commands).map(([name, run]) =>
    vscode.commands.registerCommand(`serein.${name}`, async (subject?: Subject) => {
      try {
        await run(subject ?? {});
      } catch (error) {
        showError(error);
      }
    }),
  );
  return vscode.Disposable.from(preview, report, ...registered);
}
