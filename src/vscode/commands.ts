import * as vscode from 'vscode';
import { programOf } from '../agents/find';
import { AGENTS } from '../agents/setups';
import type { Policy } from '../core/policy';
import { policyPath } from '../disk/policy-file';
import { nextActions, offer, perform, type Subject } from './actions';
import type { Editor } from './editor';
import { allowFile, ignoreInGit, openFile, protectFile } from './file-actions';
import { Preview } from './preview';
import { scan, verify } from './proof';
import { protect, unprotect } from './protect';
import type { Settings } from './settings';
import { iconless, showError } from './text';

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

/** Only the user may trust a hook, so this opens the agent's own review and says what to look for. */
function review(editor: Editor, id: string | undefined): void {
  const agent = AGENTS.find((one) => one.id === id);
  const program = agent && programOf(agent, editor.machine);
  if (!agent || !program) {
    const switchOff = {
      title: vscode.l10n.t("I don't use {0}", agent?.name ?? ''),
      command: 'serein.switchOff',
      subject: { agent: id },
    };
    void offer(
      'information',
      vscode.l10n.t('The command line of {0} was not found. Install it to review the hooks.', agent?.name ?? ''),
      [switchOff],
    );
    return;
  }
  vscode.window.createTerminal({ name: agent.name, shellPath: program }).show();
  const steps = vscode.l10n.t(
    'In {0}, choose to review the hooks (or type /hooks), trust those that run ~/.serein/bin/serein, then restart your sessions.',
    agent.name,
  );
  void offer('information', steps, []);
}

const withAgent =
  (id: string | undefined, on: boolean) =>
  (policy: Policy): Policy => {
    const { [id ?? '']: _, ...others } = policy.agents;
    return { ...policy, agents: on || !id ? others : { ...others, [id]: false } };
  };

export function registerCommands(editor: Editor, settings: Settings): vscode.Disposable {
  const preview = new Preview();
  const report = vscode.window.createOutputChannel('Serein');
  const switchOffDetail = (id?: string): string =>
    vscode.l10n.t(
      'Serein will leave {0} alone, and the shield will no longer depend on it.',
      AGENTS.find((one) => one.id === id)?.name ?? '',
    );
  const commands: Record<string, (subject: Subject) => unknown> = {
    protect: ({ agent }) => protect(editor, preview, agent),
    unprotect: () => unprotect(editor, preview),
    verify: ({ agent }) => verify(editor, report, agent),
    scan: () => scan(editor),
    showActions: () => showActions(editor),
    showReport: () => report.show(),
    openSettings: () =>
      vscode.commands.executeCommand('workbench.action.openSettings', `@ext:${editor.context.extension.id}`),
    open: ({ path, line }) => openFile(path ?? policyPath(editor.machine), line),
    fix: ({ action }) => action && perform(action),
    review: ({ agent }) => review(editor, agent),
    switchOn: ({ agent }) => settings.change(withAgent(agent, true)),
    switchOff: ({ agent }) => settings.change(withAgent(agent, false), switchOffDetail(agent)),
    protectFile: ({ path }) => protectFile(editor, settings, path),
    allowFile: ({ path }) => path && allowFile(editor, settings, path),
    ignoreInGit: ({ path }) => path && ignoreInGit(editor, path),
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
