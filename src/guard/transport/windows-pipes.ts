// On Windows a named pipe is no file, so a file in ~/.serein/run gives its name. Only its owner may write to it.
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { attempt, readText } from '../../platform/files';
import { isRunning } from '../../platform/processes';

/** The pipe that this file names, while its process lives. After that, anybody could take the name. */
export function pipeNamedIn(path: string): string | undefined {
  const [owner, pipe] = readText(path)?.split(' ') ?? [];
  return pipe && isRunning(Number(owner)) ? pipe : undefined;
}

/** Gives a function that stops listening, or undefined where another process already listens under this file. */
export async function listenOnPipe(path: string, serve: (client: Socket) => void): Promise<(() => void) | undefined> {
  const pipe = `\\\\.\\pipe\\serein-${crypto.randomUUID()}`;
  const server = createServer(serve).unref();
  await once(server.listen(pipe), 'listening');
  const isLeftOver = readText(path) && !pipeNamedIn(path);
  if (isLeftOver) attempt(() => rmSync(path));
  // Of two guards that start together, only one can create the file.
  attempt(() => writeFileSync(path, `${process.pid} ${pipe}`, { flag: 'wx' }));
  const close = (): void => {
    server.close();
    if (pipeNamedIn(path) === pipe) attempt(() => rmSync(path));
  };
  if (pipeNamedIn(path) === pipe) return close;
  close();
  return undefined;
}
