import { attempt } from './files';

export const isRunning = (processId: number): boolean => attempt(() => process.kill(processId, 0)) ?? false;
