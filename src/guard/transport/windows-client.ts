// Reaches the agent's guard on Windows, and starts it if need be. It is small, since every hook loads it.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createConnection, type Socket } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt, readText } from '../../platform/files';
import type { Machine } from '../../platform/machine';
import { pathKey } from '../../platform/paths';
import { runProgram } from '../../platform/programs';
import { onLines } from './lines';
import { makeRunFolder, pipeFile, runFolder } from './run-folder';
import { pipeNamedIn } from './windows-pipes';

const START_MILLISECONDS = 10_000;
const SESSION_ID = /"(?:session_id|sessionId|conversation_id)"\s*:\s*"([^"]+)"/;

/**
 * Shells stand between the agent and this process, and Node cannot see past its parent. Start-Process also gives the
 * guard none of the agent's pipes, which a child of Node would inherit through cmd.exe.
 */
const START_GUARD = `
$ErrorActionPreference = 'Stop'
$process = Get-Process -Id $env:SEREIN_CLIENT
do {
  $parent = $process.Parent
  if (-not $parent) { $parent = Get-Process -Id (Get-CimInstance Win32_Process -Filter ('ProcessId=' + $process.Id)).ParentProcessId }
  $process = $parent
} while ($process.ProcessName -match '^(cmd|powershell|pwsh|bash|sh)$')
$words = [char]34 + $env:SEREIN_SCRIPT + [char]34 + ' guard --serve ' + $process.Id
Start-Process -WindowStyle Hidden -FilePath $env:SEREIN_GUARD_NODE -ArgumentList $words
$process.Id`;

async function connectTo(machine: Machine, agentProcess: number): Promise<Socket | undefined> {
  const pipe = pipeNamedIn(pipeFile(machine, agentProcess));
  const socket = pipe ? createConnection(pipe) : undefined;
  return (
    socket &&
    once(socket, 'connect').then(
      () => socket,
      () => undefined,
    )
  );
}

/** Gives the agent's process id, or 0 where no guard could be started. A second guard for one agent ends at once. */
async function startGuard(machine: Machine, script: string): Promise<number> {
  if (!attempt(() => makeRunFolder(machine))) return 0;
  const own = { SEREIN_CLIENT: String(process.pid), SEREIN_SCRIPT: script, SEREIN_GUARD_NODE: process.execPath };
  const deadline = Date.now() + START_MILLISECONDS;
  const { stdout } = await runProgram(['powershell', '-NoProfile', '-NonInteractive', '-Command', START_GUARD], {
    cwd: machine.home,
    env: { ...machine.env, ...own },
    timeout: START_MILLISECONDS,
  });
  const agentProcess = Number(stdout.trim());
  while (agentProcess && !pipeNamedIn(pipeFile(machine, agentProcess)) && Date.now() < deadline) await sleep(20);
  return agentProcess || 0;
}

/** For a plugin that stays connected. `script` is hook.cjs. */
export const openConnection = async (machine: Machine, script: string): Promise<Socket | undefined> =>
  connectTo(machine, await startGuard(machine, script));

/** Finding the agent takes a start of PowerShell, so it is done once for each conversation. */
async function connectionFor(machine: Machine, script: string, payload: string): Promise<Socket | undefined> {
  const session = SESSION_ID.exec(payload)?.[1];
  if (!session) return undefined;
  const note = join(runFolder(machine), `${pathKey(session)}.session`);
  const known = readText(note);
  if (known === '0') return undefined;
  const socket = known ? await connectTo(machine, Number(known)) : undefined;
  if (socket) return socket;
  const agentProcess = await startGuard(machine, script);
  attempt(() => writeFileSync(note, String(agentProcess)));
  return connectTo(machine, agentProcess);
}

/** What the hook prints, or undefined where no guard has answered. */
export async function askGuard(
  machine: Machine,
  script: string,
  agent: string,
  payload: string,
): Promise<string | undefined> {
  const socket = await connectionFor(machine, script, payload);
  if (!socket) return undefined;
  socket.write(`hook ${agent} ${payload.replace(/[\r\n]/g, '')}\n`);
  return new Promise((resolve) => {
    // The lines are those of HOOK_REPLIES. After a failure, the hook's own attempt fails too, and blocks.
    onLines(
      socket,
      async (line) => line === 'answer' || resolve(line === 'failure' ? undefined : line.replace(/^nothing$|\t$/, '')),
    );
    socket.on('close', () => setImmediate(resolve, undefined));
  });
}
