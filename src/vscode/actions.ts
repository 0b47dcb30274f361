// The things that the user can do, as data. The shield, notifications, quick fixes and the view all offer these.
import vscode = require('vscode');

import type { Agent } from '../agents/agent';
import type { Safeguard } from '../install/health';
import type { SettingsProblem } from '../install/inspect';
import { WITHOUT_SAFEGUARD } from '../install/wording';
import type { Path } from '../platform/paths';
import type { KeptCopy } from '../state/kept-copies';
import { shortPath, translate } from './text';

/** The argument of a command: what it acts on. The editor passes a row of the view as it is, so rows extend this. */
export interface Subject {
  readonly agent?: string;
  readonly path?: Path;
  readonly line?: number;
  readonly link?: string;
  readonly variable?: string;
  /** A kept copy's or a leak's id, an exception's pattern, or a safeguard's name. */
  readonly key?: string;
  /** The ids of several kept copies. */
  readonly keys?: readonly string[];
  readonly action?: Action;
}

export interface Action {
  readonly title: string;
  readonly command: string;
  readonly subject?: Subject;
  /** The problem that it solves, in a sentence. */
  readonly detail?: string;
}

export const perform = ({ command, subject }: Action): Thenable<unknown> =>
  vscode.commands.executeCommand(command, subject);

function action(title: string, command: string, subject?: Subject, detail?: string): Action {
  return { title, command: `serein.${command}`, subject, detail };
}

function titleOfSwitchingOn(safeguard: Safeguard): string {
  const titles: Record<Safeguard, string> = {
    denyRules: vscode.l10n.t('Switch deny rules on'),
    hook: vscode.l10n.t('Switch the hook on'),
    instructions: vscode.l10n.t('Switch the instruction on'),
    masking: vscode.l10n.t('Switch masking on'),
    homeCredentials: vscode.l10n.t('Mask the credentials in my home folder'),
  };
  return titles[safeguard];
}

export const actions = {
  protect: (): Action => action(vscode.l10n.t('Protect secrets'), 'protect'),
  verify: (): Action => action(vscode.l10n.t('Verify protection'), 'verify'),
  scan: (): Action => action(vscode.l10n.t('Scan past conversations'), 'scan'),
  showView: (): Action => action(vscode.l10n.t('Show details'), 'overview.focus'),
  showReport: (): Action => action(vscode.l10n.t('Show report'), 'showReport'),
  openSettings: (): Action => action(vscode.l10n.t('Open settings'), 'openSettings'),
  openManual: (): Action => action(vscode.l10n.t('Open the manual'), 'openManual'),
  setSecret: (): Action => action(vscode.l10n.t('Set a secret'), 'setSecret'),
  enterValue: (entry?: Subject): Action => action(vscode.l10n.t('Enter a value'), 'setSecret', entry),

  repair: ({ id, name }: Agent): Action => action(vscode.l10n.t('Repair {0}', name), 'protect', { agent: id }),
  review: ({ id, name }: Agent): Action => ({
    ...action(vscode.l10n.t('Review the hooks in {0}', name), 'review', { agent: id }),
    detail: vscode.l10n.t("{0} skips Serein's hooks until you trust them.", name),
  }),
  switchOff: ({ id, name }: Agent): Action =>
    action(vscode.l10n.t("I don't use {0}", name), 'switchOff', { agent: id }),
  switchOn: ({ id, name }: Agent): Action =>
    action(vscode.l10n.t('Switch protection on for {0}', name), 'switchOn', { agent: id }),
  switchAllOn: (): Action => action(vscode.l10n.t('Switch protection on'), 'switchAllOn'),
  switchSafeguardOn: (key: Safeguard): Action =>
    action(titleOfSwitchingOn(key), 'switchSafeguardOn', { key }, translate(WITHOUT_SAFEGUARD[key])),
  switchDenyRulesOff: (): Action => action(vscode.l10n.t('Switch deny rules off'), 'switchDenyRulesOff'),

  open: (path: Path, line?: number): Action =>
    action(vscode.l10n.t('Open {0}', shortPath(path)), 'open', { path, line }),
  mend: ({ path, line, message }: SettingsProblem): Action => ({
    ...actions.open(path, line),
    detail: translate(message),
  }),
  protectFile: (path: Path): Action => action(vscode.l10n.t('Protect {0}', shortPath(path)), 'protectFile', { path }),
  protectExposedFiles: (): Action => action(vscode.l10n.t('Protect these files'), 'protectFile'),
  allowWhileHarmless: (path: Path): Action =>
    action(vscode.l10n.t('It holds no secret: let agents read it'), 'allowWhileHarmless', { path }),
  stopTracking: (path: Path): Action => action(vscode.l10n.t('Stop tracking it in git'), 'stopTracking', { path }),
  ignoreInGit: (path: Path): Action => action(vscode.l10n.t('Add to .gitignore'), 'ignoreInGit', { path }),

  restoreLostFiles: (): Action => action(vscode.l10n.t('Restore lost files'), 'restore'),
  restoreCopies: (keys: readonly string[]): Action => action(vscode.l10n.t('Restore all'), 'restore', { keys }),
  /** A notification can outlast its loss. This then does nothing, where the button on the copy's row still would. */
  restoreCopy: ({ id }: KeptCopy): Action => action(vscode.l10n.t('Restore'), 'restore', { keys: [id] }),
  compareCopy: ({ id }: KeptCopy): Action => action(vscode.l10n.t('Compare (masked)'), 'compareCopy', { key: id }),
  discardCopy: ({ id }: KeptCopy): Action => action(vscode.l10n.t('Discard'), 'discardCopy', { key: id }),
};
