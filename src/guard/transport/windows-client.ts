// Reaches the agent's guard on Windows, and starts it if need be. It is small, since every hook loads it.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createConnection, type Socket } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { asText, dig, parseOrUndefined } from '../../core/json';
import { attempt, readText, statOf } from '../../platform/files';
import type { Machine } from '../../platform/machine';
import { pathKey } from '../../platform/paths';
import { runProgram } from '../../platform/programs';
import { onLines } from './lines';
import { makeRunFolder, pipeFile, runFolder } from './run-folder';
import { pipeNamedIn } from './windows-pipes';

const START_MILLISECONDS = 10_000;
/** After a start that failed, hooks answer by themselves for this long, rather than each wait for another. */
const RETRY_MILLISECONDS = 5 * 60_000;
/** Stands for the agent's process id where no guard could be started. */
const NO_GUARD = 0;

/** The agents' names for a conversation's id. */
const CONVERSATION_KEYS = ['session_id', 'sessionId', 'conversation_id', 'taskId'];

/**
 * Finds the agent, starts a guard for it, and prints the agent's process id. It needs PowerShell for two reasons.
 * Shells stand between the agent and this process, and Node cannot see past its parent. And Start-Process gives the
 * guard none of the agent's pipes, which a child of Node would inherit through cmd.exe.
 * Windows PowerShell 5.1 has no `.Parent`. `[char]34` is a double quote, which a command line could mangle.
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
  if (!pipe) return undefined;
  const socket = createConnection(pipe);
  try {
    await once(socket, 'connect');
    return socket;
  } catch {
    return undefined;
  }
}

/** Gives the agent's process id. A second guard for one agent ends at once. */
async function startGuard(machine: Machine, script: string): Promise<number> {
  if (!attempt(() => makeRunFolder(machine))) return NO_GUARD;
  const own = { SEREIN_CLIENT: String(process.pid), SEREIN_SCRIPT: script, SEREIN_GUARD_NODE: process.execPath };
  const deadline = Date.now() + START_MILLISECONDS;
  const { stdout } = await runProgram(['powershell', '-NoProfile', '-NonInteractive', '-Command', START_GUARD], {
    cwd: machine.home,
    env: { ...machine.env, ...own },
    timeout: START_MILLISECONDS,
  });
  const agentProcess = Number(stdout.trim());
  if (!agentProcess) return NO_GUARD;
  while (!pipeNamedIn(pipeFile(machine, agentProcess)) && Date.now() < deadline) await sleep(20);
  return agentProcess;
}

/** For a plugin that stays connected. `script` is hook.cjs. */
export const openConnection = async (machine: Machine, script: string): Promise<Socket | undefined> =>
  connectTo(machine, await startGuard(machine, script));

function conversationOf(payload: string): string | undefined {
  const fields = parseOrUndefined(payload);
  return CONVERSATION_KEYS.map((key) => asText(dig(fields, key))).find(Boolean);
}

const isRecent = (path: string): boolean => Date.now() - (statOf(path)?.mtimeMs ?? 0) < RETRY_MILLISECONDS;

/** Finding the agent takes a start of PowerShell, so a note keeps its process id for the rest of the conversation. */
async function connectionFor(machine: Machine, script: string, payload: string): Promise<Socket | undefined> {
  const conversation = conversationOf(payload);
  if (!conversation) return undefined;
  const note = join(runFolder(machine), `${pathKey(conversation)}.session`);
  const noted = readText(note);
  if (noted === String(NO_GUARD) && isRecent(note)) return undefined;
  const socket = noted ? await connectTo(machine, Number(noted)) : undefined;
  if (socket) return socket;
  const agentProcess = await startGuard(machine, script);
  attempt(() => writeFileSync(note, String(agentProcess)));
  return connectTo(machine, agentProcess);
}

/** Reads one of HOOK_REPLIES. Undefined for a failure, and for a guard that ends first. */
function readReply(socket: Socket): Promise<string | undefined> {
  return new Promise((resolve) => {
    onLines(socket, async (line) => {
      if (line === 'failure') resolve(undefined);
      else if (line === 'nothing') resolve('');
      else if (line !== 'answer') resolve(line.trimEnd());
    });
    // Lines that have already come are read first.
    socket.on('close', () => setImmediate(resolve, undefined));
  });
}

/** What the hook prints, or undefined where no guard has answered. The hook then tries by itself. */
export async function askGuard(
  machine: Machine,
  script: string,
  agent: string,
  payload: string,
): Promise<string | undefined> {
  const socket = await connectionFor(machine, script, payload);
  if (!socket) return undefined;
  // Line ends are only white space in JSON.
  socket.write(`hook ${agent} ${payload.replace(/[\r\n]/g, '')}\n`);
  return readReply(socket);
}
