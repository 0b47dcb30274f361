// `serein scan`: the project's values in the agents' saved conversations.
import { inEnglish } from '../core/message';
import { fileCount } from '../install/wording';
import type { Machine } from '../platform/machine';
import { type Path, relativeTo } from '../platform/paths';
import { readPolicy } from '../policy/policy-file';
import type { Leak } from '../proof/leaks';
import { filesToScan, type Scan, scanHistory } from '../proof/scan';
import { leakSummary } from '../proof/wording';
import { print, printJson, table, warn } from './output';
import { workingFolder } from './working-folder';

const ERASE_LINE = '\r\x1b[K';

function progressBar(): (share: number) => void {
  let lastPercent = -1;
  return (share) => {
    const percent = Math.floor(share * 100);
    if (percent !== lastPercent && process.stderr.isTTY)
      process.stderr.write(percent < 100 ? `\rSearching… ${percent}%` : ERASE_LINE);
    lastPercent = percent;
  };
}

function leakLines(leaks: readonly Leak[], folder: Path): string[] {
  const rows = leaks.map((leak) => [
    leak.variable,
    relativeTo(folder, leak.file),
    inEnglish(leakSummary(leak)),
    leak.provider?.rotateAt ?? '',
  ]);
  return [
    'Rotate the keys that were sent. One that is only stored locally may have been masked on its way out.',
    ...table(rows),
  ];
}

const scanJson = ({ leaks, searched, unreadable }: Scan): object => ({
  searched,
  unreadable,
  findings: leaks.map(({ place, id: _, ...leak }) => ({ ...leak, foundIn: place.path })),
});

export async function scan(machine: Machine, options: { json?: boolean }): Promise<number> {
  const policy = readPolicy(machine);
  const folder = workingFolder();
  const files = await filesToScan(machine, policy, [folder]);
  const result = await scanHistory(machine, policy, files, { onProgress: progressBar() });
  const { leaks, searched, unreadable } = result;
  const places = policy.homeCredentials ? 'this project or your home' : 'this project';

  if (options.json) printJson(scanJson(result));
  else if (leaks.length > 0) print(...leakLines(leaks, folder));
  else if (files.every(({ secrets }) => secrets.length === 0)) print(`There is no secret in ${places} to search for.`);
  else if (searched === 0) print('No saved conversation was found to search.');
  else print(`No current value of ${places} is in the saved conversations (${inEnglish(fileCount(searched))}).`);
  for (const path of unreadable) warn(`${path} could not be read.`);
  return leaks.length > 0 || unreadable.length > 0 ? 1 : 0;
}
