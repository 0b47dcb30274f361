// What the launcher runs for `serein hook AGENT`. On any throw it exits 1, and the launcher blocks in the agent's format.
import { PROTOCOLS } from '../agents/protocols';
import { thisMachine } from '../disk/machine';
import { AgentGuard } from './guard';
import { serveHeld } from './held';
import { readInput, writeOutput } from './standard-streams';

function answerOnce(registeredFor: string): void {
  const payload = JSON.parse(readInput());
  const protocol =
    PROTOCOLS.find(({ recognises }) => recognises?.(payload)) ?? PROTOCOLS.find(({ id }) => id === registeredFor);
  if (!protocol?.answer) throw new Error('No such agent.');
  const answer = protocol.answer(payload, new AgentGuard(thisMachine(), protocol.id));
  if (answer) writeOutput(JSON.stringify(answer));
}

const [agent = '', mode] = process.argv.slice(2);
if (mode === '--held') serveHeld(thisMachine(), agent);
else answerOnce(agent);
