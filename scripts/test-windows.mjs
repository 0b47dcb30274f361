// Runs test/windows on Windows itself, or under Wine on Linux. An argument selects tests by name.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { TOOLS, which } from './tools.mjs';

const isWindows = process.platform === 'win32';
const canSetUpWine =
  process.platform === 'linux' &&
  process.arch === 'x64' &&
  process.getuid() === 0 &&
  ['apt-get', 'micromamba', 'unshare', 'ip'].every(which);
if (!isWindows && !canSetUpWine) {
  console.error('These tests need Windows, or root on x86-64 Debian with micromamba, unshare and ip, to set Wine up.');
  process.exit(1);
}

await import('./build.mjs');
// The suite is bundled, since the test tools in node_modules are built for this system alone.
const folder = mkdtempSync(join(tmpdir(), 'serein-windows-'));
// The filter keeps Node 22 from crashing on Windows where a path holds an accent.
for (const name of ['dist', 'package.json']) cpSync(name, join(folder, name), { recursive: true, filter: () => true });
await build({
  entryPoints: { suite: 'test/windows/suite.mjs', start: 'scripts/start.mjs' },
  outdir: folder,
  outExtension: { '.js': '.mjs' },
  bundle: true,
  platform: 'node',
  format: 'esm',
  mainFields: ['module', 'main'],
  banner: { js: "const require = (await import('node:module')).createRequire(import.meta.url);" },
  logLevel: 'warning',
});

const options = ['--test-reporter=spec', ...process.argv.slice(2).map((name) => `--test-name-pattern=${name}`)];
const lab = join(TOOLS, 'wine');
const [program, ...args] = isWindows
  ? [process.execPath, ...options, join(folder, 'suite.mjs')]
  : ['bash', 'scripts/wine.sh', lab, folder, ...options, 'C:\\serein\\suite.mjs'];
const { status } = spawnSync(program, args, { stdio: 'inherit' });
rmSync(folder, { recursive: true, force: true });
process.exit(status ?? 1);
