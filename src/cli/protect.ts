// `serein protect` and `serein unprotect`: show the plan, ask, and write.

import { AGENTS } from '../agents/setups';
import { inEnglish, say, UserError } from '../core/message';
import { carryOut } from '../install/apply';
import { type Change, verbOf } from '../install/change';
import { agentsInUse, inspectSetup } from '../install/inspect';
import {
  describeKeptCopies,
  describeProblem,
  handMadeIn,
  makePlan,
  type Plan,
  type Problem,
  type Request,
} from '../install/plan';
import { purposesOf } from '../install/purposes';
import { realPath } from '../platform/files';
import type { Machine } from '../platform/machine';
import { isAgentOn } from '../policy/policy';
import { readPolicy } from '../policy/policy-file';
import { namedAgents } from './agent-option';
import { confirm } from './asking';
import { print, printJson, table, warn } from './output';
import { sereinCommand } from './own-name';
import { workingFolder } from './working-folder';

interface Options {
  readonly agent?: string[];
  readonly yes?: boolean;
  readonly json?: boolean;
  readonly dryRun?: boolean;
  readonly replaceHandMade?: boolean;
}

interface Outcome {
  readonly plan: Plan;
  readonly applied: boolean;
}

const WITHOUT_TERMINAL = 'Pass --yes or --dry-run.';
const HOME_CREDENTIALS =
  'Serein will also read the credentials in your home folder (cloud tools, git, package registries, SSH keys), only ' +
  'in order to mask their values. To stop that, set "homeCredentials" to false in ~/.serein/policy.json.';

/** Where this build's files are, which become the runtime. */
const buildFolder = (): string => realPath(__dirname);

/** Paths only: the files themselves can hold the user's keys. */
function previewLines(changes: readonly Change[]): string[] {
  const rows = changes.filter(({ internal }) => !internal).map((change) => [inEnglish(verbOf(change)), change.path]);
  if (changes.some(({ internal }) => internal)) rows.push(['update', "~/.serein (Serein's own files and backups)"]);
  return table(rows);
}

/** What the user agrees to, beyond the list of files. */
function consequencesOf(machine: Machine, { changes }: Plan): string[] {
  const sentences = purposesOf(changes, machine).map(({ sentence }) => inEnglish(sentence));
  if (sentences.length > 0 && readPolicy(machine).homeCredentials) sentences.push(HOME_CREDENTIALS);
  return sentences;
}

function warnOf(problems: readonly Problem[]): void {
  for (const problem of problems) warn(inEnglish(describeProblem(problem)));
}

async function planAskAndWrite(machine: Machine, request: Request, options: Options): Promise<Outcome> {
  const planned = await makePlan(machine, buildFolder(), request);
  const hasChanges = planned.changes.length > 0;
  if (!options.json) {
    const consequences = request.add ? consequencesOf(machine, planned) : [];
    print(...(hasChanges ? ['Changes:', ...previewLines(planned.changes), ...consequences] : ['Nothing to change.']));
  }
  // Before the question, so that nobody agrees to a job that cannot be finished.
  warnOf(planned.problems);
  if (options.dryRun || !(hasChanges || planned.removesState)) return { plan: planned, applied: false };
  if (hasChanges && !options.yes && !(await confirm('Go ahead?', WITHOUT_TERMINAL)))
    throw new UserError(say('Nothing was changed.'));
  const plan = await carryOut(machine, buildFolder(), request);
  warnOf(plan.problems.filter(({ path }) => !planned.problems.some((known) => known.path === path)));
  return { plan, applied: hasChanges };
}

const isDone = ({ applied, plan }: Outcome): boolean => applied && plan.problems.length === 0;

/** Prints the notes or the JSON, and gives the exit status. */
function conclude({ plan, applied }: Outcome, options: Options, notes: string[]): number {
  const problems = plan.problems.map((problem) => ({
    path: problem.path,
    line: problem.line,
    message: inEnglish(describeProblem(problem)),
  }));
  const changes = plan.changes
    .filter(({ internal }) => !internal)
    .map((change) => ({ path: change.path, action: verbOf(change).text }));
  if (options.json) printJson({ applied, changes, problems, notes });
  else print(...notes);
  return problems.length > 0 ? 1 : 0;
}

export async function protect(machine: Machine, options: Options): Promise<number> {
  const agents =
    namedAgents(options.agent) ?? agentsInUse(machine).filter(({ id }) => isAgentOn(readPolicy(machine), id));
  if (agents.length === 0) throw new UserError(say('No agent was found. Name one with --agent.'));
  const add = agents.map(({ id }) => id);
  const handMade = handMadeIn(machine, add).map(({ path }) => path);
  const mustAsk = handMade.length > 0 && !options.yes && !options.dryRun;
  const question = `Replace the hand-made protection in ${handMade.join(' and ')}? Removing Serein gives it back.`;
  const replaceHandMade = options.replaceHandMade || (mustAsk && (await confirm(question, WITHOUT_TERMINAL)));
  const outcome = await planAskAndWrite(machine, { add, replaceHandMade }, options);

  const checked = options.dryRun ? [] : (await inspectSetup(machine, [workingFolder()], agents)).agents;
  const stillToDo = checked.flatMap(({ findings }) =>
    findings.filter(({ path }) => !outcome.plan.problems.some((problem) => problem.path === path)),
  );
  const notes = stillToDo.map(({ message }) => `Still to do: ${inEnglish(message)}`);
  if (isDone(outcome))
    notes.unshift(`Written. Restart any agent session that is open, then run \`${sereinCommand(machine)} verify\`.`);
  if (handMade.length > 0 && !replaceHandMade)
    notes.push(
      'A hand-made set-up was found and kept. Pass --replace-hand-made to replace its rules, hook and instruction.',
    );
  return conclude(outcome, options, notes);
}

export async function unprotect(machine: Machine, options: Options): Promise<number> {
  const remove = (namedAgents(options.agent) ?? AGENTS).map(({ id }) => id);
  const outcome = await planAskAndWrite(machine, { remove }, options);
  const { problems, keptCopies } = outcome.plan;
  const notes = isDone(outcome) ? ['Removed.'] : [];
  if (problems.length > 0)
    notes.push("Serein's entries stay in the file that needs mending. Mend it, then run this again to finish.");
  if (keptCopies > 0) notes.push(inEnglish(describeKeptCopies(keptCopies)));
  return conclude(outcome, options, notes);
}
