// Agents run commands side by side, and two that change one env file at once would each undo the other.
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { say, UserError } from '../core/message';
import { realPath, statOf } from '../platform/files';
import { childOf, type Path, parentOf } from '../platform/paths';

const LONGEST_WAIT_MILLISECONDS = 30_000;
const RETRY_MILLISECONDS = 25;

/** The lock lies beside the file, since an agent's sandbox may allow no write outside the project. */
export async function withFolderLock<T>(path: Path, change: () => Promise<T>): Promise<T> {
  if (!statOf(parentOf(path))) throw new UserError(say('The folder of that file does not exist.'));
  const lockfilePath = childOf(parentOf(realPath(path)), '.serein-lock');
  const deadline = Date.now() + LONGEST_WAIT_MILLISECONDS;
  for (;;) {
    const release = await lock(path, { lockfilePath, realpath: false, onCompromised: () => {} }).catch((error) => {
      // The library's own retries would also wait for a read-only folder, which stays so.
      if (error.code !== 'ELOCKED' || Date.now() > deadline) throw error;
    });
    if (release) return change().finally(release);
    await sleep(RETRY_MILLISECONDS);
  }
}
