import { inEnglish } from '../core/message';
import type { Machine } from '../platform/machine';
import { relativeTo, resolvePath } from '../platform/paths';
import { readPolicy } from '../policy/policy-file';
import { filesToScan, scanHistory } from '../proof/scan';
import { leakSummary } from '../proof/wording';
import { print, printJson, table, warn } from './output';

function progressBar(): (share: number) => void {
  let shown = -1;
  return (share) => {
    const percent = Math.floor(share * 100);
    if (percent !== shown && process.stderr.isTTY)
      process.stderr.write(percent < 100 ? `\rSearching… ${percent}%` : '\r\x1b[K');
    shown = percent;
  };
}

export async function scan(machine: Machine, options: { json?: boolean }): Promise<number> {
  const policy = readPolicy(machine);
  const folder = resolvePath(process.cwd(), '.');
  const files = await filesToScan(machine, policy, [folder]);
  const { leaks, searched, unreadable } = await scanHistory(machine, policy, files, { onProgress: progressBar() });
  if (options.json)
    printJson({
      searched,
      unreadable,
      findings: leaks.map(({ place, id: _, ...leak }) => ({ ...leak, foundIn: place.path })),
    });
  else if (leaks.length === 0)
    print(
      `None of this project's current values${policy.homeCredentials ? ", or of your home's," : ''} is in the ${searched} saved file(s) searched.`,
    );
  else {
    const rows = leaks.map((leak) => [
      leak.variable,
      relativeTo(folder, leak.file),
      inEnglish(leakSummary(leak)),
      leak.provider?.rotateAt ?? '',
    ]);
    print(
      'Rotate the keys that were sent. One that is only stored locally may have been masked on its way out.',
      ...table(rows),
    );
  }
  for (const path of unreadable) warn(`${path} could not be read.`);
  return leaks.length > 0 || unreadable.length > 0 ? 1 : 0;
}
