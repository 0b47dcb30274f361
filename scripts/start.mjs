// Opens a real editor with the extension, a sample project and a throwaway home.
import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildFixture } from '../test/support/fixture.mjs';
import { editorFlags, keepPath, startCodeServer, VSIX } from './editor.mjs';
import { which } from './tools.mjs';

const sample = buildFixture(realpathSync(mkdtempSync(join(tmpdir(), 'serein-'))));
// Empty config folders, so that there are agents to protect on any machine.
for (const folder of ['.claude', '.pi/agent']) mkdirSync(join(sample.home, folder), { recursive: true });
const forDesktop = Object.entries(process.env).filter(([name]) =>
  /^(DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR|SystemRoot|ComSpec|PATHEXT)$/i.test(name),
);
const env = { ...sample.env, ...Object.fromEntries(forDesktop), PATH: process.env.PATH, USERPROFILE: sample.home };
// In a remote terminal, `code` only passes requests to the user's real editor.
const code = which('code')?.includes('remote-cli') || process.env.WSL_DISTRO_NAME ? undefined : which('code');
const interrupted = Promise.race(['SIGINT', 'SIGTERM'].map((signal) => once(process, signal)));

console.log(`The throwaway home is ${sample.home}. Your own settings are not touched.`);
if (code) {
  keepPath(env);
  const shell = process.platform === 'win32';
  const flags = [...editorFlags(sample.root), ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];
  const quoted = (words) => (shell ? words.map((word) => `"${word}"`) : words);
  const [program] = quoted([code]);
  execFileSync(program, quoted([...flags, '--install-extension', VSIX]), { env, shell, stdio: 'inherit' });
  const editor = spawn(program, quoted([...flags, '--wait', '--new-window', sample.project]), {
    env,
    shell,
    stdio: 'inherit',
  });
  await Promise.race([once(editor, 'exit'), interrupted]);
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
