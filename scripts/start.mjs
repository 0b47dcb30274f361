// Opens a real editor with the extension, a sample project and a throwaway home.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import spawn from 'cross-spawn';
import { buildFixture } from '../test/support/fixture.mjs';
import { editorFlags, keepPath, startCodeServer, VSIX } from './editor.mjs';
import { which } from './tools.mjs';

/** What a desktop program needs of the real environment. None of these leads to an agent's settings. */
const DESKTOP_VARIABLES = [
  ...['DISPLAY', 'WAYLAND_DISPLAY', 'XAUTHORITY', 'XDG_RUNTIME_DIR'],
  ...['SystemRoot', 'SystemDrive', 'windir', 'ComSpec', 'PATHEXT', 'ProgramFiles', 'ProgramData'],
];

/** On macOS, `code` is on PATH only once the user has asked for that. */
const MACOS_COMMAND = 'Applications/Visual Studio Code.app/Contents/Resources/app/bin/code';

function desktopEditor() {
  const code = which('code') ?? ['/', homedir()].map((folder) => join(folder, MACOS_COMMAND)).find(existsSync);
  // In a remote terminal, `code` only passes requests to the user's real editor.
  return code?.includes('remote-cli') || process.env.WSL_DISTRO_NAME ? undefined : code;
}

const code = desktopEditor();
if (!code && process.platform === 'win32') {
  console.error('Install VS Code first, with its option "Add to PATH". The editor in a browser has no Windows build.');
  process.exit(1);
}

const sample = buildFixture(realpathSync(mkdtempSync(join(tmpdir(), 'serein-'))));
// Empty config folders, so that there are agents to protect on any machine. Windows programs expect the last two.
for (const folder of ['.claude', '.pi/agent', 'AppData/Roaming', 'AppData/Local'])
  mkdirSync(join(sample.home, folder), { recursive: true });
const env = {
  ...sample.env,
  ...Object.fromEntries(DESKTOP_VARIABLES.filter((name) => process.env[name]).map((name) => [name, process.env[name]])),
  PATH: process.env.PATH,
  ...(process.platform === 'win32' && {
    USERPROFILE: sample.home,
    APPDATA: join(sample.home, 'AppData/Roaming'),
    LOCALAPPDATA: join(sample.home, 'AppData/Local'),
    TEMP: sample.tmp,
    TMP: sample.tmp,
  }),
};
const interrupted = Promise.race(['SIGINT', 'SIGTERM'].map((signal) => once(process, signal)));

console.log(`The throwaway home is ${sample.home}. Your own settings are not touched.`);
if (code) {
  keepPath(env);
  const flags = [
    ...editorFlags(sample.root),
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    // The throwaway home has no keychain, and macOS would ask to make one.
    ...(process.platform === 'darwin' ? ['--use-mock-keychain'] : []),
  ];
  const runEditor = (...args) => once(spawn(code, [...flags, ...args], { env, stdio: 'inherit' }), 'exit');
  const [status] = await runEditor('--install-extension', VSIX);
  if (status === 0) await Promise.race([runEditor('--wait', '--new-window', sample.project), interrupted]);
  else process.exitCode = 1;
} else {
  // code-server offers a terminal, so even on loopback it gets a password.
  const password = randomBytes(6).toString('hex');
  const { url, stop } = await startCodeServer({
    root: sample.root,
    env: { ...env, PASSWORD: password },
    install: true,
  });
  console.log(`Open ${url}?folder=${encodeURIComponent(sample.project)}\nPassword: ${password}\nPress Ctrl-C to stop.`);
  await interrupted;
  await stop();
}
rmSync(sample.root, { recursive: true, force: true, maxRetries: 5 });
