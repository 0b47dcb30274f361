// Starts code-server on loopback with a throwaway home, for `npm start` and the editor tests.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { codeServer } from './tools.mjs';

export const VSIX = resolve('serein.vsix');

/** With these, the editor asks for no host but loopback. */
const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.reduceMotion': 'on',
  'workbench.editor.useModal': 'off',
  'workbench.tips.enabled': false,
  'chat.disableAIFeatures': true,
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'extensions.autoCheckUpdates': false,
  'git.enabled': false,
  'remote.autoForwardPorts': false,
  'security.workspace.trust.startupPrompt': 'never',
};

/** Writes the editor's settings, and gives the flags that keep all of its data under `root`. */
export function editorFlags(root, settings = {}) {
  const file = join(root, 'editor/User/settings.json');
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify({ ...QUIET_SETTINGS, ...settings }));
  return ['--user-data-dir', join(root, 'editor'), '--extensions-dir', join(root, 'extensions')];
}

/** The editor takes its PATH from a login shell, which resets it. */
export const keepPath = ({ HOME, PATH }) =>
  writeFileSync(join(HOME, '.bash_profile'), `export PATH='${PATH.replaceAll("'", "'\\''")}'\n`);

export async function startCodeServer({ root, env: given, settings, flags = [], install = false, command }) {
  const [program, ...args] = [...(command ?? (await codeServer())), ...editorFlags(root, settings)];
  const env = { ...given, EXTENSIONS_GALLERY: '{}' };
  keepPath(env);
  if (install) execFileSync(program, [...args, '--install-extension', VSIX], { env, stdio: 'pipe' });
  const quiet = ['telemetry', 'update-check', 'getting-started-override', 'proxy'].map((what) => `--disable-${what}`);
  const server = spawn(program, [...args, '--bind-addr', '127.0.0.1:0', '--ignore-last-opened', ...quiet, ...flags], {
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const exited = once(server, 'exit');
  const url = await new Promise((found, failed) => {
    createInterface({ input: server.stdout }).on(
      'line',
      (line) => /HTTP server listening on/.test(line) && found(line.match(/http:\S+/)[0]),
    );
    exited.then(() => failed(new Error('code-server did not start.')), failed);
  });
  const stop = async () => {
    process.kill(-server.pid, 'SIGKILL');
    await exited;
  };
  return { url, stop };
}
