// The command that agents register. It is relative to the home, and where the launcher is absent it warns and allows,
// because people sync agent settings to machines without Serein.
import type { Machine } from '../platform/machine';
import { LAUNCHER } from '../state/record';

export const ABSENT_WARNING = 'Serein is not installed on this machine, so secrets are not protected here.';

/** Valid in sh, bash, zsh and fish. */
export function posixHook(id: string): string {
  const launcher = `"$HOME${LAUNCHER}"`;
  return `test -f ${launcher} && exec /bin/sh ${launcher} hook ${id}; echo '{"systemMessage":"${ABSENT_WARNING}"}'`;
}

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
  machine.platform === 'win32' ? powerShellHook(id) : posixHook(id);
