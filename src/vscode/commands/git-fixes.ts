// Keeps a secret file out of commits.
import vscode = require('vscode');

import { say, UserError } from '../../core/message';
import { keepOutOfGit } from '../../env-files/git-ignore';
import { runGit } from '../../platform/lookups';
import { baseName, parentOf } from '../../platform/paths';
import { actions } from '../actions';
import { confirm, warn } from '../dialogs';
import type { Monitor } from '../monitor';
import { shortPath } from '../text';

/** Unlike `git rm`, this reads no file, so it runs no filter of the repository's. Its hooks stay off too. */
const DROP_FROM_INDEX = ['-c', 'core.hooksPath=/dev/null', 'update-index', '--force-remove', '--'];

export async function ignoreInGit(monitor: Monitor, path: string): Promise<void> {
  await keepOutOfGit(monitor.machine, path);
  await monitor.refresh('files');
}

export async function stopTracking(monitor: Monitor, path: string): Promise<void> {
  const file = shortPath(path);
  const detail = vscode.l10n.t(
    'The file stays on your disk, and is added to .gitignore. Your next commit deletes it from the repository, and so from the folders of those who pull it.',
  );
  const question = vscode.l10n.t('Stop tracking {0} in git?', file);
  if (!(await confirm(question, detail, vscode.l10n.t('Stop tracking')))) return;
  const { status } = await runGit(monitor.machine, parentOf(path), [...DROP_FROM_INDEX, baseName(path)]);
  if (status !== 0)
    throw new UserError(say('Git could not stop tracking {0}. Run "git rm --cached" on it to see why.', path));
  await ignoreInGit(monitor, path);
  const advice = vscode.l10n.t(
    'Git no longer tracks {0}. Earlier commits still hold its secrets, so rotate them: get new ones from their providers, and revoke the old.',
    file,
  );
  warn(advice, actions.setSecret());
}
