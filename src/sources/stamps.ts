// Tells from a file's times whether it has changed.
import type { Stats } from 'node:fs';
import { statOf } from '../platform/files';

export interface Stamp extends Readonly<Pick<Stats, 'ino' | 'size' | 'mtimeMs' | 'ctimeMs'>> {
  /** False for a file written a moment ago. It could be written again within one step of the clock, unnoticed. */
  readonly isSettled: boolean;
}

const ABSENT = { ino: -1, size: -1, mtimeMs: 0, ctimeMs: 0 };

/** Linux moves file times in steps of up to 10 ms, and Windows of 16. FAT and HFS+ keep whole seconds, or two. */
const clockStepOf = (time: number): number => (time % 1000 === 0 ? 2000 : 20);

export function stampOf(stats: Stats | undefined): Stamp {
  const { ino, size, mtimeMs, ctimeMs } = stats ?? ABSENT;
  return { ino, size, mtimeMs, ctimeMs, isSettled: Math.abs(Date.now() - ctimeMs) > clockStepOf(ctimeMs) };
}

export const stampAt = (path: string): Stamp => stampOf(statOf(path));

/** True where the file cannot have changed between the two. An unsettled stamp equals only itself. */
export function hasSameStamp(a: Stamp | undefined, b: Stamp): boolean {
  if (a === b) return true;
  if (!a?.isSettled || !b.isSettled) return false;
  return a.ino === b.ino && a.size === b.size && a.mtimeMs === b.mtimeMs && a.ctimeMs === b.ctimeMs;
}
