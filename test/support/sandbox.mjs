// A temporary home with an environment built from scratch, and the built CLI run inside it.
import { execFileSync } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  statSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, posix, resolve } from 'node:path';
import spawn from 'cross-spawn';
import { findProgram } from '../../src/platform/find-program';
import { scratchMachine } from '../../src/proof/conversation';
import { buildFixture, write } from './fixture.mjs';

export const DIST = resolve('dist');
export const CLI = join(DIST, 'cli.cjs');

/** Tests of links, modes and sh scripts are skipped there. */
export const IS_WINDOWS = process.platform === 'win32';

const roots = [];

export function temporaryFolder(name = 'serein-') {
  roots.push(realpathSync(mkdtempSync(join(tmpdir(), name))));
  return roots.at(-1);
}

export function removeTemporaryFolders() {
  for (const root of roots.splice(0)) rmSync(root, { recursive: true, force: true, maxRetries: 5 });
}

function withTools(place) {
  const run = ([program, ...args], options = {}) =>
    spawn.sync(program, args, {
      cwd: place.project,
      encoding: 'utf8',
      maxBuffer: 1 << 28,
      timeout: 150_000,
      ...options,
      env: { ...place.env, ...options.env },
    });
  return {
    ...place,
    machine: { home: place.home, env: place.env, platform: process.platform },
    run,
    serein: (args, options) => run([process.execPath, '--', CLI, ...args], options),
    write: (files) => write(place.home, files),
    read: (name) => readFileSync(join(place.home, name), 'utf8'),
    path: (name) => join(place.home, name),
  };
}

/** Where the system's own programs are, and no agent that this machine's user has installed. */
function systemFolders() {
  if (!IS_WINDOWS) return ['/usr/bin', '/bin'];
  return ['powershell', 'git', 'cmd'].flatMap((name) => findProgram(process, name) ?? []).map(dirname);
}

/** An empty home with a project folder, `shop`. Names in `files` are relative to the home. */
export function newHome(files = {}, { name, env = {} } = {}) {
  const PATH = [dirname(process.execPath), ...systemFolders()].join(delimiter);
  const machine = scratchMachine(temporaryFolder(name), { platform: process.platform, env: { ...process.env, PATH } });
  const project = join(machine.home, 'shop');
  mkdirSync(project);
  write(machine.home, files);
  return withTools({ home: machine.home, project, env: { ...machine.env, ...env } });
}

/** The sample project, with its git history and its secrets. `programs` is a folder to put first on PATH. */
export function newShop(programs) {
  const fixture = buildFixture(temporaryFolder());
  if (programs) fixture.env.PATH = `${programs}:${fixture.env.PATH}`;
  return withTools(fixture);
}

/** Returns a function that puts the folder back as it is now, at the same path. */
export function checkpoint(root) {
  const copy = temporaryFolder();
  execFileSync('cp', ['-a', `${root}/.`, copy]);
  // Something that an agent started may still be writing for a moment.
  const script = 'rm -rf "$2" || { sleep 1; rm -rf "$2"; } && cp -a "$1" "$2"';
  return () => void execFileSync('sh', ['-c', script, 'sh', copy, root], { stdio: 'pipe' });
}

/** What Serein and the agents keep in the home while they run. */
const STATE_FOLDERS = [
  ...['.serein', '.claude', '.claude.json', '.codex', '.pi', '.copilot', '.gemini', '.qwen', '.cline', 'Documents'],
  ...['.config/opencode', '.config/kilo', '.local', '.cache', '.npm'],
];

/** Like `checkpoint`, for a home in which an agent is running: its state and its working folder stay in place. */
export function checkpointAroundAgent({ home, project }) {
  const copy = temporaryFolder();
  execFileSync('cp', ['-a', `${home}/.`, copy]);
  const stays = new Set(STATE_FOLDERS.map((name) => join(home, name)));
  const isEmptied = (path) => path === project || path === join(home, '.config');
  function empty(folder) {
    for (const path of readdirSync(folder).map((name) => join(folder, name))) {
      if (isEmptied(path)) empty(path);
      else if (!stays.has(path)) rmSync(path, { recursive: true, force: true, maxRetries: 5 });
    }
  }
  for (const name of STATE_FOLDERS) rmSync(join(copy, name), { recursive: true, force: true });
  return () => {
    empty(home);
    rmSync(join(home, '.serein/undo'), { recursive: true, force: true });
    execFileSync('cp', ['-a', `${copy}/.`, home]);
  };
}

function entriesUnder(root, prefix) {
  const entries = readdirSync(join(root, prefix), { withFileTypes: true }).map((entry) => {
    const [name, path] = [posix.join(prefix, entry.name), join(root, prefix, entry.name)];
    if (entry.isDirectory()) return { [name]: 'folder', ...entriesUnder(root, name) };
    if (entry.isSymbolicLink()) return { [name]: `link to ${readlinkSync(path)}` };
    return { [name]: `${statSync(path).mode.toString(8)} ${entry.isFile() ? readFileSync(path, 'latin1') : ''}` };
  });
  return Object.assign({}, ...entries);
}

/** Every file, link and folder under `root`, with its mode and bytes. */
export function snapshot(root, triesLeft = 5) {
  try {
    return entriesUnder(root, '');
  } catch (error) {
    // A running guard may rename or remove a file that was just listed.
    if (error.code !== 'ENOENT' || triesLeft === 0) throw error;
    return snapshot(root, triesLeft - 1);
  }
}
