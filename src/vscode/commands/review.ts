// Only the user may trust a hook, so this opens the agent's own review, and stays with them until it is done.
import vscode = require('vscode');

import type { Agent } from '../../agents/agent';
import { programOf } from '../../agents/find';
import { offer, switchOff, verifyAction } from '../actions';
import type { Monitor } from '../monitor';

const awaitsReview = ({ health }: Monitor, agent: Agent): boolean =>
  health?.agents.find((one) => one.agent.id === agent.id)?.findings.some(({ fix }) => fix === 'review') ?? true;

/** Ends when the agent trusts the hooks, or when the user closes the terminal or the steps. */
async function showSteps(monitor: Monitor, agent: Agent, terminal: vscode.Terminal): Promise<void> {
  const title = vscode.l10n.t(
    'In the {0} terminal: 1. Choose to review the hooks, or type /hooks. 2. Trust those that run ~/.serein/bin/serein. Serein will say when it is done.',
    agent.name,
  );
  const listeners: vscode.Disposable[] = [];
  await vscode.window.withProgress(
    { title, location: vscode.ProgressLocation.Notification, cancellable: true },
    (_, cancellation) =>
      new Promise<unknown>((end) => {
        listeners.push(
          cancellation.onCancellationRequested(end),
          monitor.onDidChange(() => awaitsReview(monitor, agent) || end(undefined)),
          vscode.window.onDidCloseTerminal((closed) => closed === terminal && end(monitor.refresh())),
        );
      }),
  );
  vscode.Disposable.from(...listeners).dispose();
}

export async function review(monitor: Monitor, agent: Agent): Promise<void> {
  const program = programOf(agent, monitor.machine);
  if (!program) {
    const missing = vscode.l10n.t('The command line of {0} was not found. Install it to review the hooks.', agent.name);
    return offer('information', missing, [switchOff(agent)]);
  }
  const terminal = vscode.window.createTerminal({ name: agent.name, shellPath: program });
  terminal.show();
  await showSteps(monitor, agent, terminal);
  if (awaitsReview(monitor, agent)) {
    const again = { title: vscode.l10n.t('Review again'), command: 'serein.review', subject: { agent: agent.id } };
    return offer('warning', vscode.l10n.t("{0} still skips Serein's hooks.", agent.name), [again]);
  }
  const done = vscode.l10n.t("{0} now trusts Serein's hooks. Restart its sessions that are open.", agent.name);
  return offer('information', done, [verifyAction()]);
}
