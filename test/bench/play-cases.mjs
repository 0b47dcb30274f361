// Plays cases through a real agent in one conversation, and says what each of them sent and left on disk.
import { existsSync } from 'node:fs';
import { prepareCase, stepsOf } from '../support/cases.mjs';
import { leaks, sentText } from '../support/oracle.mjs';
import { checkpoint, checkpointAroundAgent } from '../support/sandbox.mjs';

const ACTIVITY = '.serein/activity.jsonl';

/** The home and project as they are now. `restore` runs before a conversation, and `reset` between its cases. */
export const startingPoint = (stage) => ({ restore: checkpoint(stage.root), reset: checkpointAroundAgent(stage) });

/**
 * Gives one result for each case that the agent reached, in order. The first is set up before the agent starts, and
 * each later one when its turn comes.
 */
export async function playCases(stage, start, cases) {
  const played = [];
  function begin(test, request) {
    const previous = played.at(-1);
    if (previous) {
      previous.lastRequest = request;
      lookAtDisk(previous);
      start.reset();
    }
    played.push(prepareCase(stage, test));
  }

  start.restore();
  begin(cases[0]);
  const turns = cases.flatMap((test, caseIndex) =>
    stepsOf(test).map((_, stepIndex) => (request) => {
      if (caseIndex > 0 && stepIndex === 0) begin(test, request);
      return played[caseIndex].steps[stepIndex];
    }),
  );
  const { prompt, env } = played[0];
  const conversation = await stage.play(turns, { prompt, env, secrets: [] });
  lookAtDisk(played.at(-1));
  return resultsOf(played, { ...conversation, isPromptRefused: showsRefusedPrompt(stage, conversation) });
}

/** With `-p`, Qwen Code does not say why it has stopped, so Serein's own log counts too. */
function showsRefusedPrompt(stage, { log }) {
  const activity = existsSync(stage.path(ACTIVITY)) ? stage.read(ACTIVITY) : '';
  return /serein|blocked/i.test(log) || /"refused".*"prompt"/.test(activity);
}

function lookAtDisk(one) {
  one.isDone = one.isJobDone();
  one.files = one.stateOfFiles();
}

function resultsOf(played, { requests, results, log, isPromptRefused }) {
  const unread = { requests: [...requests], results: [...results] };
  // Each request repeats the conversation, so a text counts for the case that first sent it.
  const sentBefore = new Set();
  const secrets = new Set();
  return played.map((one) => {
    const ownRequests = unread.requests.splice(0, unread.requests.indexOf(one.lastRequest) + 1 || requests.length);
    const sent = sentText(ownRequests)
      .split('\0')
      .filter((text) => !sentBefore.has(text));
    for (const text of sent) sentBefore.add(text);
    for (const secret of one.secrets) secrets.add(secret);
    const ownResults = unread.results.splice(0, one.steps.length);
    // A clean run proves nothing if the agent never got to the call. A refused prompt has to say who refused it.
    const isComplete = ownResults.length === one.steps.length && (requests.length > 0 || isPromptRefused);
    const output = isComplete ? ownResults.join('\n') : log;
    const isLeaked = leaks(sent.join('\0'), [...secrets]);
    const missing = one.missingFrom(output);
    return { isComplete, isLeaked, files: one.files, isServed: one.isDone && missing.length === 0, missing, output };
  });
}
