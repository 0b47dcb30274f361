// "Protect secrets" and "Remove protection": plan, consent, apply.
import vscode = require('vscode');

import type { HandMade } from '../../agents/agent';
import { AGENTS } from '../../agents/setups';
import { agentsInUse } from '../../install/inspect';
import { describeKeptCopies, describeProblem, handMadeIn, makePlan, type Plan, type Request } from '../../install/plan';
import { type Purpose, purposesOf, purposesOfRemoval } from '../../install/purposes';
import { isAgentOn, type Policy } from '../../policy/policy';
import { readPolicy } from '../../policy/policy-file';
import { offer, open, perform, repairsFor, scanAction, showViewAction, switchAllOn, verifyAction } from '../actions';
import type { Monitor } from '../monitor';
import { abbreviateHome, listOf, showError, translate } from '../text';
import type { Preview, Proposal } from './preview';

interface Question {
  readonly proposal: Proposal;
  readonly text: string;
  readonly button: string;
  readonly purposes: readonly Purpose[];
  readonly notes: readonly string[];
}

/** True if there was one. The shield keeps telling of them all. */
export function reportProblems({ problems: [problem] }: Plan): boolean {
  if (problem) void offer('warning', translate(describeProblem(problem)), [open(problem.path, problem.line)]);
  return Boolean(problem);
}

/** Tells of the files that the plan has to leave alone, before anything is agreed to. False if the user stops there. */
async function goesOnDespiteProblems({ problems }: Plan, afterMending: string): Promise<boolean> {
  const [first, ...others] = problems;
  if (!first) return true;
  const [mend, goOn] = [vscode.l10n.t('Open file'), vscode.l10n.t('Go on without it')];
  const detail = [...others.map((problem) => translate(describeProblem(problem))), afterMending].join('\n\n');
  const message = translate(describeProblem(first));
  const answer = await vscode.window.showWarningMessage(message, { modal: true, detail }, mend, goOn);
  if (answer === mend) await perform(open(first.path, first.line));
  return answer === goOn;
}

async function consents(plan: Plan, preview: Preview, question: Question): Promise<boolean> {
  const edits = plan.changes.filter(({ internal }) => !internal);
  // Serein's own runtime needs no second consent.
  if (edits.length === 0) return true;
  const paragraphs = [
    ...question.purposes.map(
      ({ sentence, paths }) => `${translate(sentence)}\n→ ${paths.map(abbreviateHome).join(', ')}`,
    ),
    ...question.notes,
  ];
  const show = vscode.l10n.t('Show changes');
  const options = { modal: true, detail: paragraphs.join('\n\n') };
  const answer = await vscode.window.showInformationMessage(question.text, options, question.button, show);
  if (answer !== show) return answer === question.button;
  const afterReading = await preview.propose(edits, question.proposal);
  return afterReading === 'closed' ? consents(plan, preview, question) : afterReading === 'accepted';
}

/** Undefined if the user cancels. */
async function replacesHandMade(handMade: readonly HandMade[]): Promise<boolean | undefined> {
  if (handMade.length === 0) return false;
  const [replace, keep] = [vscode.l10n.t('Replace it'), vscode.l10n.t('Keep both')];
  const detail = vscode.l10n.t(
    'Its deny rules, hook and instruction in {0} also refuse ordinary work, such as reading .env.example. Serein does the same job. Its script stays on disk.',
    listOf(handMade.map(({ path }) => abbreviateHome(path))),
  );
  const answer = await vscode.window.showInformationMessage(
    vscode.l10n.t('Replace your hand-made protection?'),
    { modal: true, detail },
    replace,
    keep,
  );
  return answer === undefined ? undefined : answer === replace;
}

/** The caller tells the result, so the notices keep quiet about what the check then finds. */
const applyWithProgress = (monitor: Monitor, request: Request, title: string): Thenable<Plan> =>
  vscode.window.withProgress({ title, location: vscode.ProgressLocation.Notification }, () =>
    monitor.withoutNotices(() => monitor.apply(request)),
  );

async function announce({ health, context }: Monitor): Promise<void> {
  const scan = context.globalState.get('scanOffered') ? [] : [scanAction()];
  await context.globalState.update('scanOffered', true);
  const hasFindings = health?.agents.some(({ findings }) => findings.length > 0);
  const [repair] = health && hasFindings ? repairsFor(health).filter(({ detail }) => detail) : [];
  if (repair) {
    const text = vscode.l10n.t('Protection is installed, with a step left. {0}', repair.detail ?? '');
    void offer('information', text, [repair, ...scan]);
  } else {
    const text = vscode.l10n.t('Protection is installed. Restart any agent session that is open.');
    void offer('information', text, [verifyAction(), ...scan]);
  }
}

const notesOnProtection = ({ homeCredentials, maskInEditor }: Policy): string[] => [
  ...(homeCredentials
    ? [
        vscode.l10n.t(
          'The credentials in your home folder, such as ~/.aws, are read on this machine and masked too. The setting serein.homeCredentials switches that off.',
        ),
      ]
    : []),
  ...(maskInEditor
    ? [
        vscode.l10n.t(
          'Env files will open with their secrets masked, through two entries in the setting workbench.editorAssociations.',
        ),
      ]
    : []),
  vscode.l10n.t('Serein keeps its own files and your backups in ~/.serein.'),
];

export async function protect(monitor: Monitor, preview: Preview, only?: string): Promise<void> {
  const { machine, bundle } = monitor;
  const policy = readPolicy(machine);
  const found = agentsInUse(machine);
  const agents = found.filter(({ id }) => (only ? id === only : isAgentOn(policy, id)));
  if (agents.length === 0) {
    const supported = listOf(AGENTS.map(({ name }) => name));
    if (found.length > 0)
      void offer('warning', vscode.l10n.t('Every agent is switched off in Serein.'), [switchAllOn()]);
    else
      void offer('information', vscode.l10n.t('No agent to protect was found. Serein works with {0}.', supported), []);
    return;
  }
  const add = agents.map(({ id }) => id);
  const replaceHandMade = await replacesHandMade(handMadeIn(machine, add));
  if (replaceHandMade === undefined) return;
  const request = { add, replaceHandMade };
  const plan = await makePlan(machine, bundle, request);
  const afterMending = vscode.l10n.t('Serein leaves this file alone. Its agent is not protected until it is mended.');
  const question: Question = {
    proposal: 'protect',
    text: vscode.l10n.t('Protect your secrets from {0}?', listOf(agents.map(({ name }) => name))),
    button: vscode.l10n.t('Protect'),
    purposes: purposesOf(plan.changes, machine),
    notes: notesOnProtection(policy),
  };
  if (!(await goesOnDespiteProblems(plan, afterMending)) || !(await consents(plan, preview, question))) return;
  const applied = await applyWithProgress(monitor, request, vscode.l10n.t('Installing the protection and testing it…'));
  if (!reportProblems(applied)) await announce(monitor);
}

const notesOnCopies = ({ keptCopies }: Plan): string[] =>
  keptCopies > 0 ? [translate(describeKeptCopies(keptCopies))] : [];

const announceRemoval = (plan: Plan): Promise<void> =>
  offer(
    'information',
    [vscode.l10n.t('Protection is removed.'), ...notesOnCopies(plan)].join(' '),
    plan.keptCopies > 0 ? [showViewAction()] : [],
  );

export async function unprotect(monitor: Monitor, preview: Preview): Promise<void> {
  const request = { remove: AGENTS.map(({ id }) => id) };
  const plan = await makePlan(monitor.machine, monitor.bundle, request);
  const afterMending = vscode.l10n.t('Serein takes its entries out of this file as soon as it is mended.');
  const question: Question = {
    proposal: 'remove',
    text: vscode.l10n.t('Remove the protection? Agents will be able to read your secrets again.'),
    button: vscode.l10n.t('Remove'),
    purposes: purposesOfRemoval(plan.changes),
    notes: [
      ...(plan.removesState ? [vscode.l10n.t("Serein's own files in ~/.serein go too.")] : []),
      ...notesOnCopies(plan),
    ],
  };
  if (!(await goesOnDespiteProblems(plan, afterMending)) || !(await consents(plan, preview, question))) return;
  const applied = await applyWithProgress(monitor, request, vscode.l10n.t('Removing the protection…'));
  if (!reportProblems(applied)) void announceRemoval(applied);
}

/** The user has agreed to the removal already, so it goes on by itself once the file in its way is mended. */
export function finishRemovals(monitor: Monitor): vscode.Disposable {
  let tried: unknown;
  async function finish(): Promise<void> {
    const agents = monitor.health?.agents ?? [];
    const remove = agents.flatMap(({ agent, leftovers }) => (leftovers.length > 0 ? agent.id : []));
    if (remove.length === 0 || tried === agents) return;
    tried = agents;
    if ((await makePlan(monitor.machine, monitor.bundle, { remove })).problems.length > 0) return;
    try {
      void announceRemoval(await monitor.withoutNotices(() => monitor.apply({ remove })));
    } catch (error) {
      // A failed write would fail again, and each attempt brings a new check.
      listener.dispose();
      throw error;
    }
  }
  const listener = monitor.onDidChange(() => finish().catch(showError));
  return listener;
}
