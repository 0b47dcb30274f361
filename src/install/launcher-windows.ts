// The batch file at ~/.serein/bin, which finds a Node at each call and fails closed when there is none.
import { FAILURE, ownFailures, type Runtimes } from './launcher';

export function windowsLauncher({ node = '', editor = '' }: Runtimes): string {
  const literal = (path: string): string => path.replaceAll('%', '%%');
  const lines = [
    '@echo off',
    'rem Written by Serein. To remove all of it, run this file with the argument "unprotect".',
    'setlocal DisableDelayedExpansion',
    // The paths below are UTF-8, and may hold accents.
    ...(/[^ -~]/.test(node + editor) ? ['chcp 65001 >nul <nul'] : []),
    'set "SEREIN_SAVED=1"',
    'set "SEREIN_NODE_OPTIONS=%NODE_OPTIONS%"',
    'set "SEREIN_ELECTRON_RUN_AS_NODE=%ELECTRON_RUN_AS_NODE%"',
    'set "NODE_OPTIONS="',
    'set "ELECTRON_RUN_AS_NODE=1"',
    `set "SEREIN_NODE=${literal(node)}"`,
    `if not exist "%SEREIN_NODE%" set "SEREIN_NODE=${literal(editor)}"`,
    // Looked up on PATH alone: cmd.exe would try the project's folder first.
    'if not exist "%SEREIN_NODE%" for %%N in (node.exe) do set "SEREIN_NODE=%%~$PATH:N"',
    'if "%~1"=="hook" goto hook',
    // One line: cmd.exe reads a batch file as it goes, and "unprotect" deletes this one.
    '"%SEREIN_NODE%" -- "%~dp0..\\runtime\\cli.cjs" %* & exit /b',
    ':hook',
    '"%SEREIN_NODE%" -- "%~dp0..\\runtime\\hook.cjs" %2 %3 2>nul && exit /b 0',
    'del "%~dp0..\\runtime\\guard.cache" 2>nul',
    ...ownFailures().flatMap(([id, answer]) => [`if "%~2"=="${id}" echo ${answer}`, `if "%~2"=="${id}" exit /b 0`]),
    `echo ${FAILURE} 1>&2`,
    'exit /b 2',
  ];
  return `${lines.join('\r\n')}\r\n`;
}
