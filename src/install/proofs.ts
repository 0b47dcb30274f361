// What the last live check of each agent showed, and for which version of the agent.
import { tmpdir } from 'node:os';
import type { Agent } from '../agents/agent';
import { programOf } from '../agents/find';
import { isObject, jsonFile } from '../core/json';
import { attempt, readJson, statOf, writeState } from '../platform/files';
import { type Machine, statePath } from '../platform/machine';
import { runProgram } from '../platform/programs';

export interface Proof {
  readonly passed: boolean;
  readonly agentVersion: string;
  readonly time: string;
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

/** A proof goes stale when the agent is updated. */
export async function currentProof(agent: Agent, machine: Machine): Promise<(Proof & { stale: boolean }) | undefined> {
  const proof = readProofs(machine)[agent.id];
  const program = proof && programOf(agent, machine);
  return proof && { ...proof, stale: !program || (await versionOf(program, machine.env)) !== proof.agentVersion };
}
