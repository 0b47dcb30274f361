// What the user can do next, for the shield's menu, notifications, quick fixes and the tree.
import vscode = require('vscode');

import type { Agent, Finding } from '../agents/agent';
import {
  exposedFiles,
  type FileHealth,
  type Health,
  needsMending,
  type Safeguard,
  safeguardsOff,
} from '../install/health';
import { type AgentHealth, passes, type SettingsProblem } from '../install/inspect';
import { leftoverNote, WITHOUT_SAFEGUARD } from '../install/wording';
import { escapeLinks, shortPath, translate } from './text';

/** What a command acts on. Tree rows are subjects too. */
export interface Subject {
  readonly agent?: string;
  readonly path?: string;
  readonly line?: number;
  readonly link?: string;
  readonly variable?: string;
  /** A kept copy's or a leak's id, or an exception's pattern. */
  readonly key?: string;
  readonly action?: Action;
}

export interface Action {
  readonly title: string;
  readonly command: string;
  readonly subject?: Subject;
  readonly detail?: string;
}

export const protectAction = (): Action => ({ title: vscode.l10n.t('Protect secrets'), command: 'serein.protect' });
export const verifyAction = (): Action => ({ title: vscode.l10n.t('Verify protection'), command: 'serein.verify' });
export const scanAction = (): Action => ({ title: vscode.l10n.t('Scan past conversations'), command: 'serein.scan' });
export const showViewAction = (): Action => ({
  title: vscode.l10n.t('Show details'),
  command: 'serein.overview.focus',
});
const SETTINGS = (): Action => ({ title: vscode.l10n.t('Open settings'), command: 'serein.openSettings' });
export const setSecretAction = (): Action => ({ title: vscode.l10n.t('Set a secret'), command: 'serein.setSecret' });
const MANUAL = (): Action => ({ title: vscode.l10n.t('Open the manual'), command: 'serein.openManual' });

export const open = (path: string, line?: number): Action => ({
  title: vscode.l10n.t('Open {0}', shortPath(path)),
  command: 'serein.open',
  subject: { path, line },
});

export const switchOff = ({ id, name }: Agent): Action => ({
  title: vscode.l10n.t("I don't use {0}", name),
  command: 'serein.switchOff',
  subject: { agent: id },
});

const switchOn = ({ id, name }: Agent): Action => ({
  title: vscode.l10n.t('Switch protection on for {0}', name),
  command: 'serein.switchOn',
  subject: { agent: id },
});

export const switchAllOn = (): Action => ({
  title: vscode.l10n.t('Switch protection on'),
  command: 'serein.switchAllOn',
});

export function switchSafeguardOnAction(safeguard: Safeguard): Action {
  const titles: Record<Safeguard, string> = {
    denyRules: vscode.l10n.t('Switch deny rules on'),
    hook: vscode.l10n.t('Switch the hook on'),
    instructions: vscode.l10n.t('Switch the instruction on'),
    masking: vscode.l10n.t('Switch masking on'),
    homeCredentials: vscode.l10n.t('Mask the credentials in my home folder'),
  };
  const detail = translate(WITHOUT_SAFEGUARD[safeguard]);
  return { title: titles[safeguard], command: 'serein.switchSafeguardOn', subject: { key: safeguard }, detail };
}

export const mend = ({ path, line, message }: SettingsProblem): Action => ({
  ...open(path, line),
  detail: translate(message),
});

export const perform = ({ command, subject }: Action): Thenable<unknown> =>
  vscode.commands.executeCommand(command, subject);

export function actionForFinding({ agent }: AgentHealth, { fix, path, line, message }: Finding): Action {
  const subject = { agent: agent.id, path, line };
  const actions: Record<Finding['fix'], Action> = {
    protect: { title: vscode.l10n.t('Repair {0}', agent.name), command: 'serein.protect', subject },
    edit: path ? open(path, line) : showViewAction(),
    review: { title: vscode.l10n.t('Review the hooks in {0}', agent.name), command: 'serein.review', subject },
    verify: verifyAction(),
    settings: switchSafeguardOnAction('hook'),
  };
  return { ...actions[fix], detail: translate(message) };
}

export function actionForExposure({ path, policy, exposedTo }: FileHealth): Action {
  if (exposedTo.some(({ enabled }) => !enabled)) return switchAllOn();
  if (policy === 'unknown')
    return { title: vscode.l10n.t('Protect {0}', shortPath(path)), command: 'serein.protectFile', subject: { path } };
  if (exposedTo.some(({ installed }) => !installed)) return protectAction();
  const [repair] = exposedTo.flatMap((health) => health.findings.map((finding) => actionForFinding(health, finding)));
  return repair ?? switchSafeguardOnAction('hook');
}

const distinct = (actions: Action[]): Action[] =>
  actions.filter(({ title }, at) => actions.findIndex((other) => other.title === title) === at);

/** What stands between this state and Protected. The most useful comes first. */
export function repairsFor(health: Health): Action[] {
  const enabled = health.agents.filter((agent) => agent.enabled);
  const leftovers = health.agents.flatMap((agent) => agent.leftovers);
  const fixes = enabled.flatMap((agent) => agent.findings.map((finding) => actionForFinding(agent, finding)));
  const isNew = enabled.some(({ installed }) => !installed);
  return distinct([
    ...(health.problem ? [mend(health.problem)] : []),
    ...(health.state === 'off' ? [switchAllOn()] : []),
    // A file that needs mending stands in the way of protecting, and of removing.
    ...fixes.filter(({ command }) => command === 'serein.open'),
    ...leftovers.map((path) => mend({ path, message: leftoverNote(path) })),
    ...(isNew ? [protectAction()] : []),
    ...fixes,
    ...exposedFiles(health).slice(0, 5).map(actionForExposure),
    ...health.files
      .filter(needsMending)
      .flatMap(({ path, problem }) => (problem ? mend({ path, message: problem }) : [])),
    ...safeguardsOff(health).map(switchSafeguardOnAction),
  ]);
}

/** The shield's menu. */
export function nextActions(health: Health): Action[] {
  const enabled = health.agents.filter((agent) => agent.enabled);
  return distinct([
    ...repairsFor(health),
    ...(enabled.some(({ installed }) => installed) ? [verifyAction()] : []),
    showViewAction(),
    setSecretAction(),
    scanAction(),
    ...enabled.filter((agent) => !passes(agent)).map(({ agent }) => switchOff(agent)),
    ...health.agents.filter((agent) => !agent.enabled).map(({ agent }) => switchOn(agent)),
    SETTINGS(),
    MANUAL(),
  ]);
}

export async function offer(
  severity: 'information' | 'warning',
  text: string,
  actions: readonly Action[],
): Promise<void> {
  const show = severity === 'warning' ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
  const chosen = await show(escapeLinks(text), ...actions);
  if (chosen) await perform(chosen);
}

/** A modal question about something that cannot be taken back, or that lets secrets out. */
export async function confirm(question: string, detail: string, button: string): Promise<boolean> {
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, button)) === button;
}
