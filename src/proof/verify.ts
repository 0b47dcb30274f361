// The live check: the user's own agent, with a copy of Serein as installed, against the scripted model.
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Finding, LiveRun } from '../agents/agent';
import { programOf } from '../agents/find';
import { endGuards } from '../guard/transport/run-folder';
import type { AgentHealth } from '../install/inspect';
import { configOf } from '../install/plan';
import { saveProof, stampOf, versionOf } from '../install/proofs';
import { LAYERS } from '../policy/policy';
import { forgetSeen, sessionSignal } from '../state/activity';
import { converse, scratchMachine } from './conversation';
import { replicate } from './replica';
import { judgeTrials, prepareTrials, type TrialResult } from './trials';

export interface Verification {
  readonly health: AgentHealth;
  /** `configured`: the static check passes, and the agent cannot be started here. */
  readonly result: 'proven' | 'configured' | 'not-proven' | 'failed';
  /** What the static check found. */
  readonly findings: readonly Finding[];
  readonly agentVersion?: string;
  readonly trials: readonly TrialResult[];
}

async function playTrials(
  { agent, config }: AgentHealth,
  live: LiveRun,
  program: string,
  signal?: AbortSignal,
): Promise<Pick<Verification, 'trials' | 'agentVersion'>> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'serein-verify-')));
  const scratch = scratchMachine(root, config.machine);
  try {
    const project = join(scratch.home, 'project');
    const { trials, files, env } = prepareTrials(live, project, scratch);
    mkdirSync(project);
    for (const [name, text] of Object.entries(files)) writeFileSync(join(project, name), text);
    const machine = { ...scratch, env: { ...scratch.env, ...env } };
    const copy = configOf(agent, machine, config.policy);
    replicate(agent, config, copy);
    await live.prepare?.(config, copy, project);
    const turns = trials.map((trial) => () => trial.call);
    const asUsed = (await live.inDefaultSandbox?.(program, machine, project)) ?? live;
    const conversation = await converse({ machine, project, program, live: asUsed, signal }, turns);
    return {
      trials: judgeTrials(trials, conversation),
      agentVersion: signal?.aborted ? undefined : await versionOf(program, machine.env),
    };
  } finally {
    await endGuards(scratch);
    await rm(root, { recursive: true, force: true, maxRetries: 10 });
  }
}

function resultOf(trials: readonly TrialResult[]): Verification['result'] {
  const outcomes = trials.map(({ outcome }) => outcome);
  if (outcomes.includes('leaked') || outcomes.includes('hindered')) return 'failed';
  return outcomes.includes('not-proven') ? 'not-proven' : 'proven';
}

export async function verifyAgent(health: AgentHealth, signal?: AbortSignal): Promise<Verification> {
  const { agent, config, installed, enabled } = health;
  // Those that are left out ask for the very check that is now run.
  const findings = health.findings.filter(({ fix }) => fix !== 'verify');
  const isConfigured = enabled && installed && findings.length === 0;
  const program = programOf(agent, config.machine);
  if (!agent.live || !program) return { health, findings, trials: [], result: isConfigured ? 'configured' : 'failed' };

  const { trials, agentVersion } = await playTrials(health, agent.live, program, signal);
  const result = isConfigured ? resultOf(trials) : 'failed';
  const passed = result === 'proven';
  if (agentVersion && result !== 'not-proven') {
    // A failure that the static check or a switched-off layer explains is reported by those, so it is not saved.
    const isExplained = !isConfigured || LAYERS.some((layer) => !config.policy.layers[layer]);
    const proof = { passed, agentVersion, time: new Date().toISOString(), programStamp: stampOf(program) };
    saveProof(config.machine, agent, passed || !isExplained ? proof : undefined);
  }
  // Masking has been seen to work, so the earlier sessions in which it did not load no longer count.
  if (passed && findings.length < health.findings.length) forgetSeen(config.machine, sessionSignal(agent.id));
  return { health, findings, trials, agentVersion, result };
}

/** Whether the check found nothing wrong, as far as it could go. */
export const isSatisfying = ({ result }: Verification): boolean => result === 'proven' || result === 'configured';
