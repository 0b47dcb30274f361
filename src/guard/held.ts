// A process that an agent's plugin holds open. Each line in is a text to mask; each line out has `value` if it changed.
import type { Channel } from '../agents/protocol';
import type { Machine } from '../platform/machine';
import { heldWitness, markSeen } from '../state/activity';
import { AgentGuard } from './guard';
import { writeOutput } from './standard-streams';

export function serveHeld(machine: Machine, agent: string): void {
  const guard = new AgentGuard(machine, agent);
  const { createInterface } = require('node:readline') as typeof import('node:readline');
  writeOutput('ready\n');
  createInterface({ input: process.stdin }).on('line', (line) => {
    const { value, ...channel }: Channel & { value: unknown } = JSON.parse(line);
    const masked = guard.mask(value, channel).value;
    markSeen(machine, heldWitness(agent));
    writeOutput(`${JSON.stringify(masked === value ? {} : { value: masked })}\n`);
  });
}
