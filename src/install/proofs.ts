// What the last live check of each agent showed, and for which version of the agent.
import { tmpdir } from 'node:os';
import type { Agent } from '../agents/agent';
import { programOf } from '../agents/find';
import { isObject, jsonFile } from '../core/json';
import { attempt, readJson, realPath, statOf, writeState } from '../platform/files';
import { type Machine, statePath } from '../platform/machine';
import { runProgram } from '../platform/programs';

export interface Proof {
  readonly passed: boolean;
  readonly agentVersion: string;
  readonly time: string;
  /** From `stampOf`. While it holds, the agent need not be started to learn its version. */
  readonly programStamp?: string;
}

const proofsPath = (machine: Machine): string => statePath(machine, 'proofs.json');

function readProofs(machine: Machine): Record<string, Proof | undefined> {
  const stored = readJson(proofsPath(machine));
  return isObject(stored) && isObject(stored.agents) ? (stored.agents as Record<string, Proof>) : {};
}

export function saveProof(machine: Machine, agent: Agent, proof: Proof | undefined): void {
  const agents = { ...readProofs(machine), [agent.id]: proof };
  if (statOf(statePath(machine))) attempt(() => writeState(proofsPath(machine), jsonFile({ version: 1, agents })));
}

export async function versionOf(program: string, env: Machine['env']): Promise<string> {
  const { stdout, stderr } = await runProgram([program, '--version'], { cwd: tmpdir(), env });
  return /\d+\.\d+\.\d+/.exec(stdout + stderr)?.[0] ?? 'unknown';
}

/** An agent in one file is larger than this. A version manager's shim, which outlives updates, is smaller. */
const LARGEST_SHIM = 60 * 1024 * 1024;

/** Changes whenever the agent is updated. Undefined where its file does not show that. */
export function stampOf(program: string): string | undefined {
  const path = realPath(program);
  const stats = statOf(path);
  const isTheAgentItself = stats && (stats.size > LARGEST_SHIM || /[\\/]node_modules[\\/](?!\.bin)/.test(path));
  return isTheAgentItself ? `${stats.size} ${stats.ctimeMs} ${path}` : undefined;
}

/** A proof goes stale when the agent is updated. */
export async function currentProof(agent: Agent, machine: Machine): Promise<(Proof & { stale: boolean }) | undefined> {
  const proof = readProofs(machine)[agent.id];
  if (!proof) return undefined;
  const program = programOf(agent, machine);
  if (!program) return { ...proof, stale: true };
  const isSameFile = proof.programStamp !== undefined && proof.programStamp === stampOf(program);
  return { ...proof, stale: !isSameFile && (await versionOf(program, machine.env)) !== proof.agentVersion };
}
