import vscode = require('vscode');

import type { Agent } from '../agents/agent';
import { AGENTS } from '../agents/setups';
import { type Policy, withAgent } from '../policy/policy';
import { type KeptCopy, keptCopies } from '../state/kept-copies';
import { nextActions, offer, PROTECT, perform, type Subject } from './actions';
import type { Editor } from './editor';
import { allowFile, protectFile, removeException } from './exceptions';
import { ignoreInGit, stopTracking } from './git-fixes';
import { compare, discard, restore } from './kept-copies';
import { locate } from './masked/location';
import { Preview } from './preview';
import { scan, verify } from './proof';
import { protect, unprotect } from './protect';
import { Report } from './report';
import { review } from './review';
import { setSecret } from './set-secret';
import type { Settings } from './settings';
import { iconless, showError } from './text';

type Command = (subject: Subject) => unknown;

async function showActions(editor: Editor): Promise<void> {
  if (!editor.health) await editor.refresh();
  const items = (editor.health ? nextActions(editor.health) : []).map((action) => ({
    label: iconless(action.title),
    detail: action.detail && iconless(action.detail),
    action,
  }));
  const chosen = await vscode.window.showQuickPick(items, { title: 'Serein' });
  if (chosen) await perform(chosen.action);
}

/** An env file opens masked, so that its real text is in no document. */
function openFile({ machine }: Editor, path: string, line = 1): unknown {
  const { uri, range } = locate(machine, path, line);
  return vscode.commands.executeCommand('vscode.open', uri, { selection: range });
}

/** The settings belong to the machine that Serein runs on, and a remote window shows those on a tab of their own. */
function openSettings({ context }: Editor): unknown {
  const command = vscode.env.remoteName ? 'workbench.action.openRemoteSettings' : 'workbench.action.openSettings';
  return vscode.commands.executeCommand(command, { query: `@ext:${context.extension.id}` });
}

const openManual = ({ context }: Editor): unknown =>
  vscode.commands.executeCommand(
    'markdown.showPreview',
    vscode.Uri.joinPath(context.extensionUri, 'docs/getting-started.md'),
  );

const withSafeguard = (policy: Policy, key: string): Policy =>
  key in policy.layers
    ? { ...policy, layers: { ...policy.layers, [key]: true } }
    : { ...policy, homeCredentials: true };

async function switchAllOn(editor: Editor, settings: Settings): Promise<void> {
  await settings.change((policy) => ({ ...policy, agents: {} }));
  if (!editor.health?.agents.some(({ installed }) => installed)) await perform(PROTECT());
}

export function registerCommands(editor: Editor, settings: Settings): vscode.Disposable {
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
      const copy = keptCopies(editor.machine).find(({ id }) => id === key);
      return copy
        ? run(copy)
        : void offer('information', vscode.l10n.t('That copy was already restored or discarded.'), []);
    };
  const commands: Record<string, Command> = {
    protect: ({ agent }) => protect(editor, preview, agent),
    unprotect: () => unprotect(editor, preview),
    acceptProtection: () => preview.accept(),
    acceptRemoval: () => preview.accept(),
    verify: ({ agent }) => verify(editor, report, agent),
    scan: () => scan(editor),
    setSecret: (subject) => setSecret(editor, subject),
    showActions: () => showActions(editor),
    showReport: () => report.show(),
    openSettings: () => openSettings(editor),
    openManual: () => openManual(editor),
    open: ({ path, line }) => path && openFile(editor, path, line),
    fix: ({ action }) => action && perform(action),
    // It lasts for as long as the user takes, so no caller waits for it.
    review: forAgent((agent) => void review(editor, agent).catch(showError)),
    switchOn: forAgent(({ id }) => settings.change((policy) => withAgent(policy, id, true))),
    switchOff: forAgent(({ id }) => settings.change((policy) => withAgent(policy, id, false))),
    switchAllOn: () => switchAllOn(editor, settings),
    switchSafeguardOn: ({ key }) => key && settings.change((policy) => withSafeguard(policy, key)),
    protectFile: ({ path }) => protectFile(editor, settings, path),
    allowFile: ({ path }) => path && allowFile(settings, path, 'readableFiles'),
    allowWhileHarmless: ({ path }) => path && allowFile(settings, path, 'harmlessFiles'),
    removeException: ({ key }) => key && removeException(settings, key),
    ignoreInGit: ({ path }) => path && ignoreInGit(editor, path),
    stopTracking: ({ path }) => path && stopTracking(editor, path),
    restoreCopy: forCopy((copy) => restore(editor, copy)),
    compareCopy: forCopy((copy) => compare(editor, preview, copy)),
    discardCopy: forCopy((copy) => discard(editor, copy)),
    dismissLeak: ({ key }) => key && editor.leaks.dismiss(key).then(() => editor.refresh('files')),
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
