import { createInterface } from 'node:readline/promises';
import { AGENTS } from '../agents/setups';
import { inEnglish, say, UserError } from '../core/message';
import { carryOut } from '../install/apply';
import { type Change, verbOf } from '../install/change';
import { agentsInUse, inspectSetup } from '../install/inspect';
import { describeKeptCopies, describeProblem, handMadeIn, makePlan, type Plan, type Request } from '../install/plan';
import { realPath } from '../platform/files';
import type { Machine } from '../platform/machine';
import { isAgentOn } from '../policy/policy';
import { readPolicy } from '../policy/policy-file';
import { AGENT_OPTION, namedAgents } from './agent-option';
import { JSON_OPTION, parse, UsageError } from './arguments';
import { print, printJson, table, warn } from './output';

const OPTIONS = {
  ...AGENT_OPTION,
  ...JSON_OPTION,
  yes: { type: 'boolean', short: 'y' },
  'dry-run': { type: 'boolean' },
} as const;

interface Flags {
  readonly yes?: boolean;
  readonly json?: boolean;
  readonly 'dry-run'?: boolean;
}

const HOME_CREDENTIALS =
  'Serein will also read the credentials in your home folder (cloud tools, git, package registries, SSH keys), only ' +
  'in order to mask their values. To stop that, set "homeCredentials" to false in ~/.serein/policy.json.';

const bundle = (): string => realPath(__dirname);

async function confirm(question: string): Promise<boolean> {
  if (!process.stdin.isTTY)
    throw new UsageError('There is no terminal to ask in, so nothing was changed. Pass --yes or --dry-run.');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${question} [y/N] `).finally(() => terminal.close());
  return /^y/i.test(answer.trim());
}

/** Paths only: the files themselves can hold the user's keys. */
function preview(changes: readonly Change[]): string[] {
  const rows = changes.filter(({ internal }) => !internal).map((change) => [inEnglish(verbOf(change)), change.path]);
  return table(
    changes.some(({ internal }) => internal)
      ? [...rows, ['update', "~/.serein (Serein's own files and backups)"]]
      : rows,
  );
}

/** Shows the plan, asks, and writes. */
async function offer(
  machine: Machine,
  request: Request,
  flags: Flags,
  consequences: readonly string[] = [],
): Promise<{ plan: Plan; applied: boolean }> {
  const planned = await makePlan(machine, bundle(), request);
  if (!flags.json)
    print(
      ...(planned.changes.length > 0
        ? ['Changes:', ...preview(planned.changes), ...consequences]
        : ['Nothing to change.']),
    );
  // Before the question, so that nobody agrees to a job that cannot be finished.
  for (const problem of planned.problems) warn(inEnglish(describeProblem(problem)));
  const hasWork = planned.changes.length > 0 || planned.removesState;
  if (flags['dry-run'] || !hasWork) return { plan: planned, applied: false };
  if (planned.changes.length > 0 && !flags.yes && !(await confirm('Go ahead?')))
    throw new UserError(say('Nothing was changed.'));
  const plan = await carryOut(machine, bundle(), request);
  const newProblems = plan.problems.filter(({ path }) => !planned.problems.some((known) => known.path === path));
  for (const problem of newProblems) warn(inEnglish(describeProblem(problem)));
  return { plan, applied: planned.changes.length > 0 };
}

function conclude({ plan, applied }: { plan: Plan; applied: boolean }, flags: Flags, notes: string[]): number {
  const problems = plan.problems.map((problem) => ({
    path: problem.path,
    line: problem.line,
    message: inEnglish(describeProblem(problem)),
  }));
  const changes = plan.changes
    .filter(({ internal }) => !internal)
    .map((change) => ({ path: change.path, action: verbOf(change).text }));
  if (flags.json) printJson({ applied, changes, problems, notes });
  else print(...notes);
  return problems.length > 0 ? 1 : 0;
}

export async function protect(machine: Machine, args: string[]): Promise<number> {
  const { values } = parse(args, { ...OPTIONS, 'replace-hand-made': { type: 'boolean' } });
  const agents =
    namedAgents(values.agent) ?? agentsInUse(machine).filter(({ id }) => isAgentOn(readPolicy(machine), id));
  if (agents.length === 0) throw new UserError(say('No agent was found. Name one with --agent.'));
  const add = agents.map(({ id }) => id);
  const handMade = handMadeIn(machine, add).map(({ path }) => path);
  const asks = handMade.length > 0 && !values.yes && !values['dry-run'];
  const replaceHandMade =
    values['replace-hand-made'] ||
    (asks && (await confirm(`Replace the hand-made protection in ${handMade.join(' and ')}?`)));
  const outcome = await offer(
    machine,
    { add, replaceHandMade },
    values,
    readPolicy(machine).homeCredentials ? [HOME_CREDENTIALS] : [],
  );

  const checked = values['dry-run'] ? [] : (await inspectSetup(machine, [process.cwd()], agents)).agents;
  const stillToDo = checked.flatMap(({ findings }) =>
    findings.filter(({ path }) => !outcome.plan.problems.some((problem) => problem.path === path)),
  );
  return conclude(outcome, values, [
    ...(outcome.applied && outcome.plan.problems.length === 0
      ? ['Written. Restart any agent session that is open, then run "serein verify".']
      : []),
    ...stillToDo.map(({ message }) => `Still to do: ${inEnglish(message)}`),
    ...(handMade.length > 0 && !replaceHandMade
      ? ['A hand-made set-up was found and kept. Pass --replace-hand-made to replace its rules, hook and instruction.']
      : []),
  ]);
}

export async function unprotect(machine: Machine, args: string[]): Promise<number> {
  const { values } = parse(args, OPTIONS);
  const outcome = await offer(machine, { remove: (namedAgents(values.agent) ?? AGENTS).map(({ id }) => id) }, values);
  const { problems, keptCopies } = outcome.plan;
  return conclude(outcome, values, [
    ...(outcome.applied && problems.length === 0 ? ['Removed.'] : []),
    ...(problems.length > 0
      ? ["Serein's entries stay in the file that needs mending. Mend it, then run this again to finish."]
      : []),
    ...(keptCopies > 0 ? [inEnglish(describeKeptCopies(keptCopies))] : []),
  ]);
}
