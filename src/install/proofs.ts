// What the last live check of each agent showed, and for which version of the agent.
import { tmpdir } from 'node:os';
import * as v from 'valibot';
import type { Agent } from '../agents/agent';
import { programOf } from '../agents/find';
import { dig, isObject, jsonFile } from '../core/json';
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

const STORED_PROOF: v.GenericSchema<Proof> = v.object({
  passed: v.boolean(),
  agentVersion: v.string(),
  time: v.string(),
  programStamp: v.optional(v.string()),
});

const proofsPath = (machine: Machine): string => statePath(machine, 'proofs.json');

/** By each agent's id. */
function readProofs(machine: Machine): Record<string, unknown> {
  const agents = dig(readJson(proofsPath(machine)), 'agents');
  return isObject(agents) ? agents : {};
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
/** A file of an npm package, which an update replaces. Those in `.bin` are shims. */
const IN_PACKAGE = /[\\/]node_modules[\\/](?!\.bin)/;

/** Changes whenever the agent is updated. Undefined where its file does not show that. */
export function stampOf(program: string): string | undefined {
  const path = realPath(program);
  const stats = statOf(path);
  const isTheAgentItself = stats && (stats.size > LARGEST_SHIM || IN_PACKAGE.test(path));
  return isTheAgentItself ? `${stats.size} ${stats.ctimeMs} ${path}` : undefined;
}

/** A proof goes stale when the agent is updated. */
export async function currentProof(agent: Agent, machine: Machine): Promise<(Proof & { stale: boolean }) | undefined> {
  const proof = readProofs(machine)[agent.id];
  if (!v.is(STORED_PROOF, proof)) return undefined;
  const program = programOf(agent, machine);
  if (!program) return { ...proof, stale: true };
  const isSameFile = proof.programStamp !== undefined && proof.programStamp === stampOf(program);
  return { ...proof, stale: !isSameFile && (await versionOf(program, machine.env)) !== proof.agentVersion };
}
