// The two Windows scripts at ~/.serein/bin. The batch file finds a Node at each call, and fails closed when there is none.
import { ARGUMENTS_VARIABLE } from '../platform/arguments';
import { FAILURE, ownFailures, type Runtimes } from './launcher';

const NO_NODE = 'Serein found no Node. Install Node 20 or later, or run Serein: Protect secrets in the editor.';

/** Outside printable ASCII. */
const NEEDS_UTF8 = /[^ -~]/;

const escapePercents = (path: string): string => path.replaceAll('%', '%%');

export function windowsLauncher({ node = '', editor = '' }: Runtimes): string {
  const lines = [
    '@echo off',
    'rem Written by Serein. To remove all of it, run this file with the argument "unprotect".',
    'setlocal DisableDelayedExpansion',
    // The paths below are UTF-8, and may hold accents.
    ...(NEEDS_UTF8.test(node + editor) ? ['chcp 65001 >nul <nul'] : []),
    // "serein run" gives these back to its command.
    'set "SEREIN_SAVED=1"',
    'set "SEREIN_NODE_OPTIONS=%NODE_OPTIONS%"',
    'set "SEREIN_ELECTRON_RUN_AS_NODE=%ELECTRON_RUN_AS_NODE%"',
    'set "NODE_OPTIONS="',
    'set "ELECTRON_RUN_AS_NODE=1"',
    `set "SEREIN_NODE=${escapePercents(node)}"`,
    `if not exist "%SEREIN_NODE%" set "SEREIN_NODE=${escapePercents(editor)}"`,
    // Looked up on PATH alone: cmd.exe would try the project's folder first.
    'if not exist "%SEREIN_NODE%" for %%N in (node.exe) do set "SEREIN_NODE=%%~$PATH:N"',
    'if "%~1"=="hook" goto hook',
    'if not defined SEREIN_NODE goto no_node',
    // cmd.exe reads a batch file as it goes, and "unprotect" deletes this one, so a success needs no further line.
    '"%SEREIN_NODE%" -- "%~dp0..\\runtime\\launch.cjs" %* && exit /b 0',
    // A bare "exit /b" would give a caller outside cmd.exe the status 0.
    'exit /b %ERRORLEVEL%',
    ':no_node',
    `echo ${NO_NODE} 1>&2`,
    'exit /b 1',
    ':hook',
    'if not defined SEREIN_NODE goto block',
    '"%SEREIN_NODE%" -- "%~dp0..\\runtime\\hook.cjs" %2 %3 %4 2>nul && exit /b 0',
    ':block',
    ...ownFailures().flatMap(([id, answer]) => [`if "%~2"=="${id}" echo ${answer}`, `if "%~2"=="${id}" exit /b 0`]),
    `if not defined SEREIN_NODE echo ${NO_NODE} 1>&2`,
    `echo ${FAILURE} 1>&2`,
    'exit /b 2',
  ];
  return `${lines.join('\r\n')}\r\n`;
}

/**
 * What people and agents type on Windows. PowerShell hands `a&b` to a batch file unquoted, and cmd.exe then runs `b`,
 * so this script passes the arguments in a variable. Git Bash can run the same file, so one instruction serves both.
 */
export const POWERSHELL_LAUNCHER = `#!/bin/sh
# Written by Serein. sh reads up to "exec". To PowerShell, those lines are a comment.
echo \`# <#\` >/dev/null
exec /bin/sh "\${0%.ps1}" "$@"
#> > $null

# PowerShell gives a script 1.10 as a number, a,b as a list, and -a:b as two words. This undoes all three.
$words = @()
foreach ($argument in $args) {
  $texts = @(foreach ($item in $argument) { $item.PSObject.ToString() })
  $asTyped = $texts -join ','
  if ($texts.Count -gt 1 -and $MyInvocation.Line.Contains($asTyped)) { $texts = @($asTyped) }
  if ($words.Count -gt 0 -and $words[-1] -match '^-[^-].*:$') { $words[-1] += $asTyped } else { $words += $texts }
}
$OutputEncoding = New-Object Text.UTF8Encoding $false
$batch = Join-Path $PSScriptRoot 'serein.cmd'
try {
  $env:${ARGUMENTS_VARIABLE} = ConvertTo-Json -Compress -InputObject $words
  if ($MyInvocation.ExpectingInput) { $input | & $batch } else { & $batch }
} finally {
  $env:${ARGUMENTS_VARIABLE} = $null
}
exit $LASTEXITCODE
`;
