// "Protect secrets" and "Remove protection": plan, consent, apply.

import vscode = require('vscode');

import type { HandMade } from '../agents/agent';
import { AGENTS } from '../agents/setups';
import { verbOf } from '../install/change';
import { agentsInUse } from '../install/inspect';
import { describeProblem, handMadeIn, makePlan, type Plan } from '../install/plan';
import { isAgentOn } from '../policy/policy';
import { readPolicy } from '../policy/policy-file';
import { type Action, nextActions, offer, SCAN, VERIFY } from './actions';
import type { Editor } from './editor';
import type { Preview } from './preview';
import { listOf, tilde, translate } from './text';

/** True if there was one. The shield keeps telling of them all. */
export function reportProblems({ problems: [problem] }: Plan): boolean {
  if (!problem) return false;
  const open: Action = { title: vscode.l10n.t('Open file'), command: 'serein.open', subject: problem };
  void offer('warning', translate(describeProblem(problem)), [open]);
  return true;
}

async function consent(plan: Plan, preview: Preview, question: string, button: string): Promise<boolean> {
  const edits = plan.changes.filter(({ internal }) => !internal);
  // Serein's own runtime needs no second consent.
  if (edits.length === 0) return true;
  const rows = edits.map((change) => `${tilde(change.path)} (${translate(verbOf(change))})`);
  const note = plan.removesState
    ? vscode.l10n.t('~/.serein goes too.')
    : vscode.l10n.t('Serein keeps its own files and your backups in ~/.serein.');
  const show = vscode.l10n.t('Show changes');
  const answer = await vscode.window.showInformationMessage(
    question,
    { modal: true, detail: [...rows, '', note].join('\n') },
    button,
    show,
  );
  if (answer !== show) return answer === button;
  await preview.show(edits);
  // Not a modal, so that the changes can be read. It hides after a while, so closing them asks again.
  const meanwhile = await Promise.race([
    vscode.window.showInformationMessage(question, button),
    preview.whenClosed().then(() => show),
  ]);
  return meanwhile === show ? consent(plan, preview, question, button) : meanwhile === button;
}

/** Undefined if the user cancels. */
async function replacesHandMade(handMade: readonly HandMade[]): Promise<boolean | undefined> {
  if (handMade.length === 0) return false;
  const [replace, keep] = [vscode.l10n.t('Replace it'), vscode.l10n.t('Keep both')];
  const detail = vscode.l10n.t(
    'Its deny rules, hook and instruction in {0} also refuse ordinary work, such as reading .env.example. Serein does the same job. Its script stays on disk.',
    listOf(handMade.map(({ path }) => tilde(path))),
  );
  const answer = await vscode.window.showInformationMessage(
    vscode.l10n.t('Replace your hand-made protection?'),
    { modal: true, detail },
    replace,
    keep,
  );
  return answer === undefined ? undefined : answer === replace;
}

async function announce(editor: Editor): Promise<void> {
  const { health, context } = editor;
  const finding = health?.agents.flatMap(({ findings }) => findings)[0];
  const scan = context.globalState.get('scanOffered') ? [] : [SCAN()];
  await context.globalState.update('scanOffered', true);
  if (health && finding)
    void offer('information', translate(finding.message), [...nextActions(health).slice(0, 1), ...scan]);
  else
    void offer('information', vscode.l10n.t('Protection is installed. Restart any agent session that is open.'), [
      VERIFY(),
      ...scan,
    ]);
}

export async function protect(editor: Editor, preview: Preview, only?: string): Promise<void> {
  const { machine, bundle } = editor;
  const policy = readPolicy(machine);
  const agents = agentsInUse(machine).filter(({ id }) => (only ? id === only : isAgentOn(policy, id)));
  if (agents.length === 0) {
    void vscode.window.showInformationMessage(
      vscode.l10n.t('No agent to protect was found. Serein works with {0}.', listOf(AGENTS.map(({ name }) => name))),
    );
    return;
  }
  const add = agents.map(({ id }) => id);
  const replaceHandMade = await replacesHandMade(handMadeIn(machine, add));
  if (replaceHandMade === undefined) return;
  const request = { add, replaceHandMade };
  const question = vscode.l10n.t('Protect your secrets from {0}?', listOf(agents.map(({ name }) => name)));
  if (!(await consent(await makePlan(machine, bundle, request), preview, question, vscode.l10n.t('Protect')))) return;
  if (!reportProblems(await editor.apply(request))) await announce(editor);
}

export async function unprotect(editor: Editor, preview: Preview): Promise<void> {
  const request = { remove: AGENTS.map(({ id }) => id) };
  const plan = await makePlan(editor.machine, editor.bundle, request);
  const question = vscode.l10n.t('Remove the protection? Agents will be able to read your secrets again.');
  if (!(await consent(plan, preview, question, vscode.l10n.t('Remove')))) return;
  if (!reportProblems(await editor.apply(request)))
    void vscode.window.showInformationMessage(vscode.l10n.t('Protection is removed.'));
}
