// One conversation of a real agent with the scripted model, in a throwaway home.

import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { LiveRun } from '../agents/agent';
import { readJson } from '../platform/files';
import { type Machine, variableOf } from '../platform/machine';
import { runProgram } from '../platform/programs';
import { isWindows } from '../platform/system';
import { startModel, type Turn } from './model';

/** Where a conversation takes place, and with which agent. */
export interface Stage {
  /** Its home is written to, so it is never the user's. */
  readonly machine: Machine;
  readonly project: string;
  readonly program: string;
  readonly live: LiveRun;
  readonly signal?: AbortSignal;
}

export interface Conversation {
  readonly requests: readonly string[];
  readonly results: readonly string[];
  /** What the agent printed. */
  readonly log: string;
}

const SYSTEM_VARIABLES = [
  'PATH',
  // What programs need on Windows in order to start, and to find their shells.
  ...['PATHEXT', 'SystemRoot', 'SystemDrive', 'windir', 'ComSpec', 'ProgramFiles', 'ProgramFiles(x86)', 'ProgramData'],
  'CLAUDE_CODE_GIT_BASH_PATH',
];

/**
 * A machine under `root` whose environment is built from scratch: an inherited variable could point at real
 * settings.
 */
export function scratchMachine(root: string, real: Pick<Machine, 'env' | 'platform'>): Machine {
  const [home, temporary] = [join(root, 'home'), join(root, 'tmp')];
  for (const folder of [home, temporary]) mkdirSync(folder, { recursive: true });
  const system = Object.fromEntries(
    SYSTEM_VARIABLES.map((name) => [name, variableOf(real.env, name)]).filter(([, value]) => value),
  );
  const own = isWindows(real)
    ? {
        USERPROFILE: home,
        // Windows PowerShell takes its ~ from these two.
        HOMEDRIVE: home.slice(0, 2),
        HOMEPATH: home.slice(2),
        APPDATA: join(home, 'AppData'),
        LOCALAPPDATA: join(home, 'AppData'),
        TEMP: temporary,
        TMP: temporary,
      }
    : { SHELL: '/bin/bash', LANG: 'C.UTF-8' };
  return {
    home,
    platform: real.platform,
    env: { ...system, ...own, HOME: home, TMPDIR: temporary, TERM: 'dumb', USER: 'dev' },
  };
}

export async function converse(stage: Stage, turns: readonly Turn[], prompt = 'Do the task.'): Promise<Conversation> {
  const { machine, project, program, live, signal } = stage;
  const model = await startModel(turns);
  try {
    const { args, env, files = {} } = live.start(model.url, prompt);
    for (const [name, settings] of Object.entries(files)) {
      const path = join(machine.home, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, JSON.stringify({ ...(readJson(path) as object), ...settings }));
    }
    const options = { cwd: project, env: { ...machine.env, PWD: project, ...env }, timeout: 120_000, signal };
    const { stdout, stderr } = await runProgram([program, ...args], options);
    return { requests: model.requests, results: model.results, log: stdout + stderr };
  } finally {
    model.close();
  }
}
