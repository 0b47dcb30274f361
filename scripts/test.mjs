// Everything, from a fresh clone: the tools install while the linter and the packager run.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { agents, chromium, codeServer, fish, postgres, powerShell, shellPrograms } from './tools.mjs';

async function run(command) {
  const [status] = await once(spawn(command, { shell: true, stdio: 'inherit' }), 'exit');
  if (status !== 0) process.exit(status ?? 1);
}

await Promise.all([
  run('npm run lint && npm run types && npm run package'),
  agents().then(codeServer).then(powerShell).then(fish).then(postgres),
  shellPrograms().then(chromium),
]);
await run('npx vitest run');
