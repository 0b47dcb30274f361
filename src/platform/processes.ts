import { attempt } from './files';

/** Signal 0 only asks. Another user's process counts as gone, which suits a process id that was given out again. */
export const isRunning = (processId: number): boolean => attempt(() => process.kill(processId, 0)) ?? false;
