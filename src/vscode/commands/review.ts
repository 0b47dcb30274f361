// Only the user may trust a hook, so this opens the agent's own review, and stays with them until it is done.
import vscode = require('vscode');

import type { Agent } from '../../agents/agent';
import { programOf } from '../../agents/find';
import { actions } from '../actions';
import { inform, warn, withCancellableProgress } from '../dialogs';
import type { Monitor } from '../monitor';

function awaitsReview({ health }: Monitor, { id }: Agent): boolean {
  const findings = health?.agents.find(({ agent }) => agent.id === id)?.findings;
  return findings?.some(({ fix }) => fix === 'review') ?? true;
}

/** Ends when the agent trusts the hooks, or when the user closes the terminal or the steps. */
async function showSteps(monitor: Monitor, agent: Agent, terminal: vscode.Terminal): Promise<void> {
  const steps = vscode.l10n.t(
    'In the {0} terminal: 1. Choose to review the hooks, or type /hooks. 2. Trust those that run ~/.serein/bin/serein. Serein will say when it is done.',
    agent.name,
  );
  const listeners: vscode.Disposable[] = [];
  const waitForEnd = (signal: AbortSignal): Promise<void> =>
    new Promise((end) => {
      signal.addEventListener('abort', () => end());
      listeners.push(
        monitor.onDidChange(() => {
          if (!awaitsReview(monitor, agent)) end();
        }),
        vscode.window.onDidCloseTerminal((closed) => {
          if (closed === terminal) end(monitor.refresh());
        }),
      );
    });
  await withCancellableProgress(steps, (_, signal) => waitForEnd(signal));
  vscode.Disposable.from(...listeners).dispose();
}

export async function review(monitor: Monitor, agent: Agent): Promise<void> {
  const { name } = agent;
  const program = programOf(agent, monitor.machine);
  if (!program) {
    const missing = vscode.l10n.t('The command line of {0} was not found. Install it to review the hooks.', name);
    return inform(missing, actions.switchOff(agent));
  }
  const terminal = vscode.window.createTerminal({ name, shellPath: program });
  terminal.show();
  await showSteps(monitor, agent, terminal);
  if (awaitsReview(monitor, agent)) warn(vscode.l10n.t("{0} still skips Serein's hooks.", name), actions.review(agent));
  else
    inform(
      vscode.l10n.t("{0} now trusts Serein's hooks. Restart its sessions that are open.", name),
      actions.verify(),
      actions.scan(),
    );
}
