// Serves one agent's sh clients over named pipes in a folder of ~/.serein/run, for as long as that agent runs.

import { once } from 'node:events';
import { fstatSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { attempt } from '../../platform/files';
import type { Machine } from '../../platform/machine';
import { isRunning } from '../../platform/processes';
import type { Responder } from './lines';
import { answerLookRequests, LOOK_PIPE } from './look-request';
import { PipePair, pipesOf } from './pipe-pair';
import { hasReader, holdPipe, LIFE_SIGN, makePipes, makeRunFolder } from './run-folder';
import { PAIR_NUMBERS } from './sh-client';
import { whileNeeded } from './watchdog';

/** A rename is atomic, so of several guards that start at once, one wins. False for the others. */
function publish(prepared: string, folder: string): boolean {
  const rename = (): boolean => attempt(() => renameSync(prepared, folder) ?? true) ?? false;
  if (rename()) return true;
  if (hasReader(join(folder, LIFE_SIGN))) return false;
  // Set aside in one step: a client must never find half of a folder.
  attempt(() => renameSync(folder, `${prepared}-stale`));
  const isPublished = rename();
  attempt(() => rmSync(`${prepared}-stale`, { recursive: true, force: true }));
  return isPublished;
}

/** Resolves when the agent has ended, Serein was removed, or another guard serves the agent. */
export async function serveFifos(
  machine: Machine,
  agent: { readonly name: string; readonly processId: number },
  { respond, lookForLosses }: { readonly respond: Responder; readonly lookForLosses: () => Promise<void> },
  onReady: () => void,
): Promise<void> {
  const folder = join(makeRunFolder(machine), agent.name);
  const prepared = mkdtempSync(`${folder}-`);
  const pairs = PAIR_NUMBERS.map((number) => new PipePair(folder, number, respond));
  let lifeSign: number;
  let lookPipe: number;
  try {
    const ownPipes = [LIFE_SIGN, LOOK_PIPE].map((name) => join(prepared, name));
    await makePipes(machine, [...ownPipes, ...PAIR_NUMBERS.flatMap((at) => pipesOf(prepared, at))]);
    lifeSign = holdPipe(join(prepared, LIFE_SIGN));
    lookPipe = holdPipe(join(prepared, LOOK_PIPE));
    for (const pair of pairs) pair.listen(prepared);
    if (!publish(prepared, folder)) return;
  } finally {
    rmSync(prepared, { recursive: true, force: true });
  }
  onReady();
  answerLookRequests(folder, lookPipe, lookForLosses);

  const isPublished = (): boolean => fstatSync(lifeSign).nlink > 0;
  const toldToEnd = once(new Socket({ fd: lifeSign, readable: true, writable: false }), 'data');
  const unneeded = whileNeeded(machine, async () => {
    if (!isRunning(agent.processId) || !isPublished()) return false;
    // Where no new pipes can be made, the pair stays taken, and the others serve.
    for (const pair of pairs) await pair.reclaimIfAbandoned(machine).catch(() => {});
    return true;
  });
  await Promise.race([toldToEnd, unneeded]);
  if (isPublished()) rmSync(folder, { recursive: true, force: true });
}
