// The rules are synchronous, and git can be slow. So a rule's question to git ends the attempt, git runs while other
// calls are served, and the decision is then made again with the answer at hand.
import { runGit } from '../platform/lookups';
import type { Machine } from '../platform/machine';
import type { World } from '../rules/world';

/** For all the questions of one call: well within the 30 seconds that agents give a hook. */
const GIT_MILLISECONDS = 8000;

class QuestionForGit extends Error {
  constructor(
    readonly folder: string,
    readonly args: readonly string[],
  ) {
    super('Git has yet to be asked.');
  }
}

export async function withGit<T>(machine: Machine, decide: (git: World['git']) => T): Promise<T> {
  const deadline = Date.now() + GIT_MILLISECONDS;
  const answers = new Map<string, string | undefined>();
  const keyOf = (folder: string, args: readonly string[]): string => JSON.stringify([folder, args]);
  const git: World['git'] = (folder, args) => {
    if (!answers.has(keyOf(folder, args)) && Date.now() < deadline) throw new QuestionForGit(folder, args);
    return answers.get(keyOf(folder, args));
  };
  for (;;) {
    try {
      return decide(git);
    } catch (error) {
      if (!(error instanceof QuestionForGit)) throw error;
      const timeout = Math.max(1, deadline - Date.now());
      const { status, stdout } = await runGit(machine, error.folder, error.args, { timeout });
      answers.set(keyOf(error.folder, error.args), status === 0 ? stdout : undefined);
    }
  }
}
