// Writes a plan to disk, one change at a time, under the lock.
import { mkdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { sameJson } from '../core/json';
import { say, UserError } from '../core/message';
import { endGuards } from '../guard/transport/run-folder';
import { attempt, entriesOf, statOf } from '../platform/files';
import { type Machine, statePath } from '../platform/machine';
import { DEFAULT_POLICY } from '../policy/policy';
import { policyPath, readPolicy } from '../policy/policy-file';
import { undoFolder } from '../state/kept-copies';
import { type Change, isScript, textOrNull } from './change';
import { LOCK_NAMES, withLock } from './lock';
import { makePlan, type Plan, problemWith, type Request } from './plan';

const ATTEMPTS = 5;

async function write({ path, after, internal, prunes = [] }: Change): Promise<void> {
  for (const folder of prunes) attempt(() => rmdirSync(folder));
  if (after === null) return rmSync(path, { force: true });
  // Loaded here, since it installs signal handlers.
  const { writeFile } = await import('atomically');
  mkdirSync(dirname(path), { recursive: true, ...(internal && { mode: 0o700 }) });
  const isLauncher = basename(dirname(path)) === 'bin';
  if (internal) return writeFile(path, after, { mode: isLauncher ? 0o700 : 0o600 });
  // An atomic write is a rename, which would leave the file's other hard links with the old text.
  if ((statOf(path)?.nlink ?? 1) > 1) return writeFileSync(path, after);
  return writeFile(path, after, isScript(after) ? { mode: 0o755 } : {});
}

/** Writes one change, unless its file is no longer as the plan found it. */
export async function applyChange(change: Change): Promise<boolean> {
  if (textOrNull(change.path) !== change.before) return false;
  try {
    await write(change);
    return true;
  } catch (error) {
    const { reason } = problemWith(change.path, error);
    throw new UserError(
      say('{0} could not be written: {1}. Nothing was lost; run this again to finish.', change.path, reason),
    );
  }
}

/** The settings that the user chose outlive a removal, and so do the kept copies. */
async function removeState(machine: Machine): Promise<void> {
  await endGuards(machine);
  const hasOwnPolicy = !sameJson(attempt(() => readPolicy(machine)) ?? DEFAULT_POLICY, DEFAULT_POLICY);
  const kept = [
    ...LOCK_NAMES,
    ...(hasOwnPolicy ? [basename(policyPath(machine))] : []),
    ...(entriesOf(undoFolder(machine)).length > 0 ? [basename(undoFolder(machine))] : []),
  ];
  for (const { name } of entriesOf(statePath(machine))) {
    // A guard inside an agent may still add a file. `rm` then lists the folder again, which `rmSync` does not.
    if (!kept.includes(name)) await rm(join(statePath(machine), name), { recursive: true, force: true, maxRetries: 5 });
  }
}

/** False where it stopped at a file that had changed since the plan was made. */
async function applyPlan(machine: Machine, plan: Plan): Promise<boolean> {
  for (const change of plan.changes) if (!(await applyChange(change))) return false;
  if (plan.removesState) await removeState(machine);
  return true;
}

/**
 * Plans and writes. `bundle` is the folder of the running build. Where an agent saves a file in between, it plans
 * again from the new text.
 */
export function carryOut(machine: Machine, bundle: string, request: Request): Promise<Plan> {
  return withLock(machine, async () => {
    for (let count = 0; count < ATTEMPTS; count++) {
      const plan = await makePlan(machine, bundle, request);
      if (await applyPlan(machine, plan)) return plan;
    }
    throw new UserError(say("An agent's settings keep changing. Close the agent, then run this again."));
  });
}
