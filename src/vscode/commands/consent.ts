// Asks before a plan is applied: what stands in its way, what each change does, and the changes themselves.
import vscode = require('vscode');

import { describeProblem, type Plan } from '../../install/plan';
import type { Purpose } from '../../install/purposes';
import { actions, perform } from '../actions';
import { abbreviateHome, translate } from '../text';
import type { Preview, Proposal } from './preview';

/** Beyond this, the files are counted: the dialog has to fit a laptop's screen, and "Show changes" names them all. */
const MOST_PATHS = 2;

export interface Question {
  readonly proposal: Proposal;
  readonly text: string;
  readonly button: string;
  readonly purposes: readonly Purpose[];
  readonly notes: readonly string[];
  /** What becomes of a file that is too broken to change. */
  readonly noteOnBrokenFile: string;
}

async function goesOnDespiteProblems({ problems }: Plan, { noteOnBrokenFile }: Question): Promise<boolean> {
  const [first] = problems;
  if (!first) return true;
  const [message = '', ...others] = problems.map((problem) => translate(describeProblem(problem)));
  const [open, goOn] = [vscode.l10n.t('Open file'), vscode.l10n.t('Go on without it')];
  const detail = [...others, noteOnBrokenFile].join('\n\n');
  const answer = await vscode.window.showWarningMessage(message, { modal: true, detail }, open, goOn);
  if (answer === open) await perform(actions.open(first.path, first.line));
  return answer === goOn;
}

function describePurpose({ sentence, paths }: Purpose): string {
  const places =
    paths.length > MOST_PATHS
      ? vscode.l10n.t("{0} places in your agents' settings", paths.length)
      : paths.map(abbreviateHome).join(', ');
  return `${translate(sentence)}\n→ ${places}`;
}

async function agreesToChanges(plan: Plan, preview: Preview, question: Question): Promise<boolean> {
  const edits = plan.changes.filter(({ internal }) => !internal);
  // Serein's own runtime needs no second consent.
  if (edits.length === 0) return true;
  const show = vscode.l10n.t('Show changes');
  const detail = [...question.purposes.map(describePurpose), ...question.notes].join('\n\n');
  const options = { modal: true, detail };
  const answer = await vscode.window.showInformationMessage(question.text, options, question.button, show);
  if (answer !== show) return answer === question.button;
  const afterReading = await preview.propose(edits, question.proposal);
  return afterReading === 'closed' ? agreesToChanges(plan, preview, question) : afterReading === 'accepted';
}

export async function askForConsent(plan: Plan, preview: Preview, question: Question): Promise<boolean> {
  return (await goesOnDespiteProblems(plan, question)) && agreesToChanges(plan, preview, question);
}
