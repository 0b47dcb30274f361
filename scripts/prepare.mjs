// Builds on install, and mends two things that npm gets wrong in `npm install --global git+…`.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';

// It leaves the build's own dependencies out.
if (!existsSync('node_modules/esbuild')) {
  execSync('npm ci --global=false --prefix . --include=dev --ignore-scripts --no-audit --no-fund', {
    stdio: 'inherit',
  });
}
await import('./build.mjs');

// It links the package's place to its temporary clone, which it then deletes. This script runs twice,
// and by the second run npm is done with the link.
const place = join(
  process.env.npm_config_global_prefix ?? '',
  process.platform === 'win32' ? '' : 'lib',
  'node_modules/serein',
);
const isPacking = existsSync('node_modules/.prepared');
if (basename(process.cwd()).startsWith('git-clone') && existsSync(place) && realpathSync(place) === realpathSync('.')) {
  if (isPacking) unlinkSync(place);
  mkdirSync(isPacking ? place : 'node_modules/.prepared');
}
