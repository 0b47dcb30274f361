// Everything that this system can run, from a fresh clone: the tools install while the linter and the packager run.
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import spawn from 'cross-spawn';
import { reasonToLeaveOut } from './test-selection.mjs';
import { agents, chromium, codeServer, fish, postgres, powerShell, shellPrograms } from './tools.mjs';

async function run(program, ...args) {
  const [status] = await once(spawn(program, args, { stdio: 'inherit' }), 'exit');
  if (status !== 0) process.exit(status ?? 1);
}

async function checkAndPackage() {
  for (const script of ['lint', 'types', 'package']) await run('npm', 'run', script);
}

/** Gives the names of the tools that could not be had. On Linux, one that is missing is an error. */
async function installTools() {
  if (process.platform === 'win32') return [];
  if (process.platform === 'linux') {
    await Promise.all([
      agents().then(codeServer).then(powerShell).then(fish).then(postgres),
      shellPrograms().then(chromium),
    ]);
    return [];
  }
  const missing = [];
  for (const [name, install] of Object.entries({ powerShell, fish, postgres, shellPrograms })) {
    await install().catch((error) => {
      console.log(error.message);
      missing.push(name);
    });
  }
  return missing;
}

const [missingTools] = await Promise.all([installTools(), checkAndPackage()]);
const files = readdirSync('test', { recursive: true })
  .filter((name) => name.endsWith('.test.mjs'))
  .map((name) => `test/${name.replaceAll('\\', '/')}`)
  .map((path) => ({
    path,
    reason: reasonToLeaveOut({ path, source: readFileSync(path, 'utf8') }, process.platform, missingTools),
  }));

const leftOut = files.filter(({ reason }) => reason);
process.on('exit', () => {
  if (leftOut.length > 0) console.log('Left out on this machine:');
  for (const { path, reason } of leftOut) console.log(`  ${path}: ${reason}`);
  console.log('The Windows build has tests of its own: npm run test:windows');
});
await run('npx', 'vitest', 'run', ...leftOut.flatMap(({ path }) => ['--exclude', path]));
