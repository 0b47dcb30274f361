// Tells from a file's times whether it has changed.
import type { Stats } from 'node:fs';

/** Linux moves file times in steps of up to 10 ms, and Windows of 16. FAT and HFS+ keep whole seconds, or two. */
const clockStep = (time: number): number => (time % 1000 === 0 ? 2000 : 20);

let unsettledCount = 0;

/**
 * A text that stays the same only while the file does. A file that was written a moment ago could be written again
 * within the same step of the clock, so its stamp equals no other.
 */
export function stampOf(stats: Stats | undefined): string {
  if (!stats) return 'absent';
  const isSettled = Math.abs(Date.now() - stats.ctimeMs) > clockStep(stats.ctimeMs);
  return isSettled ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : `new ${unsettledCount++}`;
}
