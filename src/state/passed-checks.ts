// Spares `status` and the shield the checks that start a program, for as long as nothing that they read has changed.
import { attempt, readText, statOf, writeState } from '../platform/files';
import { type Machine, statePath } from '../platform/machine';

/** This bounds how long a change goes unseen in something that a check reads without naming it. */
const BELIEVED_MILLISECONDS = 60 * 60 * 1000;

export interface CostlyCheck<Fault> {
  /** The name of its file in ~/.serein/checks. */
  readonly id: string;
  /** Every file that the result depends on, present or not. */
  readonly reads: readonly string[];
  /** Gives an empty list when it passes. */
  run(): Promise<Fault[]>;
}

function stampOf(path: string): string {
  const stats = statOf(path);
  return `${path} ${stats ? [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join() : 'absent'}`;
}

/** Runs the check, unless it has passed lately. Only a pass is remembered: a check that failed runs again each time. */
export async function unlessPassed<Fault>(machine: Machine, { id, reads, run }: CostlyCheck<Fault>): Promise<Fault[]> {
  const path = statePath(machine, 'checks', id);
  const stamps = reads.map(stampOf).join('\n');
  const age = Date.now() - (statOf(path)?.mtimeMs ?? 0);
  if (Math.abs(age) < BELIEVED_MILLISECONDS && readText(path) === stamps) return [];
  const faults = await run();
  // A removal may have ended meanwhile, and must leave nothing behind.
  if (faults.length === 0 && statOf(statePath(machine, 'runtime'))) attempt(() => writeState(path, stamps));
  return faults;
}
