// What deserves a notification that the user did not ask for. `notifier.ts` decides when each is shown.
import vscode = require('vscode');

import { unique } from '../../core/text';
import { exposedFiles, type Health } from '../../install/health';
import { passes } from '../../install/inspect';
import { copySummary } from '../../install/wording';
import { type Action, actions } from '../actions';
import { describeEmptyEntry, type EmptyEntry } from '../empty-entries';
import { repairOfExposure, repairOfFinding, repairsOfUnreadableFiles } from '../repairs';
import { describeExposure, shortListOf, shortPath, translate } from '../text';

export interface Notice {
  /** An id for each thing that it tells of, such as the path of each exposed file. */
  readonly causes: string[];
  readonly severity: 'information' | 'warning';
  readonly text: string;
  readonly offers: Action[];
  /** An agent is waiting for the user, or secrets are gone, so it does not wait for its turn. */
  readonly isUrgent?: boolean;
}

type CauseFilter = (cause: string) => boolean;

function noticesOfLosses({ copies }: Health, isWanted: CauseFilter): Notice[] {
  const losses = copies.filter(({ id, reason }) => reason === 'lost' && isWanted(id));
  const [first] = losses;
  if (!first) return [];
  const causes = losses.map(({ id }) => id);
  const notice = { causes, severity: 'warning', isUrgent: true } as const;
  if (losses.length === 1) {
    const text = vscode.l10n.t('{0} Serein kept a copy.', translate(copySummary(first, shortPath(first.path))));
    return [
      { ...notice, text, offers: [actions.restoreCopy(first), actions.compareCopy(first), actions.discardCopy(first)] },
    ];
  }
  const files = shortListOf(unique(losses.map(({ path }) => shortPath(path))));
  const text = vscode.l10n.t('{0} lost secrets while an agent was working. Serein kept copies.', files);
  return [{ ...notice, text, offers: [actions.restoreCopies(causes), actions.showView()] }];
}

function noticesOfEmptyEntries(entries: readonly EmptyEntry[]): Notice[] {
  const [first] = entries;
  if (!first) return [];
  const isOne = entries.length === 1;
  const names = shortListOf(entries.map(({ variable }) => variable));
  return [
    {
      causes: entries.map(({ key }) => key),
      severity: 'information',
      text: isOne ? `${describeEmptyEntry(first)}.` : vscode.l10n.t('{0} need a value.', names),
      offers: [actions.enterValue(isOne ? first : undefined)],
      isUrgent: true,
    },
  ];
}

function noticesOfExposure(health: Health, isWanted: CauseFilter): Notice[] {
  if (health.state !== 'exposed' || !health.policy.warnUncoveredFiles) return [];
  // A file that is open only to an agent in need of repair is told as that repair.
  const files = exposedFiles(health).filter(
    ({ path, exposedTo }) => isWanted(path) && exposedTo.some((agent) => passes(agent) || !agent.installed),
  );
  const [first] = files;
  if (!first) return [];
  const repair =
    first.policy === 'unknown' && files.length > 1 ? actions.protectExposedFiles() : repairOfExposure(first);
  const causes = files.map(({ path }) => path);
  return [{ causes, severity: 'warning', text: describeExposure(files), offers: [repair, actions.showView()] }];
}

export function noticesOfBreakages(health: Health): Notice[] {
  const installed = health.agents.filter((agent) => agent.installed);
  const repairs = [
    ...(health.problem ? [actions.mend(health.problem)] : []),
    ...(installed.length > 0 ? repairsOfUnreadableFiles(health) : []),
    // What the user has switched off is no news to them.
    ...installed.flatMap((agent) =>
      agent.findings.filter(({ fix }) => fix !== 'settings').map((finding) => repairOfFinding(agent, finding)),
    ),
  ];
  return repairs.map((repair) => {
    const text = repair.detail ?? repair.title;
    return { causes: [text], severity: 'warning', text, offers: [repair, actions.showView()] };
  });
}

/**
 * The notices for the wanted causes. The most pressing comes first.
 * The guard keeps one copy after another, and a check can fall between two. So a new loss joins those `onScreen`.
 */
export function noticesOf(
  health: Health,
  emptyEntries: readonly EmptyEntry[],
  isWanted: CauseFilter,
  onScreen: readonly string[] = [],
): Notice[] {
  const notices = [
    ...noticesOfLosses(health, (id) => isWanted(id) || onScreen.includes(id)),
    ...noticesOfEmptyEntries(emptyEntries.filter(({ key }) => isWanted(key))),
    ...noticesOfExposure(health, isWanted),
    ...noticesOfBreakages(health),
  ];
  return notices.filter(({ causes }) => causes.some(isWanted));
}
