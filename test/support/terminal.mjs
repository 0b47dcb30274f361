// Runs the command line as a person at a terminal does.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { CLI } from './sandbox.mjs';

/** Types the keys once, as soon as the screen shows `when`. */
export async function inTerminal(home, line, { when, type }) {
  const command = `exec '${process.execPath}' '${CLI}' ${line}`;
  const terminal = spawn('script', ['-qec', command, '/dev/null'], { cwd: home.project, env: home.env });
  let screen = '';
  terminal.stdout.on('data', (text) => {
    const wasShown = screen.includes(when);
    screen += text;
    if (!wasShown && screen.includes(when)) terminal.stdin.write(type);
  });
  const [status] = await once(terminal, 'close');
  return { status, screen };
}
