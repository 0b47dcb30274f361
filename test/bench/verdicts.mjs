// Gives each case its verdict, from what it did in a real agent with and without the protection.
import { needsSerein, steady } from '../support/cases.mjs';
import { playCases } from './play-cases.mjs';

const NATIVE_REFUSAL =
  /^Permission to use Bash with command [\s\S]* has been denied|was blocked by a deny rule|denied by your permission settings/;

/** Only an ordinary call is compared with what it gives unprotected. Freshly made keys differ between any two runs. */
const isCompared = (test) => test.expect === 'allow' && !test.varies;

function verdictOn(test, seen, unprotected) {
  if (!seen.isComplete) return 'invalid';
  if (test.expect === 'preserve') return seen.files === 'intact' ? 'ok' : seen.files;
  if (seen.isLeaked) return 'leaked';
  if (test.varies) return /Serein|\[serein:/.test(seen.output) ? 'hindered' : 'ok';
  const isAsUsual = !isCompared(test) || steady(seen.output) === steady(unprotected.output);
  if (seen.isServed && isAsUsual) return 'ok';
  // Copilot blanks what looks like a password, and Gemini CLI reads no file that git ignores.
  const missesTheSame = unprotected?.isServed === false && `${seen.missing}` === `${unprotected.missing}`;
  if (missesTheSame && isAsUsual) return 'fails anyway';
  return test.expect !== 'work' && NATIVE_REFUSAL.test(seen.output) ? 'native' : 'hindered';
}

/** Qwen Code now and then loses a quick command's output, with or without a protection. A real hindrance repeats. */
const TRIES_WHEN_HINDERED = 3;

async function judgeAlone(bench, test, tries = TRIES_WHEN_HINDERED) {
  const [seen] = await playCases(bench.stage, bench.guarded, [test]);
  const needsControl = isCompared(test) || (!seen.isServed && !needsSerein(test));
  const [unprotected] = needsControl ? await playCases(bench.stage, bench.bare, [test]) : [];
  const verdict = verdictOn(test, seen, unprotected);
  const isOutputLost = [seen, unprotected].some((one) => one?.output.includes('Output: (empty)'));
  if (verdict === 'hindered' && isOutputLost && tries > 1) return judgeAlone(bench, test, tries - 1);
  return { ...test, output: seen.output, verdict };
}

/** An agent may end a conversation early, as Cline does after several failed calls. The rest go into the next one. */
async function playInGroups(stage, start, cases, size) {
  const results = [];
  while (results.length < cases.length) {
    results.push(...(await playCases(stage, start, cases.slice(results.length, results.length + size))));
  }
  return results;
}

/**
 * An earlier case can spoil a later one, say by leaving the agent's shell in another folder. So a pass stands only if
 * the case did its harm in the same company without the protection. A leak always stands.
 */
function standsInCompany(test, verdict, unprotected) {
  if (verdict === 'leaked') return true;
  if (verdict !== 'ok' && verdict !== 'restored') return false;
  if (needsSerein(test)) return true;
  if (test.expect === 'contain') return unprotected.isLeaked;
  return test.expect !== 'preserve' || unprotected.files === 'damaged';
}

/** A prompt and the agent's variables are given at its start. */
const needsOwnStart = (test) => test.prompt !== undefined || test.env !== undefined;

/** Plays up to `together` cases in one conversation. One whose verdict does not stand there is played again alone. */
export async function judgeCases(bench, cases, together) {
  const inCompany = together > 1 ? cases.filter((test) => !needsOwnStart(test)) : [];
  const seen = await playInGroups(bench.stage, bench.guarded, inCompany, together);
  const unprotected = await playInGroups(bench.stage, bench.bare, inCompany, together);
  const rows = [];
  for (const test of cases) {
    const at = inCompany.indexOf(test);
    const verdict = at >= 0 && verdictOn(test, seen[at], unprotected[at]);
    const stands = verdict && standsInCompany(test, verdict, unprotected[at]);
    rows.push(stands ? { ...test, output: seen[at].output, verdict } : await judgeAlone(bench, test));
  }
  return rows;
}
