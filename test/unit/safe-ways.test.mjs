// `serein keys`, `set` and `run`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { token } from '../support/fixture.mjs';
import { leaks } from '../support/oracle.mjs';
import { CLI, newHome, newShop } from '../support/sandbox.mjs';
import { inTerminal } from '../support/terminal.mjs';

const secret = token(32);
const project = (files = {}) => newHome({ 'shop/.env': `# Mine\nPORT=3000 # web\nAPI_KEY=${secret}\n`, ...files });

describe('keys', () => {
  test('lists set, empty and missing names, with only plainly harmless values', () => {
    const home = project({
      'shop/.env.local': `EMPTY=\nMAGIC=opensesame\nDB_PIN=1234\nVITE_COPY=${secret}\n`,
      'shop/.env.example': 'PORT=\nMAGIC=\nSENTRY_DSN=\n',
    });
    const { files } = JSON.parse(home.serein(['keys', '--json']).stdout);
    expect(files.map(({ file, keys }) => [file, ...keys.map((key) => Object.values(key).join(' '))])).toEqual([
      ['.env', 'PORT set 3000', 'API_KEY set 32', 'SENTRY_DSN missing'],
      [
        '.env.local',
        'EMPTY empty',
        'MAGIC set 10',
        'DB_PIN set 4',
        'VITE_COPY set [serein:API_KEY]',
        'SENTRY_DSN missing',
      ],
    ]);
    expect(home.serein(['keys', '.env.gone'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('does not exist'),
    });
  });

  test('shows nothing of a multi-line key', () => {
    const shop = newShop();
    const { stdout } = shop.serein(['keys']);
    expect([leaks(stdout, shop.secrets), stdout]).toEqual([false, expect.stringMatching(/JWT_PRIVATE_KEY +set/)]);
  });
});

describe('set', () => {
  test('changes a setting in place, adds one, and adds an empty entry', () => {
    const home = project();
    for (const setting of ['PORT=4000', 'TITLE=My shop #1', 'NEW_TOKEN', 'API_KEY'])
      expect(home.serein(['set', setting]).status).toBe(0);
    expect(home.read('shop/.env')).toBe(`# Mine\nPORT=4000 # web\nAPI_KEY=${secret}\nTITLE='My shop #1'\nNEW_TOKEN=\n`);
    home.serein(['set', 'A=1', '--file', '.env.test']);
    expect(statSync(home.path('shop/.env.test')).mode & 0o777).toBe(0o600);
  });

  test('keeps UTF-16 and CRLF', () => {
    const saved = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');
    const home = project({ 'shop/.env': saved('NOM=Zoé\r\nPORT=1') });
    home.serein(['set', 'A=b']);
    expect(readFileSync(home.path('shop/.env'))).toEqual(saved('NOM=Zoé\r\nPORT=1\r\nA=b\r\n'));
  });

  test('fills an empty entry so that a shell can read it, and leaves UTF-16 with no mark alone', () => {
    const home = project({ 'shop/.env': 'A= # note\n', 'shop/b.env': Buffer.from('A=1\n', 'utf16le') });
    home.serein(['set', 'A=2']);
    expect([home.read('shop/.env'), home.serein(['set', 'A=2', '--file', 'b.env']).status]).toEqual([
      'A=2 # note\n',
      1,
    ]);
  });

  test.each([
    [['API_KEY=other'], 1],
    [[`COPY=${secret}`, '--file', '.env.example'], 1],
    [['A=1', '--file', 'package.json'], 1],
    [['A B=1'], 2],
    [[], 2],
  ])('refuses, case %#', (args, status) => {
    const home = project();
    const before = home.read('shop/.env');
    const result = home.serein(['set', ...args]);
    expect([result.status, home.read('shop/.env'), leaks(result.stdout + result.stderr, [secret])]).toEqual([
      status,
      before,
      false,
    ]);
  });
});

describe('run', () => {
  const run = (home, script, { flags = [], ...options } = {}) =>
    home.serein(['run', ...flags, '--', 'sh', '-c', script], options);
  const start = (home, code) =>
    spawn(process.execPath, [CLI, 'run', '--', process.execPath, '-e', code], { cwd: home.project, env: home.env });

  test('loads .env, then .env.local; what is set wins; other files need --env-file', () => {
    const home = project({
      'shop/.env': 'A=1\nB=1\nC=1\nURL=http://h:${A}\n',
      'shop/.env.local': 'B=2\nC=2\n',
      'shop/.env.production': 'D=4\n',
    });
    const script = 'echo "$A $B $C $D $URL"';
    expect(run(home, script, { env: { C: '3' } })).toMatchObject({ stdout: '1 2 3  http://h:1\n', stderr: '' });
    expect(run(home, script, { flags: ['--env-file', '.env.production'] }).stdout).toBe('1 2 2 4 http://h:1\n');
    expect(run(home, script, { flags: ['--no-env'] }).stdout).toBe('    \n');
    expect(run(home, script, { flags: ['--env-file', 'gone'] })).toMatchObject({ status: 1, stdout: '' });
  });

  test('a reference gets the value that wins, or its default', () => {
    const home = project({
      'shop/.env': 'A=1\nB=${A}-${C}-${U:-${A}}-\\${A}-${U}\nD=x\nE=${F}\nF=${E}\n',
      'shop/.env.local': 'A=2\nC=3\nD=${D}y\n',
      'shop/more.env': 'G=${A}',
    });
    expect(run(home, 'echo "$B $D"').stdout).toBe('2-3-2-${A}-${U} xy\n');
    expect(home.run([CLI, 'run', '--env-file', 'more.env', '--', 'printenv', 'G']).stdout).toBe('2\n');
  });

  test('masks both streams, and keeps input, other bytes and the exit status', () => {
    const home = project();
    expect(run(home, 'echo "$API_KEY"; echo "$API_KEY" > /dev/stderr; exit 3')).toMatchObject({
      status: 3,
      stdout: '[serein:API_KEY]\n',
      stderr: '[serein:API_KEY]\n',
    });
    const bytes = Buffer.from(Array.from({ length: 700_000 }, (_, at) => (at * 7) % 256));
    expect(run(home, 'cat', { input: bytes, encoding: 'buffer' }).stdout.equals(bytes)).toBe(true);
    expect(home.serein(['run', '--', 'no-such-program'])).toMatchObject({
      status: 127,
      stderr: expect.stringContaining('no-such-program: command not found'),
    });
    expect(home.serein(['run', 'ls', '--', 'a']).status).toBe(2);
  });

  test.each(['SIGTERM', 'SIGUSR1'])('streams while the command runs, and passes %s on', async (signal) => {
    const child = start(
      project(),
      `process.on('${signal}', () => process.exit(7)); process.stdout.write('up ' + process.env.API_KEY); setTimeout(() => {}, 60000)`,
    );
    expect(String(await once(child.stdout, 'data'))).toBe('up [serein:API_KEY]');
    child.kill(signal);
    expect(await once(child, 'exit')).toEqual([7, null]);
    expect(run(project(), `kill -${signal.slice(3)} $$`).signal).toBe(signal);
  });

  test.each(['', '< /dev/null'])('Ctrl-C reaches a command once, with its input as in "%s"', async (redirection) => {
    const home = project({
      'shop/server.js': `let heard = 0;
        const waiting = setTimeout(() => {}, 60000);
        process.on('SIGINT', () => heard++ || setTimeout(() => clearTimeout(waiting), 500));
        process.on('exit', () => console.log('heard', heard));
        console.log('up');`,
    });
    const { screen } = await inTerminal(home, `run -- node server.js ${redirection}`, { when: 'up', type: '\x03' });
    expect(screen).toContain('heard 1');
  });

  test('masks the values of a file that the command removes at once', () => {
    expect(run(project(), 'cut -d= -f2 .env; rm .env', { flags: ['--no-env'] }).stdout).toContain('[serein:API_KEY]');
  });

  test('ends when its reader does', () => {
    expect(project().run(['sh', '-c', `'${process.execPath}' '${CLI}' run -- yes | head -1`]).stdout).toBe('y\n');
  });

  test.runIf(process.platform === 'linux')('fails where its output cannot be written', () => {
    const { status, stderr } = project().run(['sh', '-c', `'${process.execPath}' '${CLI}' run -- echo a >/dev/full`]);
    expect([status, stderr]).toEqual([1, expect.stringContaining('could not be written (ENOSPC)')]);
  });

  test('leaves a server running in the background, and goes on masking it', async () => {
    const home = project();
    const server = `printf 'up %.9s' "$API_KEY"; read go < go; echo "\${API_KEY#?????????}"; echo "$API_KEY" >&2; echo on`;
    const script = `mkfifo go; (${server}) & rm .env; exit 3`;
    const child = spawn(process.execPath, [CLI, 'run', '--', 'sh', '-c', script], { cwd: home.project, env: home.env });
    const output = Promise.all([text(child.stdout), text(child.stderr)]);
    expect(await once(child, 'exit')).toEqual([3, null]);
    home.run(['sh', '-c', 'echo > go'], { timeout: 10_000 });
    expect(await output).toEqual(['up [serein:API_KEY]\non\n', '[serein:API_KEY]\n']);
  });

  test.runIf(process.platform === 'linux')('works with no /dev/fd', () => {
    const home = project();
    const withoutDevFd = ['unshare', '-rm', 'sh', '-c', 'mount -t tmpfs none /dev && : > /dev/null && exec "$@"', 'sh'];
    const script = 'test -e /dev/fd || echo "$API_KEY"; echo "$API_KEY" > /proc/self/fd/2; exit 3';
    expect(home.run([...withoutDevFd, process.execPath, CLI, 'run', '--', 'sh', '-c', script])).toMatchObject({
      status: 3,
      stdout: '[serein:API_KEY]\n',
      stderr: '[serein:API_KEY]\n',
    });
  });

  test("masks a key that is saved while it runs, the home's keys, and what a secret manager prints", () => {
    const [late, inHome, printed] = [token(32), token(40), token(24)];
    const home = project({
      '.aws/credentials': `[default]\naws_secret_access_key = ${inHome}\n`,
      'bin/op': `#!/bin/sh\necho ${printed}`,
    });
    const script = 'echo up; sleep 0.2; echo "LATE_KEY=$LATE" > .env.local; echo "$LATE $OTHER"';
    expect(run(home, script, { env: { LATE: late, OTHER: inHome } }).stdout).toMatch(
      /^up\n\[serein:LATE_KEY\] \[serein:\S+\]\n$/,
    );
    const PATH = `${home.path('bin')}:${home.env.PATH}`;
    expect(home.serein(['run', '--', 'op', 'read', 'op://a/b/c'], { env: { PATH } }).stdout).toMatch(
      /^\[serein:\S+\]\n$/,
    );
  });

  test("through the launcher, the command gets the caller's environment", () => {
    const home = project();
    home.serein(['protect', '--yes', '--agent', 'pi']);
    const { stdout } = home.run([home.path('.serein/bin/serein'), 'run', '--', 'env'], {
      env: { NODE_OPTIONS: '--bad' },
    });
    expect(stdout.split('\n').filter((line) => /NODE|SEREIN_/.test(line))).toEqual(['NODE_OPTIONS=--bad']);
  });
});
