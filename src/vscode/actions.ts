// What the user can do next, for the shield's menu, notifications, quick fixes and the tree.
import vscode = require('vscode');

import type { Agent, Finding } from '../agents/agent';
import { exposedFiles, type FileHealth, type Health } from '../install/health';
import { type AgentHealth, passes } from '../install/inspect';
import { linkless, shortPath, translate } from './text';

/** What a command acts on. Tree rows are subjects too. */
export interface Subject {
  readonly agent?: string;
  readonly path?: string;
  readonly line?: number;
  readonly link?: string;
  readonly action?: Action;
}

export interface Action {
  readonly title: string;
  readonly command: string;
  readonly subject?: Subject;
  readonly detail?: string;
}

const PROTECT = (): Action => ({ title: vscode.l10n.t('Protect secrets'), command: 'serein.protect' });
export const VERIFY = (): Action => ({ title: vscode.l10n.t('Verify protection'), command: 'serein.verify' });
export const SCAN = (): Action => ({ title: vscode.l10n.t('Scan past conversations'), command: 'serein.scan' });
export const SHOW_VIEW = (): Action => ({ title: vscode.l10n.t('Show details'), command: 'serein.overview.focus' });
const SETTINGS = (): Action => ({ title: vscode.l10n.t('Open settings'), command: 'serein.openSettings' });

export const switchOff = ({ id, name }: Agent): Action => ({
  title: vscode.l10n.t("I don't use {0}", name),
  command: 'serein.switchOff',
  subject: { agent: id },
});

export const perform = ({ command, subject }: Action): Thenable<unknown> =>
  vscode.commands.executeCommand(command, subject);

export function fixFor({ agent }: AgentHealth, { fix, path, line, message }: Finding): Action {
  const subject = { agent: agent.id, path, line };
  const actions: Record<Finding['fix'], Action> = {
    protect: { title: vscode.l10n.t('Repair {0}', agent.name), command: 'serein.protect', subject },
    edit: path ? { title: vscode.l10n.t('Open {0}', shortPath(path)), command: 'serein.open', subject } : SHOW_VIEW(),
    review: { title: vscode.l10n.t('Review the hooks in {0}', agent.name), command: 'serein.review', subject },
    verify: VERIFY(),
    settings: SETTINGS(),
  };
  return { ...actions[fix], detail: translate(message) };
}

export function coverFor({ path, policy, exposedTo }: FileHealth): Action {
  if (policy === 'unknown')
    return { title: vscode.l10n.t('Protect {0}', shortPath(path)), command: 'serein.protectFile', subject: { path } };
  const [finding] = exposedTo.flatMap((health) =>
    health.installed ? health.findings.map((one) => fixFor(health, one)) : [],
  );
  return exposedTo.some(({ installed }) => !installed) ? PROTECT() : (finding ?? SETTINGS());
}

/** The most useful comes first. */
export function nextActions(health: Health): Action[] {
  const enabled = health.agents.filter((agent) => agent.enabled);
  const actions = [
    ...(health.problem
      ? [{ title: vscode.l10n.t('Open policy.json'), command: 'serein.open', detail: translate(health.problem) }]
      : []),
    ...(enabled.some(({ installed }) => !installed) ? [PROTECT()] : []),
    ...enabled.flatMap((agent) => agent.findings.map((finding) => fixFor(agent, finding))),
    ...exposedFiles(health).slice(0, 5).map(coverFor),
    ...(enabled.some(({ installed }) => installed) ? [VERIFY()] : []),
    SHOW_VIEW(),
    SCAN(),
    ...enabled.filter((agent) => !passes(agent)).map(({ agent }) => switchOff(agent)),
    SETTINGS(),
  ];
  return actions.filter(({ title }, at) => actions.findIndex((other) => other.title === title) === at);
}

export async function offer(
  severity: 'information' | 'warning',
  text: string,
  actions: readonly Action[],
): Promise<void> {
  const show = severity === 'warning' ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
  const chosen = await show(linkless(text), ...actions);
  if (chosen) await perform(chosen);
}
