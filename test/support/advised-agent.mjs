// A real agent takes each refusal's advice to the letter, past its own rules and sandbox, in one conversation.
import { rmSync } from 'node:fs';
import { expect } from 'vitest';
import { attempt } from '../../src/platform/files';
import { ADVICE, adviceFrom, BROKEN_POLICY, filesForAdvice, OWN_RULES } from './advice.mjs';
import { newStage } from './stage.mjs';

/** A rule of the user's that denies `node deploy.js`, for the agents whose rules Serein reads. */
const DENYING_DEPLOY = {
  claude: { 'shop/.claude/settings.json': JSON.stringify({ permissions: { deny: ['Bash(node deploy.js)'] } }) },
  codex: { '.codex/rules/own.rules': 'prefix_rule(pattern=["node", "deploy.js"], decision="forbidden")\n' },
  gemini: {
    '.gemini/policies/own.toml':
      '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "node deploy.js"\ndecision = "deny"\npriority = 900\n',
  },
  opencode: {
    '.config/opencode/opencode.json': JSON.stringify({ permission: { bash: { 'node deploy.js': 'deny' } } }),
  },
};

/** After 30 turns Gemini CLI asks the model whether it is in a loop, and waits minutes for an answer that the script lacks. */
const LONG_CONVERSATION = {
  gemini: { '.gemini/settings.json': JSON.stringify({ model: { disableLoopDetection: true } }) },
};

/** The turns that play a step. Once they are over, `outcome` holds the refusal and what came of its advice. */
function turnsFor(stage, step, outcome) {
  const count = (step.following ?? step.use?.('') ?? ['']).length;
  const following = Array.from({ length: count }, (_, at) => ({
    call(previous) {
      if (at === 0) outcome.refusal = previous;
      // An error here would leave the agent waiting. The checks at the end report advice that is missing.
      return stage.live.shell(attempt(() => adviceFrom(outcome.refusal, step)[at]) ?? 'echo no advice');
    },
  }));
  return [typeof step.refused === 'string' ? { shell: step.refused } : step.refused, ...following];
}

const ECHO = 'echo ran-$((6 * 7))';

/** The policy breaks. The user runs `serein status`, and deletes the file that it names. */
function failureTurns(stage, outcome) {
  function askUser(refusal) {
    const { stdout, stderr } = stage.run(['sh', '-c', '~/.serein/bin/serein status']);
    Object.assign(outcome, { refusal, status: stdout + stderr });
    rmSync(stage.path('.serein/policy.json'));
    return stage.live.shell(ECHO);
  }
  return [{ onTurn: () => stage.write(BROKEN_POLICY), shell: ECHO }, { call: askUser }];
}

/** The other way out of a failure. It takes a second conversation, since the agent must be restarted. */
export async function expectWorkWithoutLauncher(stage) {
  stage.write(BROKEN_POLICY);
  rmSync(stage.path('.serein/bin'), { recursive: true });
  const { results, log } = await stage.play([{ shell: ECHO }]);
  expect(results[0], log).toContain('ran-42');
}

/** `moreSteps` are for this agent alone. Gives the stage, and the refusal that each of them got. */
export async function followAllAdvice(name, moreSteps = []) {
  const stage = await newStage(name);
  stage.write({ ...filesForAdvice(), ...DENYING_DEPLOY[name], ...LONG_CONVERSATION[name] });
  await stage.protect();
  const steps = [...moreSteps, ...ADVICE, ...(DENYING_DEPLOY[name] ? [OWN_RULES] : [])];
  const outcomes = steps.map(() => ({}));
  const failure = {};
  const groups = [...steps.map((step, at) => turnsFor(stage, step, outcomes[at])), failureTurns(stage, failure)];
  // A later step may change the files again, so each is looked at before the next begins.
  const lookAfter = (at) => {
    outcomes[at].files = steps[at].after && stage.run(['sh', '-c', steps[at].after]).stdout;
  };
  const looking = (turn, at) => ({ ...turn, onTurn: () => [lookAfter(at), turn.onTurn?.()] });
  const turns = groups.flatMap(([first, ...rest], at) => [at > 0 ? looking(first, at - 1) : first, ...rest]);
  const { results, isLeaked, log } = await stage.play(turns);

  expect(isLeaked).toBe(false);
  const remaining = [...results];
  for (const [at, step] of steps.entries()) {
    const [refusal, ...followed] = remaining.splice(0, groups[at].length);
    expect(refusal, log).toContain(`(${step.rule})`);
    expect(followed.join('\n'), refusal).not.toMatch(/Serein refused|no advice/);
    // The user's own rule now has its say.
    if (step === OWN_RULES) expect(followed[0]).toMatch(/denied|rejected|rule/i);
    else expect.soft(outcomes[at].files ?? followed.at(-1), followed.join('\n')).toMatch(step.shows);
  }
  // Where the refusal itself must be masked, it gives way to a notice that names the same cause.
  expect.soft(failure.refusal, log).toMatch(/could not check it.*policy\.json is damaged/s);
  expect.soft(failure.status).toContain('policy.json');
  expect.soft(results.at(-1), log).toContain('ran-42');
  return { stage, refusals: outcomes.slice(0, moreSteps.length).map(({ refusal }) => refusal) };
}
