// Notifications that the user did not ask for: one at a time, and each only once.
import vscode = require('vscode');

import { inEnglish } from '../core/message';
import { exposedFiles, type Health } from '../install/health';
import { passes } from '../install/inspect';
import { type Action, coverFor, fixFor, offer, SHOW_VIEW } from './actions';
import type { Editor } from './editor';
import { listOf, shortPath, translate } from './text';

/** About as long as a notification stays on screen. */
const QUIET_MILLISECONDS = 15_000;

interface Notice {
  readonly keys: string[];
  readonly text: string;
  readonly actions: Action[];
}

function noticesFor(health: Health, told: readonly string[]): Notice[] {
  const isWarned = health.state === 'exposed' && health.policy.warnUncoveredFiles;
  const files = exposedFiles(health).filter(
    ({ path, exposedTo }) =>
      isWarned && !told.includes(path) && exposedTo.some((agent) => passes(agent) || !agent.installed),
  );
  const names = files.map(({ path }) => shortPath(path));
  const exposed = files.slice(0, 1).map((first) => ({
    keys: files.map(({ path }) => path),
    text: vscode.l10n.t(
      'AI agents can read {0}.',
      listOf(names.length > 4 ? [...names.slice(0, 3), vscode.l10n.t('{0} more', names.length - 3)] : names),
    ),
    actions:
      first.policy === 'unknown' && files.length > 1
        ? [{ title: vscode.l10n.t('Protect these files'), command: 'serein.protectFile' }]
        : [coverFor(first)],
  }));
  // The review of new hooks is told right after protecting.
  const broken = health.agents.flatMap((agent) =>
    agent.findings
      .filter(
        ({ fix, message }) =>
          agent.installed && fix !== 'review' && fix !== 'settings' && !told.includes(inEnglish(message)),
      )
      .map((finding) => ({
        keys: [inEnglish(finding.message)],
        text: translate(finding.message),
        actions: [fixFor(agent, finding)],
      })),
  );
  return [...exposed, ...broken];
}

export function showNotices(editor: Editor): vscode.Disposable {
  const memory = editor.context.workspaceState;
  let showing: { keys: string[]; timer: NodeJS.Timeout } | undefined;
  const done = (): void => {
    clearTimeout(showing?.timer);
    showing = undefined;
  };

  function show(): void {
    const { health } = editor;
    // What the notification on screen is about may be mended by now.
    const isCurrent = (keys: string[]): boolean =>
      noticesFor(health as Health, []).some((notice) => notice.keys.some((key) => keys.includes(key)));
    if (!health || (showing && isCurrent(showing.keys))) return;
    done();
    const told = memory.get<string[]>('told', []);
    const [notice] = noticesFor(health, told);
    if (!notice) return;
    void memory.update('told', [...told, ...notice.keys]);
    const timer = setTimeout(() => {
      done();
      show();
    }, QUIET_MILLISECONDS);
    showing = { keys: notice.keys, timer };
    void offer('warning', notice.text, [...notice.actions, SHOW_VIEW()]);
  }

  return vscode.Disposable.from(editor.onDidChange(show), { dispose: done });
}
