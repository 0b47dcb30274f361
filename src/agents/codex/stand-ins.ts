// Codex matches its rules against a program's base name, so `/any/folder/npm run dev` counts as `npm run dev`.
// A script that bears the program's name can therefore filter a command, and the user's rule for it still applies.
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { shellWord } from '../../core/text';
import { attempt, readText, writeState } from '../../platform/files';
import { launcherPath, type Machine, statePath } from '../../platform/machine';

/** Gives the script's folder, or undefined where it cannot be written. `option` is that of `serein run`, or empty. */
export function makeStandIn(machine: Machine, program: string, option: string): string | undefined {
  const folder = statePath(machine, 'filters', option.replace('--', '') || 'all');
  const path = join(folder, program);
  const filter = [launcherPath(machine), 'run', '--no-env', option, '--', program].filter(Boolean).map(shellWord);
  const script = `#!/bin/sh\nexec ${filter.join(' ')} "$@"\n`;
  return attempt(() => {
    if (readText(path) !== script) writeState(path, script);
    chmodSync(path, 0o700);
    return folder;
  });
}
