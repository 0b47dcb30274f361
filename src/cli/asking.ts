// Questions on the terminal.
import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { UsageError } from './usage-error';

/** `alternative` is a sentence that names the flags which need no terminal. */
export async function confirm(question: string, alternative: string): Promise<boolean> {
  if (!process.stdin.isTTY)
    throw new UsageError(`There is no terminal to ask in, so nothing was changed. ${alternative}`);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${question} [y/N] `).finally(() => terminal.close());
  return /^y/i.test(answer.trim());
}

/** The lines of a paste come closer together than this. */
const PASTE_MILLISECONDS = 50;

/** Reads a value without showing it. Undefined after Ctrl-C or Ctrl-D. */
export function askHidden(question: string): Promise<string | undefined> {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = createInterface({ input: process.stdin, output: nowhere, terminal: true, historySize: 0 });
  process.stderr.write(question);
  const lines: string[] = [];
  let timer: NodeJS.Timeout | undefined;
  // The rest of a pasted key must not be left for the shell to run.
  terminal.on('line', (line) => {
    lines.push(line);
    clearTimeout(timer);
    timer = setTimeout(() => {
      lines.push(terminal.line);
      terminal.close();
    }, PASTE_MILLISECONDS);
  });
  return new Promise((resolve) => {
    terminal.on('close', () => {
      process.stderr.write('\n');
      resolve(lines.length > 0 ? lines.join('\n').trim() : undefined);
    });
  });
}
