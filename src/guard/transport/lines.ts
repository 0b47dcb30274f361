import type { Readable } from 'node:stream';

/** Gives the text to send back for a request. It never rejects. */
export type Responder = (request: string) => Promise<string>;

/** Calls `take` for each line, one after the other. Node's readline would also split at U+2028, which JSON leaves raw. */
export function onLines(source: Readable, take: (line: string) => Promise<unknown>): void {
  let unfinished: string[] = [];
  let queue: Promise<unknown> = Promise.resolve();
  source.setEncoding('utf8').on('error', () => {});
  source.on('data', (chunk: string) => {
    const pieces = chunk.split('\n');
    const rest = pieces.pop() ?? '';
    for (const piece of pieces) {
      const line = unfinished.join('') + piece;
      unfinished = [];
      queue = queue.then(() => take(line));
    }
    unfinished.push(rest);
  });
}
