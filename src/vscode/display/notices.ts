// Notifications that the user did not ask for: one at a time, and once each time that their cause arises.
import vscode = require('vscode');

import { exposedFiles, type Health, needsMending } from '../../install/health';
import { passes } from '../../install/inspect';
import { copySummary, someOf } from '../../install/wording';
import { type Action, actionForExposure, actionForFinding, mend, offer, showViewAction } from '../actions';
import { copyActions } from '../commands/kept-copies';
import { type EmptyEntry, NewEmptyEntries, needsValue } from '../empty-entries';
import type { Monitor } from '../monitor';
import { shortPath, translate } from '../text';

/** About as long as a notification stays on screen. */
const QUIET_MILLISECONDS = 15_000;

interface Notice {
  /** One for each cause that it tells of. */
  readonly keys: string[];
  readonly text: string;
  readonly actions: Action[];
  /** An agent is waiting for the user, or secrets are gone, so it does not wait for its turn. */
  readonly isUrgent?: boolean;
  readonly severity?: 'information';
}

type IsNews = (key: string) => boolean;

const lostSecrets = ({ copies }: Health): Notice[] =>
  copies
    .filter(({ reason }) => reason === 'lost')
    .map((copy) => ({
      keys: [copy.id],
      text: vscode.l10n.t('{0} Serein kept a copy.', translate(copySummary(copy, shortPath(copy.path)))),
      actions: copyActions(copy),
      isUrgent: true,
    }));

function missingValues(entries: readonly EmptyEntry[], isNews: IsNews): Notice[] {
  const news = entries.filter(({ key }) => isNews(key));
  const [first] = news;
  if (!first) return [];
  const names = translate(someOf(news.map(({ variable }) => variable)));
  const text = news.length > 1 ? vscode.l10n.t('{0} need a value.', names) : `${needsValue(first.variable)}.`;
  const enter = { title: vscode.l10n.t('Enter a value'), command: 'serein.setSecret' };
  const actions = [news.length > 1 ? enter : { ...enter, subject: first }];
  return [{ keys: news.map(({ key }) => key), text, actions, isUrgent: true, severity: 'information' }];
}

function exposure(health: Health, isNews: IsNews): Notice[] {
  if (health.state !== 'exposed' || !health.policy.warnUncoveredFiles) return [];
  const files = exposedFiles(health).filter(
    ({ path, exposedTo }) => isNews(path) && exposedTo.some((agent) => passes(agent) || !agent.installed),
  );
  const [first] = files;
  if (!first) return [];
  const coverAll = { title: vscode.l10n.t('Protect these files'), command: 'serein.protectFile' };
  const cover = first.policy === 'unknown' && files.length > 1 ? coverAll : actionForExposure(first);
  const text = vscode.l10n.t('AI agents can read {0}.', translate(someOf(files.map(({ path }) => shortPath(path)))));
  return [{ keys: files.map(({ path }) => path), text, actions: [cover, showViewAction()] }];
}

function breakages({ agents, problem, files }: Health): Notice[] {
  const installed = agents.filter((agent) => agent.installed);
  const fileProblems = files
    .filter(needsMending)
    .flatMap(({ path, problem: message }) => (message ? { path, message } : []));
  const repairs = [
    ...[...(problem ? [problem] : []), ...(installed.length > 0 ? fileProblems : [])].map(mend),
    // What the user has switched off is no news to them.
    ...installed.flatMap((agent) =>
      agent.findings.filter(({ fix }) => fix !== 'settings').map((finding) => actionForFinding(agent, finding)),
    ),
  ];
  return repairs.map((repair) => {
    const text = repair.detail ?? repair.title;
    return { keys: [text], text, actions: [repair, showViewAction()] };
  });
}

export function showNotices(monitor: Monitor): vscode.Disposable {
  const memory = monitor.context.workspaceState;
  const emptyEntries = new NewEmptyEntries();
  let showing: { notice: Notice; timer: NodeJS.Timeout } | undefined;
  const forgetShown = (): void => {
    clearTimeout(showing?.timer);
    showing = undefined;
  };

  function display(notice: Notice): void {
    forgetShown();
    const goOn = (): void => {
      if (showing?.notice !== notice) return;
      forgetShown();
      update();
    };
    showing = { notice, timer: setTimeout(goOn, QUIET_MILLISECONDS) };
    void offer(notice.severity ?? 'warning', notice.text, notice.actions).then(goOn);
  }

  function update(): void {
    const { health } = monitor;
    if (!health) return;
    const entries = emptyEntries.among(health);
    const noticesOf = (isNews: IsNews): Notice[] =>
      [
        ...lostSecrets(health),
        ...missingValues(entries, isNews),
        ...exposure(health, isNews),
        ...breakages(health),
      ].filter(({ keys }) => keys.some(isNews));

    // A cause that is gone is forgotten, so that it is told again if it comes back.
    const causes = noticesOf(() => true).flatMap(({ keys }) => keys);
    const told = new Set(memory.get<string[]>('told', []).filter((key) => causes.includes(key)));
    if (!showing?.notice.keys.some((key) => causes.includes(key))) forgetShown();
    if (monitor.isQuiet) for (const key of breakages(health).flatMap(({ keys }) => keys)) told.add(key);

    const [next] = noticesOf((key) => !told.has(key));
    if (next && !monitor.isQuiet && (!showing || (next.isUrgent && !showing.notice.isUrgent))) {
      for (const key of next.keys) told.add(key);
      display(next);
    }
    void memory.update('told', [...told]);
  }

  return vscode.Disposable.from(monitor.onDidChange(update), emptyEntries, { dispose: forgetShown });
}
