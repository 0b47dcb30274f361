// A server that a command starts with `&` goes on writing to the command's pipe. Closing the pipe would kill it, and
// waiting would hang the caller. So `serein run` ends, and leaves the pipe to a successor that ends with the server.
import { createReadStream, readFileSync } from 'node:fs';
import type { Writable } from 'node:stream';
import type { Machine } from '../platform/machine';
import { startProgram } from '../platform/programs';
import { isLinux } from '../platform/system';
import { type MaskingSetting, OutputMasking } from './output-masking';
import { Relay } from './relay';

interface Handover extends MaskingSetting {
  /** Output that was read, and not passed on. */
  readonly unwritten: string;
}

/** The values go by a pipe of their own, since others can see arguments and files. */
const HANDOVER_DESCRIPTOR = 3;

/** Starts the successor, which goes on masking the relay's stream into the file `descriptor`. */
export async function handOver(
  machine: Machine,
  relay: Relay,
  descriptor: number,
  masking: OutputMasking,
): Promise<void> {
  const { source } = relay;
  const heldBack = await relay.stop();
  // From here to the start of the successor nothing is awaited, so no output slips between the two readers.
  const unwritten = heldBack + (source.read()?.toString('latin1') ?? '');
  const successor = startProgram([process.execPath, '--', process.argv[1] ?? '', 'relay'], {
    env: machine.env,
    stdio: [source.destroyed ? 'ignore' : source, descriptor, 'ignore', 'pipe'],
    detached: true,
  });
  source.destroy();
  const pipe = successor?.stdio[HANDOVER_DESCRIPTOR] as Writable | undefined;
  if (!successor || !pipe) return;
  const handover: Handover = { ...masking.settingToPassOn(), unwritten };
  await new Promise((resolve) => {
    successor.on('error', resolve);
    pipe.on('error', resolve).write(JSON.stringify(handover), resolve);
  });
  pipe.destroy();
  successor.unref();
}

/** The successor's side. */
export async function takeOver(machine: Machine): Promise<number> {
  const { unwritten, ...setting }: Handover = JSON.parse(readFileSync(HANDOVER_DESCRIPTOR, 'utf8'));
  const masking = new OutputMasking(machine, setting);
  // Codex's Linux sandbox keeps Node from using a socket as one, so there it is read as a file.
  const input = isLinux(machine) ? createReadStream('', { fd: 0 }) : process.stdin;
  const relay = new Relay(input, process.stdout, masking);
  relay.take(unwritten);
  await relay.finish();
  masking.log();
  return 0;
}
