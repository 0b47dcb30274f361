// The rows that are about files: secret files, exceptions and kept copies.
import vscode = require('vscode');

import type { FileHealth, Health } from '../../../install/health';
import type { SourceKind } from '../../../install/other-sources';
import {
  copySummary,
  fileCount,
  fileState,
  GIT_STATES,
  minute,
  sourcesState,
  whatWasLost,
} from '../../../install/wording';
import { describeEmptyEntry, emptyEntriesOf } from '../../empty-entries';
import { exceptionsOf } from '../../exception-list';
import { repairOfExposure } from '../../repairs';
import { shortListOf, shortPath, shortTime, translate } from '../../text';
import type { Row } from './row';

/** A file with more notes starts folded, so that a fresh copy of a template does not fill the view. */
const MOST_NOTES_SHOWN = 3;

function describeGitState(git: keyof typeof GIT_STATES): string {
  return git === 'tracked' ? vscode.l10n.t('tracked by git') : vscode.l10n.t('not ignored by git');
}

const notesUnder = (file: FileHealth): Row[] => [
  ...(file.problem ? [{ label: translate(file.problem), icon: 'warning' }] : []),
  ...emptyEntriesOf(file).map((entry) => ({
    ...entry,
    label: describeEmptyEntry(entry),
    icon: 'edit',
    offers: ['setSecret'],
  })),
];

function fileRow(file: FileHealth, health: Health): Row {
  const { path, exposedTo, policy, problem } = file;
  const isExposed = exposedTo.length > 0;
  const git = policy === 'readable' ? undefined : file.git;
  const state = translate(fileState(file, health));
  const gitStates = git ? [describeGitState(git)] : [];
  const sentences = [git && GIT_STATES[git], problem].flatMap((note) => (note ? translate(note) : []));
  const children = notesUnder(file);
  return {
    id: path,
    label: shortPath(path),
    description: (isExposed ? [state, ...gitStates] : [...gitStates, state]).join(' · '),
    tooltip: [shortPath(path), state, ...sentences].join('\n'),
    icon: isExposed || policy === 'readable' ? 'unlock' : 'lock',
    tone: isExposed ? 'danger' : (git ?? problem) && 'warning',
    path,
    line: file.secretLine,
    action: isExposed ? repairOfExposure(file) : undefined,
    offers: [
      'open',
      ...(isExposed ? ['fix'] : []),
      ...(policy === 'readable' ? ['protectFile'] : []),
      ...(git ? [git === 'tracked' ? 'stopTracking' : 'ignoreInGit'] : []),
    ],
    children: children.length > 0 ? children : undefined,
    expanded: children.length > 0 && children.length <= MOST_NOTES_SHOWN,
  };
}

function sourcesRow(health: Health, scope: SourceKind['scope'], label: string): Row[] {
  const kinds = health.sources.kinds.filter((kind) => kind.scope === scope);
  if (kinds.length === 0) return [];
  const count = kinds.reduce((sum, { paths }) => sum + paths.length, 0);
  const children = kinds.map(({ label: kind, paths }) => ({
    label: translate(kind),
    icon: 'files',
    description: shortListOf(paths.map(shortPath)),
  }));
  const description = [sourcesState(health), fileCount(count)].map(translate).join(' · ');
  return [{ id: scope, label, description, icon: 'eye-closed', children }];
}

const warningRow = (path: string, line: number, description: string, ...offers: string[]): Row => ({
  label: shortPath(path),
  description,
  icon: 'warning',
  tone: 'warning',
  path,
  line,
  offers: ['open', ...offers],
});

export const fileRows = (health: Health): Row[] => [
  ...health.filledTemplates.map(({ path, line, variable }) =>
    warningRow(path, line, vscode.l10n.t('holds a real {0}', variable)),
  ),
  ...health.sources.tracked.map(({ path, line }) =>
    warningRow(path, line, vscode.l10n.t('tracked by git, with a secret'), 'stopTracking'),
  ),
  ...health.files.map((file) => fileRow(file, health)),
  ...sourcesRow(health, 'project', vscode.l10n.t('Other files')),
  ...sourcesRow(health, 'home', vscode.l10n.t('Home folder')),
];

export const exceptionRows = ({ policy }: Health): Row[] =>
  exceptionsOf(policy).map(({ pattern, label, lapses }) => ({
    label,
    description: lapses ? vscode.l10n.t('readable while it holds no secret') : vscode.l10n.t('readable by agents'),
    icon: 'unlock',
    key: pattern,
    offers: ['removeException'],
  }));

export const copyRows = ({ copies }: Health): Row[] =>
  copies.toReversed().map((copy) => {
    const { id, path, reason, names, time } = copy;
    const reasons = {
      lost: vscode.l10n.t('lost {0}', translate(whatWasLost(copy))),
      changed: vscode.l10n.t('before {0} changed', shortListOf(names)),
      replaced:
        names.length > 0
          ? vscode.l10n.t('before a restore, with {0}', shortListOf(names))
          : vscode.l10n.t('before a restore'),
      returned: vscode.l10n.t('its values came back'),
    };
    return {
      label: shortPath(path),
      description: `${reasons[reason]} · ${shortTime(time)}`,
      tooltip: `${translate(copySummary(copy, shortPath(path)))}\n${minute(time)}`,
      icon: 'history',
      tone: reason === 'lost' ? 'warning' : undefined,
      key: id,
      offers: ['restoreCopy', 'compareCopy', 'discardCopy'],
    };
  });
