// The command that agents register. It is relative to the home, and where the launcher is absent it warns and allows,
// because people sync agent settings to machines without Serein.

import type { Machine } from '../platform/machine';
import { isWindows } from '../platform/system';
import { LAUNCHER } from '../state/record';

export const ABSENT_WARNING = 'Serein is not installed on this machine, so secrets are not protected here.';

const LAUNCHER_WORD = `"$HOME${LAUNCHER}"`;
const WARN = `echo '{"systemMessage":"${ABSENT_WARNING}"}'`;

/** The launcher finds its guard by its parent's process id, so no shell may stay between it and the agent. */
const execLauncher = (id: string): string => `exec /bin/sh ${LAUNCHER_WORD} hook ${id}`;

/** Valid in sh, bash, zsh and fish. The launcher comes last, since Cursor appends the payload as a heredoc. */
export const posixHook = (id: string): string => `test ! -f ${LAUNCHER_WORD} && ${WARN} && exit; ${execLauncher(id)}`;

/** Codex's trust covers this text, so any change to it sends every user back to Codex's review. */
export const CODEX_HOOK = `test -f ${LAUNCHER_WORD} && ${execLauncher('codex')}; ${WARN}`;

/** It holds no `$` and no double quote, so that any shell can pass it on unchanged. */
export function powerShellHook(id: string): string {
  const launcher = `~${LAUNCHER}.cmd`;
  const call = `& (Convert-Path ${launcher}) hook ${id}; exit (Get-Variable LASTEXITCODE -ValueOnly)`;
  return `if (Test-Path ${launcher}) { ${call} }; ConvertTo-Json -Compress @{systemMessage='${ABSENT_WARNING}'}`;
}

/** For agents that do not say which shell runs a hook on Windows. */
export const windowsHook = (id: string): string => `powershell -NoProfile -Command "${powerShellHook(id)}"`;

/** The command for this machine, where the agent runs hooks in PowerShell on Windows. */
export const nativeHook = (machine: Machine, id: string): string =>
  isWindows(machine) ? powerShellHook(id) : posixHook(id);
