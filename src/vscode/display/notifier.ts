// Shows the notices one at a time, and once each time that their cause arises.
import type * as vscode from 'vscode';

import { notify } from '../dialogs';
import { NewEmptyEntries } from '../empty-entries';
import type { Monitor } from '../monitor';
import { type Notice, noticesOf, noticesOfBreakages } from './notices';

/** About as long as a notification stays on screen. The editor does not tell when one hides. */
const SHOWN_MILLISECONDS = 15_000;

const causesOf = (notices: readonly Notice[]): string[] => notices.flatMap(({ causes }) => causes);

function hasTurn(next: Notice, onScreen: Notice | undefined): boolean {
  if (!onScreen) return true;
  const addsToIt = next.causes.some((cause) => onScreen.causes.includes(cause));
  return addsToIt || (next.isUrgent === true && !onScreen.isUrgent);
}

export function showNotices(monitor: Monitor): vscode.Disposable {
  const { workspaceState } = monitor.context;
  const newEmptyEntries = new NewEmptyEntries();
  let onScreen: Notice | undefined;
  let timer: NodeJS.Timeout | undefined;

  function freeScreen(): void {
    clearTimeout(timer);
    onScreen = undefined;
  }

  function show(notice: Notice): void {
    freeScreen();
    const showNext = (): void => {
      if (onScreen !== notice) return;
      freeScreen();
      update();
    };
    onScreen = notice;
    timer = setTimeout(showNext, SHOWN_MILLISECONDS);
    void notify(notice.severity, notice.text, notice.offers).then(showNext);
  }

  function update(): void {
    const { health, isApplying } = monitor;
    if (!health) return;
    const emptyEntries = newEmptyEntries.pickFrom(health);
    const present = new Set(causesOf(noticesOf(health, emptyEntries, () => true)));
    // A cause that is gone is forgotten, so that it is told again if it comes back.
    const told = new Set(workspaceState.get<string[]>('told', []).filter((cause) => present.has(cause)));
    if (!onScreen?.causes.some((cause) => present.has(cause))) freeScreen();
    if (isApplying) {
      // Protecting tells what it leaves to do. And the user who removes the protection knows what that exposes.
      const isRemoved = !health.agents.some(({ installed }) => installed);
      for (const cause of isRemoved ? present : causesOf(noticesOfBreakages(health))) told.add(cause);
    }

    const [next] = noticesOf(health, emptyEntries, (cause) => !told.has(cause), onScreen?.causes);
    if (next && hasTurn(next, onScreen) && !isApplying) {
      for (const cause of next.causes) told.add(cause);
      show(next);
    }
    void workspaceState.update('told', [...told]);
  }

  const listener = monitor.onDidChange(update);
  return {
    dispose() {
      listener.dispose();
      newEmptyEntries.dispose();
      freeScreen();
    },
  };
}
