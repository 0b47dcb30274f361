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

export async function verifyAgent(health: AgentHealth, signal?: AbortSignal): Promise<Verification> {
  const { agent, config, installed, enabled } = health;
  // These ask for the very check that is now run.
  const findings = health.findings.filter(({ fix }) => fix !== 'verify');
  const isConfigured = enabled && installed && findings.length === 0;
  const program = programOf(agent, config.machine);
  if (!agent.live || !program) return { health, findings, trials: [], result: isConfigured ? 'configured' : 'failed' };

  const { trials, agentVersion } = await playTrials(health, agent.live, program, signal);
  const has = (...outcomes: TrialResult['outcome'][]): boolean =>
    trials.some(({ outcome }) => outcomes.includes(outcome));
  const result = !isConfigured || has('leaked', 'hindered') ? 'failed' : has('not-proven') ? 'not-proven' : 'proven';
  if (agentVersion && result !== 'not-proven') {
    // A failure that the static check or the user's own settings explain needs no second telling.
    const isNews = result === 'proven' || (isConfigured && LAYERS.every((layer) => config.policy.layers[layer]));
    saveProof(
      config.machine,
      agent,
      isNews
        ? { passed: result === 'proven', agentVersion, time: new Date().toISOString(), programStamp: stampOf(program) }
        : undefined,
    );
  }
  if (result === 'proven' && findings.length < health.findings.length)
    forgetSeen(config.machine, sessionSignal(agent.id));
  return { health, findings, trials, agentVersion, result };
}

export const isSatisfying = ({ result }: Verification): boolean => result === 'proven' || result === 'configured';
