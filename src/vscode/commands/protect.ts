// "Protect secrets": plan, consent, apply.
import vscode = require('vscode');

import type { Agent, HandMade } from '../../agents/agent';
import { AGENTS } from '../../agents/setups';
import { agentsInUse } from '../../install/inspect';
import { handMadeIn, makePlan } from '../../install/plan';
import { purposesOf } from '../../install/purposes';
import { isAgentOn, type Policy } from '../../policy/policy';
import { readPolicy } from '../../policy/policy-file';
import { actions } from '../actions';
import { canOmitAttachments } from '../copilot-attachments';
import { inform, warn, warnOfProblems } from '../dialogs';
import type { Monitor } from '../monitor';
import { allRepairs } from '../repairs';
import { abbreviateHome, listOf } from '../text';
import { askForConsent } from './consent';
import type { Preview } from './preview';

const namesOf = (agents: readonly Agent[]): string => listOf(agents.map(({ name }) => name));

/** Undefined if the user cancels. */
async function askToReplace(handMade: readonly HandMade[]): Promise<boolean | undefined> {
  if (handMade.length === 0) return false;
  const [replace, keep] = [vscode.l10n.t('Replace it'), vscode.l10n.t('Keep both')];
  const question = vscode.l10n.t('Replace your hand-made protection?');
  const detail = vscode.l10n.t(
    'Its deny rules, hook and instruction in {0} also refuse ordinary work, such as reading .env.example. Serein does the same job. Its script stays on disk.',
    listOf(handMade.map(({ path }) => abbreviateHome(path))),
  );
  const answer = await vscode.window.showInformationMessage(question, { modal: true, detail }, replace, keep);
  return answer === undefined ? undefined : answer === replace;
}

/** What protection brings besides the changes to the agents' files. */
function notesOnProtection({ homeCredentials, maskInEditor, layers }: Policy, agents: readonly Agent[]): string[] {
  const guardsAttachments = layers.hook && canOmitAttachments() && agents.some(({ id }) => id === 'copilot');
  const notes = [
    homeCredentials &&
      vscode.l10n.t('The credentials in your home folder, such as ~/.aws, are read on this machine and masked too.'),
    maskInEditor && vscode.l10n.t('Env files will open with their secrets masked, through a setting of the editor.'),
    guardsAttachments &&
      vscode.l10n.t("In Copilot's Agent mode, attached files will go through the hook, by a setting of Copilot's."),
    vscode.l10n.t('Serein keeps its own files and your backups in ~/.serein.'),
  ];
  return notes.filter((note) => note !== false);
}

async function announce({ health, context }: Monitor): Promise<void> {
  const hasFindings = health?.agents.some(({ findings }) => findings.length > 0);
  const stepLeft = health && hasFindings ? allRepairs(health).find(({ detail }) => detail) : undefined;
  if (stepLeft?.detail)
    return inform(vscode.l10n.t('Protection is installed, with a step left. {0}', stepLeft.detail), stepLeft);
  const firstScan = context.globalState.get('scanOffered') ? [] : [actions.scan()];
  await context.globalState.update('scanOffered', true);
  inform(
    vscode.l10n.t('Protection is installed. Restart any agent session that is open.'),
    actions.verify(),
    ...firstScan,
  );
}

export async function protect(monitor: Monitor, preview: Preview, onlyAgent?: string): Promise<void> {
  const { machine, bundle } = monitor;
  const policy = readPolicy(machine);
  const found = agentsInUse(machine);
  if (found.length === 0)
    return inform(vscode.l10n.t('No agent to protect was found. Serein works with {0}.', namesOf(AGENTS)));
  const agents = found.filter(({ id }) => (onlyAgent ? id === onlyAgent : isAgentOn(policy, id)));
  if (agents.length === 0) return warn(vscode.l10n.t('Every agent is switched off in Serein.'), actions.switchAllOn());

  const add = agents.map(({ id }) => id);
  const replaceHandMade = await askToReplace(handMadeIn(machine, add));
  if (replaceHandMade === undefined) return;
  const request = { add, replaceHandMade };
  const plan = await makePlan(machine, bundle, request);
  const isAgreed = await askForConsent(plan, preview, {
    proposal: 'protect',
    text: vscode.l10n.t('Protect your secrets from {0}?', namesOf(agents)),
    button: vscode.l10n.t('Protect'),
    purposes: purposesOf(plan.changes, machine),
    notes: notesOnProtection(policy, agents),
    noteOnBrokenFile: vscode.l10n.t('Serein leaves this file alone. Its agent is not protected until it is mended.'),
  });
  if (!isAgreed) return;
  const applied = await monitor.applyWithProgress(request, vscode.l10n.t('Installing the protection and testing it…'));
  if (applied.problems.length > 0) warnOfProblems(applied);
  else await announce(monitor);
}
