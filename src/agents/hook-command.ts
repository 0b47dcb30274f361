// The command that agents register. It is relative to the home, and where the launcher is absent it warns and allows,
// because people sync agent settings to machines without Serein.
import { findGitBash } from '../platform/find-program';
import type { Machine } from '../platform/machine';
import { inSystemShell, isWindows } from '../platform/system';
import { LAUNCHER } from '../state/record';

export const ABSENT_WARNING = 'Serein is not installed on this machine, so secrets are not protected here.';

const LAUNCHER_WORD = `"$HOME${LAUNCHER}"`;
const WARN = `echo '{"systemMessage":"${ABSENT_WARNING}"}'`;
const ALLOW_IF_ABSENT = `test ! -f ${LAUNCHER_WORD} && ${WARN} && exit`;

/** The launcher finds its guard by its parent's process id, so no shell may stay between it and the agent. */
const execLauncher = (id: string): string => `exec /bin/sh ${LAUNCHER_WORD} hook ${id}`;

/** Valid in sh, bash, zsh and fish. The launcher comes last, since Cursor appends the payload as a heredoc. */
export const posixHook = (id: string): string => `${ALLOW_IF_ABSENT}; ${execLauncher(id)}`;

/**
 * Claude Code runs its hooks in sh, which can read the launcher itself. A second sh would cost a fifth of the call.
 * Other agents run this command too, in any shell, and they do not name themselves in CLAUDE_PID.
 */
const IN_CLAUDES_OWN_SHELL = `test "$0" = /bin/sh && test "$CLAUDE_PID" = "$PPID" && set -- hook claude && . ${LAUNCHER_WORD}`;

/** Codex's trust covers this text, so any change to it sends every user back to Codex's review. */
export const CODEX_HOOK = `test -f ${LAUNCHER_WORD} && ${execLauncher('codex')}; ${WARN}`;

/** For `Test-Path`, where a `$` is safe. In Windows PowerShell 5.1, `~` can be a company's network drive instead. */
const BATCH_LAUNCHER_ARGUMENT = `-LiteralPath $env:USERPROFILE${LAUNCHER}.cmd`;

/** By default it holds no `$` and no double quote, so that any shell can pass it on. Codex's trust covers that text. */
export function powerShellHook(id: string, launcher = `~${LAUNCHER}.cmd`): string {
  const call = `& (Convert-Path ${launcher}) hook ${id}; exit (Get-Variable LASTEXITCODE -ValueOnly)`;
  return `if (Test-Path ${launcher}) { ${call} }; ConvertTo-Json -Compress @{systemMessage='${ABSENT_WARNING}'}`;
}

/** For agents that do not say which shell runs a hook on Windows. */
export const windowsHook = (id: string): string => `powershell -NoProfile -Command "${powerShellHook(id)}"`;

/** The command for this machine, where the agent runs hooks in PowerShell on Windows. */
export const nativeHook = (machine: Machine, id: string): string =>
  isWindows(machine) ? powerShellHook(id) : posixHook(id);

/**
 * One line that runs `sh` in a POSIX shell and `powerShell` in PowerShell. `sh` must end the shell.
 * `\"` ends a string in PowerShell alone, so only there does `<#` open a comment. To sh, `#>` opens one.
 */
const inEitherShell = (sh: string, powerShell: string): string =>
  `echo "\\" >$null <#" >/dev/null; ${sh} #>; ${powerShell}`;

/**
 * On Windows, Claude Code runs a hook in Git Bash where there is one, which starts sooner, and otherwise in PowerShell.
 * It could also start cmd.exe with `args`. But Cursor and others read the same file without them, and cmd.exe would then
 * take the payload for commands.
 */
export function claudeHook(machine: Machine): string {
  if (!isWindows(machine)) return `${ALLOW_IF_ABSENT}; ${IN_CLAUDES_OWN_SHELL}; ${execLauncher('claude')}`;
  // Git Bash's HOME may be a network drive. Without the batch file, these settings may have been synced to a Mac.
  const batchFile = `"$USERPROFILE${LAUNCHER}.cmd"`;
  const inBash = `test -f ${batchFile} && exec ${batchFile} hook claude; ${posixHook('claude')}`;
  return inEitherShell(inBash, powerShellHook('claude', BATCH_LAUNCHER_ARGUMENT));
}

/** The program and arguments that run an agent's hook as that agent does. */
export function hookInvocation(machine: Machine, id: string): string[] {
  if (id !== 'claude') return inSystemShell(machine, nativeHook(machine, id));
  const bash = isWindows(machine) && findGitBash(machine, 'CLAUDE_CODE_GIT_BASH_PATH');
  return bash ? [bash, '-c', claudeHook(machine)] : inSystemShell(machine, claudeHook(machine));
}
