// What the launcher runs for a command: cli.cjs, with the bytecode that earlier commands have left beside it.
import { join } from 'node:path';
import { compileBundle } from '../guard/bytecode';

const cli = compileBundle(join(__dirname, 'cli.cjs'));

process.on('exit', () => {
  // Help and wrong usage end otherwise. They run little of a command's code, and the word may be no command at all.
  const hasRun = process.exitCode === 0 || process.exitCode === 1;
  if (hasRun) cli.saveAfter(process.argv[2] ?? '');
});
cli.run();
