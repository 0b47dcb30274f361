// The menu that a click on the shield opens.
import vscode = require('vscode');

import type { Health } from '../../install/health';
import { passes } from '../../install/inspect';
import { type Action, actions, perform } from '../actions';
import { showError } from '../dialogs';
import type { Monitor } from '../monitor';
import { allRepairs } from '../repairs';
import { escapeIcons } from '../text';

interface MenuItem extends vscode.QuickPickItem {
  readonly action?: Action;
}

/** Repairs come first, then the everyday commands, then the switches for single agents. */
function groupsOf(health: Health): Action[][] {
  const hasLosses = health.copies.some(({ reason }) => reason === 'lost');
  const repairs = [...(hasLosses ? [actions.restoreLostFiles()] : []), ...allRepairs(health)];
  const enabled = health.agents.filter((agent) => agent.enabled);
  const disabled = health.agents.filter((agent) => !agent.enabled);
  const everyday = [
    ...(enabled.some(({ installed }) => installed) ? [actions.verify()] : []),
    actions.showView(),
    actions.setSecret(),
    actions.scan(),
    actions.openSettings(),
    actions.openManual(),
  ];
  const switches = [
    ...enabled.filter((agent) => !passes(agent)).map(({ agent }) => actions.switchOff(agent)),
    ...disabled.map(({ agent }) => actions.switchOn(agent)),
  ];
  return [repairs, everyday.filter(({ title }) => !repairs.some((repair) => repair.title === title)), switches];
}

const itemOf = (action: Action): MenuItem => ({
  label: escapeIcons(action.title),
  detail: action.detail && escapeIcons(action.detail),
  action,
});

export async function showMenu(monitor: Monitor): Promise<void> {
  if (!monitor.health) await monitor.refresh();
  if (!monitor.health) return showError(monitor.failure);
  const separator: MenuItem = { label: '', kind: vscode.QuickPickItemKind.Separator };
  const items = groupsOf(monitor.health).flatMap((group) =>
    group.length > 0 ? [separator, ...group.map(itemOf)] : [],
  );
  const chosen = await vscode.window.showQuickPick(items, { title: 'Serein' });
  if (chosen?.action) await perform(chosen.action);
}
