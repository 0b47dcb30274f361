import vscode = require('vscode');

import type { Agent } from '../agents/agent';
import { programOf } from '../agents/find';
import { AGENTS } from '../agents/setups';
import { withAgent } from '../policy/policy';
import { policyPath } from '../policy/policy-file';
import { nextActions, offer, perform, type Subject, switchOff } from './actions';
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
function review(editor: Editor, agent: Agent): void {
  const program = programOf(agent, editor.machine);
  if (!program) {
    const missing = vscode.l10n.t('The command line of {0} was not found. Install it to review the hooks.', agent.name);
    void offer('information', missing, [switchOff(agent)]);
    return;
  }
  vscode.window.createTerminal({ name: agent.name, shellPath: program }).show();
  const steps = vscode.l10n.t(
    'In {0}, choose to review the hooks (or type /hooks), trust those that run ~/.serein/bin/serein, then restart your sessions.',
    agent.name,
  );
  void offer('information', steps, []);
}

const forAgent = (run: (agent: Agent) => unknown) => (subject: Subject) => {
  const agent = AGENTS.find(({ id }) => id === subject.agent);
  return agent && run(agent);
};

export function registerCommands(editor: Editor, settings: Settings): vscode.Disposable {
  const preview = new Preview();
  const report = vscode.window.createOutputChannel('Serein');
  const switchAgent = ({ id, name }: Agent, on: boolean): unknown =>
    settings.change(
      (policy) => withAgent(policy, id, on),
      vscode.l10n.t('Serein will leave {0} alone, and the shield will no longer depend on it.', name),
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
    review: forAgent((agent) => review(editor, agent)),
    switchOn: forAgent((agent) => switchAgent(agent, true)),
    switchOff: forAgent((agent) => switchAgent(agent, false)),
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
