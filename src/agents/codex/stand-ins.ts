// Codex matches its rules against a program's base name, so `/any/folder/npm run dev` counts as `npm run dev`.
// A script that bears the program's name can therefore filter a command, and the user's rule for it still applies.
// On Windows the script is `npm.cmd`, and Codex drops that ending.
import { join } from 'node:path';
import { shellWord } from '../../core/text';
import { attempt } from '../../platform/files';
import { launcherPath, type Machine, statePath } from '../../platform/machine';
import { isWindows } from '../../platform/system';
import { pathForPowerShell, writeScript } from '../output-filter';

/** Gives the script's folder, or undefined where it cannot be written. `option` is that of `serein run`, or empty. */
export function makeStandIn(machine: Machine, program: string, option: string): string | undefined {
  const folder = statePath(machine, 'filters', option.replace('--', '') || 'all');
  const run = ['run', '--no-env', option, '--', shellWord(program)].filter(Boolean).join(' ');
  return attempt(() => {
    if (isWindows(machine)) {
      // Without `call`, the launcher takes this file's place, and the exit status is its own.
      writeScript(join(folder, `${program}.cmd`), `@"%~dp0..\\..\\bin\\serein.cmd" ${run} %*\r\n`);
      return pathForPowerShell(machine, folder);
    }
    writeScript(join(folder, program), `#!/bin/sh\nexec ${shellWord(launcherPath(machine))} ${run} "$@"\n`);
    return folder;
  });
}
