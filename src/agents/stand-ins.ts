// A stand-in is a script that bears a program's name, and runs that program through the filter. The user's rule for the
// program then still applies. Codex counts `/any/folder/npm run dev` as `npm run dev`, and Copilot counts
// `(PATH=/any/folder:$PATH; npm run dev)` as that. On Windows the script is `npm.cmd`, and Codex drops that ending.
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { shellWord } from '../core/text';
import { attempt, readText, writeState } from '../platform/files';
import { launcherPath, type Machine, statePath } from '../platform/machine';
import { isWindows } from '../platform/system';
import { pathForPowerShell } from './output-filter';

/** Takes the script's own folder off PATH, so that the real program is found. */
const LEAVE_PATH = `serein_own=\${0%/*}:
case $PATH in *"$serein_own"*) PATH=\${PATH%%"$serein_own"*}\${PATH#*"$serein_own"} ;; esac`;

function writeScript(path: string, script: string): void {
  if (readText(path) !== script) writeState(path, script);
  chmodSync(path, 0o700);
}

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
    writeScript(
      join(folder, program),
      `#!/bin/sh\n${LEAVE_PATH}\nexec ${shellWord(launcherPath(machine))} ${run} "$@"\n`,
    );
    return folder;
  });
}
