// `serein init`, `set`, `unset`, `restore` and `--help`, as a user runs them.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { AGENTS } from '../../src/agents/setups';
import { instructionFor } from '../../src/core/instruction';
import { isDotenvFile } from '../../src/env-files/format';
import { envFileFor } from '../../src/env-files/project';
import { withoutSetting, withSetting } from '../../src/env-files/setting';
import { keepCopy } from '../../src/state/kept-copies';
import { token } from '../support/fixture.mjs';
import { leaks } from '../support/oracle.mjs';
import { CLI, newHome } from '../support/sandbox.mjs';
import { inTerminal } from '../support/terminal.mjs';

const secret = token(32);
const ENV = `# Mine\r\nAPI_KEY=${secret} # paid\r\nPORT=3000\r\n`;
const COMMIT = 'git -c user.name=Dev -c user.email=dev@example.com commit -qm files';

/** A repository in which `tracked` is committed. */
function repository(files, tracked = {}) {
  const inShop = (named) => Object.fromEntries(Object.entries(named).map(([name, text]) => [`shop/${name}`, text]));
  const home = newHome(inShop({ 'README.md': '', ...tracked }));
  home.run(['sh', '-c', `git init -q --template= && git add -A && ${COMMIT}`]);
  home.write(inShop(files));
  const output = (args, options) => {
    const { status, stdout, stderr } = home.serein(args, options);
    expect(leaks(stdout + stderr, [secret])).toBe(false);
    return `${status} ${stdout}${stderr}`;
  };
  return { ...home, output, toCommit: () => home.run(['git', 'add', '-An']).stdout };
}

describe('init', () => {
  test('creates ignored, private files from templates, lists what is left, and never overwrites', () => {
    const template = '# Shop\r\nPORT=3000\r\nAPI_KEY=your-key-here\r\nAUTH_SECRET=\r\n';
    const home = repository(
      {},
      {
        '.env.example': template,
        '.env.production.example': 'A=\n',
        'web/package.json': '{"dependencies":{"next":"1"}}',
        'web/env.sample': 'B=1\n',
        'examples/demo/.env.example': 'C=\n',
      },
    );
    expect(home.output(['init'])).toMatch(
      /^0 .*fill in:\n +\.env +API_KEY +placeholder\n +\.env +AUTH_SECRET +empty\nUse/s,
    );
    expect([home.read('shop/.env'), home.read('shop/web/.env.local')]).toEqual([template, 'B=1\n']);
    expect(statSync(home.path('shop/.env')).mode & 0o777).toBe(0o600);
    expect(home.toCommit()).toBe("add '.gitignore'\nadd 'web/.gitignore'\n");
    expect(['.env.production', 'examples/demo/.env'].filter((name) => existsSync(home.path(`shop/${name}`)))).toEqual(
      [],
    );
    home.write({ 'shop/.env': ENV });
    expect([home.output(['init', '.env']), home.read('shop/.env')]).toEqual([
      expect.stringMatching(/^0 .*left as/),
      ENV,
    ]);
    expect(home.output(['init', 'README.md'])).toMatch(/^1 /);
  });

  test('in a worktree, copies the files of the main checkout', () => {
    const home = repository(
      { '.env': ENV, 'api/.dev.vars': 'A=1\n' },
      { '.gitignore': '.env\n.dev.vars\n', '.env.example': 'API_KEY=\n', 'api/index.js': '' },
    );
    home.run(['git', 'worktree', 'add', '-q', '../fix']);
    expect(home.output(['init'], { cwd: home.path('fix') })).toMatch(/^0 Created .env from the main checkout/);
    expect([home.read('fix/.env'), home.read('fix/api/.dev.vars')]).toEqual([ENV, 'A=1\n']);
  });
});

describe('set', () => {
  test.each([
    [{ '.env.local': 'A=1' }, {}, true, '.env.local'],
    [{ '.env.local': 'A=1', '.env': 'B=1' }, {}, true, '.env'],
    [{ '.env.local': 'NAME=1', '.env': 'NAME=1' }, {}, true, '.env.local'],
    [{ '.dev.vars': 'A=1' }, {}, true, '.dev.vars'],
    [{}, { '.env': 'NAME=' }, true, '.env.local'],
    [{}, { '.env': 'NAME=' }, false, '.env'],
    [{}, { '.gitignore': '.env*.local' }, true, '.env.local'],
    [{ '.env/pyvenv.cfg': '' }, {}, true, '.env.local'],
    [{ 'app.env': 'A=1', 'prod.env': 'NAME=1' }, {}, true, 'app.env'],
    [
      { 'package.json': '{"scripts":{"dev":"node --env-file=etc/dev.env a"}}', 'etc/dev.env': '' },
      {},
      true,
      'etc/dev.env',
    ],
    [{ '.env': 'A=1', '.env.local': '' }, { '.gitignore': '.env.local' }, true, '.env.local'],
    [{}, {}, true, '.env'],
  ])(
    'chooses the file that the project uses, from a subfolder too, case %#',
    async (files, tracked, isSecret, name) => {
      const home = repository({ 'src/a.js': '', 'package.json': '{}', ...files }, tracked);
      expect(await envFileFor(home.machine, home.path('shop/src'), 'NAME', isSecret)).toBe(home.path(`shop/${name}`));
    },
  );

  test('puts no secret where git would take it', () => {
    const home = repository({ '.env.local': '' }, { '.env': 'PORT=1\n', '.gitignore': '.env*\n!.env\n!.env.local' });
    expect(home.output(['set', `API_KEY=${secret}`, '--file', '.env'])).toMatch(/^1 .*Git tracks/);
    expect(home.output(['set', 'AUTH_SECRET', '--generate'])).toMatch(
      /^0 AUTH_SECRET is set in .env.local.\n.gitignore/,
    );
    expect([home.read('shop/.env.local'), home.toCommit()]).toEqual([
      expect.stringMatching(/^AUTH_SECRET=[\da-f]{64}\n$/),
      "add '.gitignore'\n",
    ]);
  });

  test.each([
    ['appsettings.json', '{"Password":"a"}', false],
    ['local_settings.py', 'SECRET_KEY="a"', false],
    ['master.key', 'ABC=', false],
    ['.env.yaml', 'A: 1', false],
    ['.env.prod', '{\n"A": "1"}', false],
    ['.env.prod', 'A=ENC[a]\nsops_mac=ENC[b]', false],
    ['credentials', '[default]\nkey = a', false],
    ['token', 'YWJjZA==', false],
    ['token', '', false],
    ['app.conf', '# Mine\nexport A=1\nB="2"\n', true],
    ['.envrc', 'use nix\n[ -f a ] && export A=1', true],
    ['prod.env', '', true],
  ])('tells whether %s is a dotenv file, case %#', (name, text, expected) => {
    expect(isDotenvFile(`/shop/${name}`, text)).toBe(expected);
  });

  test('leaves a protected file of another format alone', () => {
    const home = repository({ 'app.json': `{"Password":"${secret}"}` });
    home.write({ '.serein/policy.json': '{"version":1,"protectedFiles":["app.json"]}' });
    expect(home.output(['set', 'Level=Debug', '--file', 'app.json'])).toMatch(/^1 .*NAME=VALUE lines/);
    expect(home.read('shop/app.json')).toBe(`{"Password":"${secret}"}`);
  });

  test('takes a value from a pipe over a placeholder, but not an empty one', () => {
    const home = repository({ '.env': 'HOOK_SECRET=your-key-here\n' });
    expect(home.output(['set', 'HOOK_SECRET', '--stdin'], { input: '\n' })).toMatch(/^1 .*empty/);
    expect(home.output(['set', 'HOOK_SECRET', '--stdin'], { input: `${secret}\r\n` })).toMatch(/^0 /);
    expect(home.read('shop/.env')).toBe(`HOOK_SECRET=${secret}\n`);
  });

  const setOnTerminal = (home) => inTerminal(home, 'set API_KEY', { when: '(hidden): ', type: `${secret}\r` });

  test('on a terminal, asks for the value and does not show it', async () => {
    const home = repository({ '.env': 'API_KEY=\n' });
    const { status, screen } = await setOnTerminal(home);
    expect([status, home.read('shop/.env'), leaks(screen, [secret])]).toEqual([0, `API_KEY=${secret}\n`, false]);
  });

  test('on a terminal, does not ask for a value that it would refuse', async () => {
    const { status, screen } = await setOnTerminal(repository({ '.env': `API_KEY=${token(32)}\n` }));
    expect([status, screen.includes('add --replace'), screen.includes('(hidden)')]).toEqual([1, true, false]);
  });

  test('a mask goes neither under a public name nor into a template, and stays in no file', async () => {
    const home = repository({ '.env': ENV });
    expect(home.output(['set', 'NEXT_PUBLIC_SECRET_KEY=[serein:API_KEY]'])).toMatch(/^1 .*public name/);
    expect(home.output(['set', 'COPY=[serein:API_KEY]', '--file', '.env.example'])).toMatch(/^1 .*not protected/);
    const waiting = spawn(process.execPath, [CLI, 'set', 'COPY=[serein:API_KEY]'], {
      cwd: home.project,
      env: home.env,
    });
    await expect.poll(() => home.read('shop/.env'), { timeout: 30_000, interval: 10 }).toContain('COPY');
    waiting.kill('SIGTERM');
    expect(String(await once(waiting.stderr, 'data'))).toMatch(/ask the user to run `.* set COPY --file .env`/);
    expect(home.read('shop/.env')).toBe(ENV);
  });

  test('commands that run side by side lose nothing', async () => {
    const home = repository({ '.env': ENV });
    const names = ['A_KEY', 'B_KEY', 'C_KEY'];
    const start = (name) =>
      spawn(process.execPath, [CLI, 'set', name, '--generate'], { cwd: home.project, env: home.env });
    await Promise.all(names.map((name) => once(start(name), 'exit')));
    expect(
      home
        .read('shop/.env')
        .match(/^._KEY/gm)
        .sort(),
    ).toEqual(names);
    expect([home.read('shop/.gitignore'), existsSync(home.path('shop/.serein-lock'))]).toEqual(['/.env\n', false]);
  });

  test('changes and removes entries whole, and nothing beside them', () => {
    expect(withSetting(`A_KEY=${secret}#rest # note\n`, 'A_KEY', 'b')).toBe('A_KEY=b # note\n');
    expect(withoutSetting('\uFEFFA="x\r\ny" # a\r\n# A=0\r\nB=1\r\nexport A=2', 'A')).toBe('\uFEFF# A=0\r\nB=1\r\n');
    expect(() => withoutSetting('export A=1 B=2\n', 'A')).toThrow(/shares line 1/);
  });
});

describe('restore', () => {
  test('undoes --replace and unset, and keeps what it replaces', () => {
    const home = repository({ '.env': ENV });
    expect(home.output(['set', 'API_KEY', '--generate'])).toMatch(/^1 .*--replace/);
    expect(home.output(['set', 'API_KEY', '--generate', '--replace'])).toMatch(/^0 .*restore/s);
    expect(home.read('shop/.env')).toMatch(/^# Mine\r\nAPI_KEY=[\da-f]{64} # paid\r\nPORT=3000\r\n$/);
    const replaced = `${home.read('shop/.env')}LATER=1\r\n`;
    home.write({ 'shop/.env': replaced });
    expect(home.output(['restore', '--list'])).toMatch(/^0 +\.env .* API_KEY\n$/);
    expect([home.output(['restore']), home.read('shop/.env')]).toEqual([
      expect.stringMatching(/^2 .*--yes/s),
      replaced,
    ]);
    expect([home.output(['restore', '--yes']), home.read('shop/.env')]).toEqual([
      expect.stringMatching(/^0 .*later changes to LATER\./s),
      ENV,
    ]);
    expect(home.output(['restore', '--yes'])).toBe('0 There is nothing to restore.\n');
    home.output(['restore', '.env', '--yes']);
    expect(home.read('shop/.env')).toBe(replaced);
  });

  test.each([[[]], [['api']]])('brings back the folder and the mode, and only for this project, given %j', (named) => {
    const home = repository({ 'api/.env': ENV });
    home.write({ 'other/a': '' });
    expect(home.output(['unset', 'API_KEY', '--file', 'api/.env'])).toMatch(/^0 API_KEY is removed/);
    expect(home.read('shop/api/.env')).toBe('# Mine\r\nPORT=3000\r\n');
    rmSync(home.path('shop/api'), { recursive: true });
    expect(home.output(['restore', '--yes'], { cwd: home.path('other') })).toMatch(
      /nothing to restore.*other folders/s,
    );
    home.output(['restore', ...named, '--yes']);
    expect([home.read('shop/api/.env'), statSync(home.path('shop/api/.env')).mode & 0o777]).toEqual([ENV, 0o644]);
  });

  test('of two changes to a file, it names the one that the next restore undoes', () => {
    const both = `${ENV}MAIL_TOKEN=${token(32)}\r\n`;
    const home = repository({ '.env': both });
    for (const name of ['API_KEY', 'MAIL_TOKEN']) home.output(['set', name, '--generate', '--replace']);
    expect(home.output(['restore', '--yes'])).toMatch(/^0 .*Another copy holds the former API_KEY\./s);
    home.output(['restore', '.env', '--yes']);
    expect(home.read('shop/.env')).toBe(both);
  });

  test.each([
    [token(32), true],
    ['your-key-here', false],
  ])('it names a key that was filled in again since the loss, case %#', (value, isNamed) => {
    const home = repository({ '.env': `API_KEY=${value}\n` });
    const about = { path: home.path('shop/.env'), project: home.project, mode: 0o600, names: ['API_KEY'] };
    keepCopy(home.machine, { ...about, reason: 'lost', bytes: Buffer.from(ENV) });
    for (const args of [['restore'], ['restore', '--yes']])
      expect(home.output(args).includes('later changes to API_KEY.')).toBe(isNamed);
  });

  test('with no file, leaves an old change that was made on purpose', () => {
    const home = repository({ '.env': 'PORT=1\n' });
    const about = { path: home.path('shop/.env'), project: home.project, mode: 0o600, names: ['API_KEY'] };
    vi.useFakeTimers({ now: Date.now() - 24 * 3600_000 });
    keepCopy(home.machine, { ...about, reason: 'changed', bytes: Buffer.from(ENV) });
    vi.useRealTimers();
    expect(home.output(['restore', '--yes'])).toMatch(/^0 There is nothing.*only by name/s);
    expect([home.output(['restore', '.env', '--yes'])[0], home.read('shop/.env')]).toEqual(['0', ENV]);
  });

  test('where no copy can be kept and no guard runs, the value stays', () => {
    const home = repository({ '.env': ENV });
    home.write({ '.serein/undo': 'not a folder' });
    expect([home.output(['unset', 'API_KEY']), home.read('shop/.env')]).toEqual([
      expect.stringMatching(/^1 .*No copy/),
      ENV,
    ]);
  });
});

describe('help and errors', () => {
  test('the help gives examples and the agent ids, and the manual has every command', () => {
    const home = newHome();
    const help = home.serein(['--help']);
    expect([help.status, help.stdout]).toEqual([0, expect.stringContaining(AGENTS.map(({ id }) => id).join(', '))]);
    expect(home.serein(['set', '--help']).stdout).toMatch(/--generate.*Examples:/s);
    const names = Array.from(
      help.stdout.slice(help.stdout.indexOf('Protection:')).matchAll(/^ {2}(?!serein|help)([a-z]+)/gm),
      ([, name]) => name,
    );
    const manual = readFileSync('docs/commands.md', 'utf8');
    expect([names.length > 10, names.filter((name) => !manual.includes(`\`serein ${name}`))]).toEqual([true, []]);
  });

  test('no error quotes an argument that could be a value', () => {
    const home = repository({});
    const mistakes = [[secret], ['set', 'A', secret], ['set', `--${secret}`], ['set', `a${secret}`], ['keys', secret]];
    expect(mistakes.map((args) => home.output(args)[0])).toEqual(['2', '2', '2', '2', '1']);
  });

  test.each([
    [['set', 'PORT', '3000'], /^2 .*The form is: set \[options\] <name\[=value\]>/],
    [['run', '--', 'echo ready'], /^127 .*sh -c 'LINE'/s],
    [['run', '--stdout-only', '--stderr-only', '--', 'printenv', 'API_KEY'], /^2 .*cannot be used with/],
    [['status', '--agent', 'Pi,codex'], /^1 .*protect --agent codex".*protect --agent pi"/s],
    [['scan'], /^0 No saved conversation/],
    [['keys', 'api'], /^0 api\/.env\n +PORT/],
  ])('%j says what to do', (args, expected) => {
    expect(repository({ '.env': ENV, 'api/.env': 'PORT=1' }).output(args)).toMatch(expected);
  });

  test('messages name Serein by a path that works', () => {
    const home = newHome();
    const advice = /See `(.*)`/.exec(home.serein(['keys', 'a', 'b']).stderr)[1];
    expect(home.run(['sh', '-c', advice]).stdout).toContain('Usage: serein keys');
    home.write({ '.serein/bin/serein': '' });
    expect(home.serein(['nope']).stderr).toContain('`~/.serein/bin/serein --help`');
    expect(instructionFor('win32').match(/bin\/serein\S*/g)).toEqual(Array(4).fill('bin/serein.ps1'));
  });
});
