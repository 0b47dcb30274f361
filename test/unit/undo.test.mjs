// What the guard keeps when a call removes values, and what it leaves alone.
import { chmodSync, existsSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { answerHook } from '../../src/agents/dispatch';
import { AgentGuard } from '../../src/guard/guard';
import { readActivity } from '../../src/state/activity';
import { keptCopies } from '../../src/state/kept-copies';
import { token } from '../support/fixture.mjs';
import { DIST, newHome } from '../support/sandbox.mjs';

const AUTHOR = '-c user.name=dev -c user.email=dev@example.com';
const CLI = `'${process.execPath}' '${DIST}/cli.cjs'`;
const COMMIT_ALL = 'git init -qb main; echo .env > .gitignore; git add -A; git commit -qm first';

function setUp(files) {
  const secret = token(32);
  const home = newHome({
    '.serein/policy.json': '{"version":1}',
    'shop/.env': `PORT=3000\nAPI_KEY=${secret}\n`,
    ...files,
  });
  const guard = new AgentGuard(home.machine, 'claude');
  onTestFinished(() => guard.close());
  const start = (command, id, folder = home.project) =>
    guard.handle({ kind: 'call', folder, id, calls: [{ kind: 'shell', dialect: 'posix', folder, command }] });
  const end = async (id, folder = home.project) =>
    (await guard.handle({ kind: 'result', folder, id, value: '' })).notice;
  /** The script runs in the project, wherever the agent is. No rule sees what it does. Gives the notice. */
  async function script(text, agentFolder) {
    expect(await start('job', undefined, agentFolder)).toEqual({});
    shell(text);
    return end(undefined, agentFolder);
  }
  const shell = (text) => home.run(['sh', '-c', `git() { command git ${AUTHOR} "$@"; }; ${text}`]);
  /** Runs the command that a notice names. */
  const followAdvice = (notice, cwd = home.project) =>
    home.run(['sh', '-c', /`.*serein (restore .*)`/.exec(notice)[1].replace(/^/, `${CLI} `)], { cwd });
  return { home, guard, secret, start, end, script, shell, followAdvice, copies: () => keptCopies(home.machine) };
}

test('a failing call that removes a folder is told by name, and restored with bytes, mode and folder', async () => {
  const bytes = Buffer.from(`\uFEFFDB_PASSWORD=${token(20)}\r\n`, 'utf16le');
  const { home, script, copies } = setUp({ 'shop/mon api/.env': bytes });
  chmodSync(home.path('shop/mon api/.env'), 0o640);
  expect(await script('rm -r "mon api"; exit 1')).toMatch(
    /mon api\/\.env \(DB_PASSWORD\).*restore 'mon api\/\.env' --yes/,
  );
  expect(statSync(home.path(`.serein/undo/${copies()[0].id}/content`)).mode & 0o077).toBe(0);
  expect(readActivity(home.machine)).toMatchObject([{ action: 'kept', variables: ['DB_PASSWORD'] }]);
  expect(await script('true')).toBeUndefined();

  expect(home.serein(['restore', 'mon api/.env', '--yes']).status).toBe(0);
  expect(readFileSync(home.path('shop/mon api/.env'))).toEqual(bytes);
  expect(statSync(home.path('shop/mon api/.env')).mode & 0o777).toBe(0o640);
  expect(copies()).toEqual([]);
});

test.each([
  ['an ordinary setting changes', 'sed -i.x s/3000/4000/ .env; rm .env.x'],
  ['a key is added', 'echo NEW_KEY=abc >> .env'],
  ['a key is commented out', 'sed -i.x "s/^API/# API/" .env; rm .env.x'],
  ['a file is put aside and back', 'mv .env .env.aside; mv .env.aside .env'],
  ['a backup goes', 'rm .env.bak'],
  ["a build's copy goes with its folder", 'rm -r dist'],
  ["a build's copy goes, and its folder stays", 'rm dist/.env'],
  ['a folder is renamed', 'mv api billing'],
  ['a link goes', 'rm .env.linked'],
  ['a link is pointed elsewhere', 'ln -sfn .env .env.linked'],
])('nothing is written when %s', async (_, text) => {
  const { home, script } = setUp({ 'shop/api/.env': `PAY_KEY=${token(30)}\n` });
  home.write({ 'shop/.env.bak': home.read('shop/.env'), 'shop/dist/.env': home.read('shop/.env') });
  symlinkSync('api/.env', home.path('shop/.env.linked'));
  expect(await script(text)).toBeUndefined();
  expect(existsSync(home.path('.serein/undo'))).toBe(false);
});

test.each([
  [{ command: 'make clean', run_in_background: true }, '', true],
  [{ command: 'make clean', is_background: true }, '', true],
  [{ command: 'make clean', mode: 'async' }, '', true],
  [{ commands: ['nohup make clean > make.log 2>&1 &'] }, '', true],
  [{ command: 'make clean' }, { stdout: '', backgroundTaskId: 'b1' }, true],
  [
    { command: 'make clean' },
    'rm a\n<command with shellId: 0 is still running after 30 seconds. Use read_bash.>',
    true,
  ],
  [{ command: 'make clean 2>&1 && curl "localhost/?a=1&b=2" &> log', is_background: false }, '', false],
])('a loss after the end of %j, which gave %j, is kept: %s', async (input, value, isKept) => {
  const { home, guard, start, script, copies } = setUp({ 'shop/.env.local': `PAY_KEY=${token(30)}\n` });
  const folder = home.project;
  await start('make clean');
  await guard.handle({ kind: 'result', folder, input, value });
  await script('true');
  rmSync(home.path('shop/.env'));
  expect(await script('true')).toEqual(isKept ? expect.stringContaining('API_KEY') : undefined);

  await guard.handle({ kind: 'text', channel: 'prompt', folder, value: 'Thanks.', startsTurn: true });
  rmSync(home.path('shop/.env.local'));
  expect(await script('true')).toBeUndefined();
  expect(copies()).toHaveLength(isKept ? 1 : 0);
});

test("the user's own edit between calls is no loss, but one while a call runs is kept", async () => {
  const { home, start, end, script, copies } = setUp();
  await script('true');
  home.write({ 'shop/.env': `API_KEY=${token(32)}\n` });
  expect(await script('true')).toBeUndefined();
  expect(copies()).toEqual([]);

  await start('make clean', 'slow');
  rmSync(home.path('shop/.env'));
  await start('ls', 'quick');
  expect([await end('quick'), await end('slow')]).toEqual([expect.stringContaining('API_KEY'), undefined]);
  expect(copies()).toHaveLength(1);
});

test('a throwaway file that the agent typed itself may go again', async () => {
  const { home, start, end, copies } = setUp();
  for (const command of ['echo GREETING=bonjour-tout-le-monde > demo.env', 'rm demo.env']) {
    expect(await start(command)).toEqual({});
    home.run(['sh', '-c', command]);
    expect(await end()).toBeUndefined();
  }
  expect(copies()).toEqual([]);
});

test('a call whose end is never reported is settled when the user next speaks', async () => {
  const { home, guard, start, script, copies } = setUp();
  await start('make clean');
  rmSync(home.path('shop/.env'));
  await guard.handle({ kind: 'text', folder: home.project, channel: 'prompt', value: 'Stop!', startsTurn: true });
  expect(copies()).toHaveLength(1);
  expect(await script('true')).toContain('API_KEY');
});

test('a file of public keys counts, and so does one that agents may read', async () => {
  const { home, script, copies } = setUp({
    'shop/site/.env': `VITE_MAP_ID=${token(24)}\n`,
    'shop/.env.test': `TEST_KEY=${token(24)}\n`,
    '.serein/policy.json': '{"version":1,"readableFiles":[".env.test"]}',
  });
  await script(': > site/.env; rm .env.test');
  expect(
    copies()
      .map(({ path }) => path)
      .sort(),
  ).toEqual([home.path('shop/.env.test'), home.path('shop/site/.env')]);
});

test.each([
  ['CONTRASEÑA', () => token(12)],
  ['DB_PASSWORD', () => '"put the kettle on harbor maple"'],
  ['ALLOWED_HOSTS', () => '["shop.acme.io"]'],
])('a file that holds only %s is kept', async (name, value) => {
  const { script } = setUp({ 'shop/api/.env': `${name}=${value()}\n` });
  expect(await script('rm api/.env')).toContain('api/.env');
});

test('a .pgpass counts although git does not ignore it', async () => {
  const { script, shell } = setUp({ 'shop/.pgpass': `db.example.com:5432:shop:shop:${token(20)}\n` });
  shell('git init -q');
  expect(await script('rm .pgpass')).toContain('.pgpass');
});

test('two losses of one file come back together, and what the restore replaces is kept', async () => {
  const { home, script, copies } = setUp({ 'shop/.env': `A_KEY=${token(30)}\nB_KEY=${token(30)}\n` });
  const original = home.read('shop/.env');
  await script('sed -i.x /A_KEY/d .env; rm .env.x');
  await script(`echo C_KEY=${token(30)} > .env`);
  const replaced = home.read('shop/.env');
  home.serein(['restore', '--yes']);
  expect(home.read('shop/.env')).toBe(original);
  expect(copies().map(({ id }) => home.read(`.serein/undo/${id}/content`))).toEqual([replaced]);
});

test('two losses come back together although a setting changed in between', async () => {
  const { home, script } = setUp({ 'shop/.env': `A_KEY=${token(30)}\nB_KEY=${token(30)}\nPORT=3000\n` });
  const original = home.read('shop/.env');
  for (const edit of ['/A_KEY/d', 's/3000/4000/', '/B_KEY/d']) await script(`sed -i.x ${edit} .env; rm .env.x`);
  expect(home.serein(['restore', '--yes']).stdout).toContain('undid later changes to PORT');
  expect(home.serein(['restore', '--yes']).stdout).toContain('nothing to restore');
  expect(home.read('shop/.env')).toBe(original);
});

test('where no one copy holds all that was lost, restore says so, and the next one takes the other', async () => {
  const { home, secret, script } = setUp();
  await script(`echo NEW_KEY=${token(30)} > .env`);
  await script('rm .env');
  expect(home.serein(['restore', '--yes']).stdout).toContain('Another copy holds the former API_KEY');
  home.serein(['restore', '--yes']);
  expect(home.read('shop/.env')).toContain(secret);
});

test('a file that came back by other means is left alone by a later restore', async () => {
  const { home, script, copies } = setUp({ 'shop/.env.staging': `STAGING_KEY=${token(30)}\n` });
  await script('mv .env.staging ../aside');
  await script('mv ../aside .env.staging');
  const rotated = `STAGING_KEY=${token(30)}\n`;
  home.write({ 'shop/.env.staging': rotated });
  await script('rm .env');
  home.serein(['restore', '--yes']);
  expect([home.read('shop/.env.staging'), home.read('shop/.env')]).toEqual([rotated, expect.stringContaining('API')]);
  expect(copies().map(({ reason }) => reason)).toEqual(['returned']);
});

test.each([
  ['unset OLD_KEY', undefined, 'changed'],
  ['unset OLD_KEY; echo PORT=1 > .env', expect.stringContaining('API_KEY'), 'lost'],
])('a call that runs `serein %s` is told only of what it lost besides', async (text, notice, reason) => {
  const { script, copies } = setUp({ 'shop/.env': `OLD_KEY=${token(30)}\nAPI_KEY=${token(30)}\n` });
  expect(await script(`${CLI} ${text}`)).toEqual(notice);
  expect(copies()).toMatchObject([{ reason }]);
});

test('a key that the user added is a loss when a call puts an earlier version back', async () => {
  const { home, script } = setUp();
  await script(`cp .env ../aside; echo API_KEY=${token(30)} > .env`);
  home.write({ 'shop/.env': `USERS_KEY=${token(30)}\n` });
  expect(await script('cp ../aside .env')).toContain('USERS_KEY');
});

test('after a restore in a sandbox, the guard clears the copy away and keeps what was replaced', async () => {
  const { home, start, end, script, copies } = setUp();
  const original = home.read('shop/.env');
  await script(`echo NEW_KEY=${token(30)} > .env`);
  await start('~/.serein/bin/serein restore --yes');
  home.write({ 'shop/.env': original });
  expect(await end()).toBeUndefined();
  expect(copies()).toMatchObject([{ reason: 'replaced' }]);
});

test('a loss is told and restored although an older copy has the same bytes', async () => {
  const { home, script, copies } = setUp();
  const original = home.read('shop/.env');
  home.serein(['unset', 'API_KEY']);
  home.write({ 'shop/.env': original });
  expect(await script('rm .env')).toContain('API_KEY');
  expect(copies()).toMatchObject([{ reason: 'lost' }]);
});

test.each([
  ['a folder of a project with no repository', 'mkdir web', 'shop/web'],
  ['a repository inside it', 'git init -q; git init -q web', 'shop/web'],
  ['another project', 'git init -q; git init -q ../clients/acme/blog', 'clients/acme/blog'],
])('a project is still watched once the agent has gone to %s', async (_, prepare, place) => {
  const { home, script, shell, followAdvice } = setUp({ 'shop/config/master.key': token(32) });
  shell(prepare);
  await script('true');
  // The user's own edit is still no loss.
  home.write({ 'shop/config/master.key': token(32) });
  const both = () => [home.read('shop/.env'), home.read('shop/config/master.key')];
  const originals = both();
  expect(await script('true', home.path(place))).toBeUndefined();
  for (let round = 0; round < 2; round++) {
    followAdvice(await script('rm .env config/master.key', home.path(place)), home.path(place));
    expect(both()).toEqual(originals);
  }
});

test('a removed project comes back from outside it, with a binary key in its private folder', async () => {
  const key = Buffer.concat([Buffer.alloc(4), crypto.getRandomValues(new Uint8Array(60))]);
  const files = { 'shop/.gitignore': 'secrets\n', 'shop/secrets/app.keytab': key };
  const { home, secret, start, end, shell, followAdvice } = setUp(files);
  shell('git init -q; chmod 700 secrets');
  await start('job');
  shell('rm -rf ../shop');
  const notice = await end(undefined, home.home);
  expect(home.serein(['restore', '--list'], { cwd: home.home }).stdout).toContain('shop/secrets/app.keytab');
  followAdvice(notice, home.home);
  expect([home.read('shop/.env'), readFileSync(home.path('shop/secrets/app.keytab'))]).toEqual([
    expect.stringContaining(secret),
    key,
  ]);
  expect(statSync(home.path('shop/secrets')).mode & 0o777).toBe(0o700);
});

test.each([
  ['a link that an edit has replaced', '.env.local', 'sed -i.x /PAY/d .env.local; rm .env.local.x'],
  ['a path that starts with a dash', '-old/.env', 'rm -r ./-old'],
])("the notice's command brings back %s", async (_, path, text) => {
  const original = `PAY_KEY=${token(30)}\nMAIL_KEY=${token(30)}\n`;
  const { home, script, followAdvice } = setUp({ 'vault/shop.env': original, 'shop/-old/.env': original });
  symlinkSync('../vault/shop.env', home.path('shop/.env.local'));
  followAdvice(await script(text));
  expect(home.read(`shop/${path}`)).toBe(original);
});

test.each([
  ['a checkout changes it', 'git checkout -q changed', false],
  ['a merge removes it', 'git merge -q removed', false],
  ['a merge removes it and has git ignore it', 'git merge -q untracked', true],
  ['a script overwrites it', ': > .env.test', true],
  ['a commit removes it', 'git rm -q .env.test; git commit -qm clean', true],
  ['a reset drops its commit', 'git reset -q --hard main', true, 'git checkout -q changed'],
  [
    'a checkout writes CRLF',
    'git checkout -q changed',
    false,
    'git config core.autocrlf true; rm .env.test; git checkout .',
  ],
  [
    'an older merge did the same, and the user brought it back',
    'git clean -qf',
    true,
    'GIT_COMMITTER_DATE=2020-01-01T10:00:00 git merge -q removed; git show HEAD@{1}:.env.test > .env.test',
  ],
  ['git rm removes it', 'git rm -q .env.test', true],
  ['it is untracked and stashed', 'git stash -qu', true, 'echo OWN_KEY=VALUE > .env.own'],
  [
    'a reset drops a key that was only staged',
    'git reset -q --hard',
    true,
    'echo OWN_KEY=VALUE >> .env.test; git add -u',
  ],
])('a committed file, where %s: `%s` keeps a copy: %s', async (_, text, isKept, before = '') => {
  const { script, shell, copies } = setUp({ 'shop/.env.test': `TEST_KEY=${token(30)}\n` });
  const onBranch = (name, change) =>
    `git checkout -qb ${name}; ${change}; git commit -qam ${name}; git checkout -q main`;
  shell(COMMIT_ALL);
  shell(onBranch('changed', `echo TEST_KEY=${token(30)} > .env.test`));
  shell(onBranch('removed', 'git rm -q .env.test'));
  shell(onBranch('untracked', 'git rm -q .env.test; echo .env.test >> .gitignore'));
  shell(before.replace('VALUE', token(30)));
  expect([await script(text), copies().length]).toEqual(isKept ? [expect.stringContaining('_KEY'), 1] : [undefined, 0]);
});

test('a loss that nobody was told of yet is kept again when it happens a second time', async () => {
  const { home, guard, start, script, shell, copies } = setUp();
  await start('job', 'interrupted');
  shell('rm .env');
  await guard.handle({ kind: 'text', folder: home.project, channel: 'prompt', value: 'Stop.', startsTurn: true });
  home.serein(['restore', '--yes']);
  await start('job', 'next');
  shell('rm .env');
  await guard.handle({ kind: 'text', folder: home.project, channel: 'prompt', value: 'Not again.', startsTurn: true });
  expect(copies()).toMatchObject([{ names: ['API_KEY'] }]);
  home.serein(['restore', '--yes']);
  expect(await script('true')).toBeUndefined();
});

describe('with the hooks of an agent', () => {
  function setUpHooks(agent) {
    const { home, guard, shell, copies } = setUp();
    const hook = (session_id, hook_event_name, more) =>
      answerHook(agent, { session_id, hook_event_name, cwd: home.project, ...more }, () => guard);
    return { hook, shell, copies };
  }
  const call = (id) => ({ tool_name: 'Bash', tool_input: { command: 'job' }, tool_use_id: id, tool_response: '' });
  const prompt = { prompt: 'A question.' };

  test("another conversation's prompts end no call, and the conversation that lost a file is the one told", async () => {
    const { hook, shell, copies } = setUpHooks('codex');
    await hook('first', 'PreToolUse', call('a'));
    await hook('second', 'UserPromptSubmit', prompt);
    shell('rm .env');
    await hook('second', 'UserPromptSubmit', prompt);
    expect(copies()).toMatchObject([{ names: ['API_KEY'] }]);
    await hook('second', 'PreToolUse', call('b'));
    expect(await hook('second', 'PostToolUse', call('b'))).toBeUndefined();
    expect(JSON.stringify(await hook('first', 'PostToolUse', call('a')))).toContain('.env (API_KEY)');
  });

  test("the call of a closed conversation does not make the user's edits losses for good", async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    onTestFinished(() => vi.useRealTimers());
    const { hook, shell, copies } = setUpHooks('codex');
    await hook('closed', 'PreToolUse', call('a'));
    vi.advanceTimersByTime(11 * 60_000);
    await hook('second', 'UserPromptSubmit', prompt);
    shell('rm .env');
    await hook('second', 'UserPromptSubmit', prompt);
    expect(copies()).toEqual([]);
  });

  test('the notice of a call that Gemini CLI cancelled comes with the next result', async () => {
    const { hook, shell } = setUpHooks('gemini');
    const tool = { tool_name: 'run_shell_command', tool_input: { command: 'job' } };
    const end = (llmContent) => hook('one', 'AfterTool', { ...tool, tool_response: { llmContent } });
    await hook('one', 'BeforeTool', tool);
    shell('rm .env');
    expect(await end('Command was cancelled by user before it could complete.')).toBeUndefined();
    await hook('one', 'BeforeTool', tool);
    expect(JSON.stringify(await end('Output: done'))).toContain('.env (API_KEY)');
  });
});

test("a link that took a file's place is replaced, and its target left alone", async () => {
  const { home, script } = setUp({ 'shop/.env.local': `MAIL_KEY=${token(30)}\n` });
  const both = () => [home.read('shop/.env'), home.read('shop/.env.local')];
  const originals = both();
  await script('ln -sf .env .env.local');
  home.serein(['restore', '--yes']);
  expect(both()).toEqual(originals);
});

test('a kept copy can be neither read nor removed by an agent, and outlives unprotect', async () => {
  const { home, secret, start, script, copies } = setUp();
  await script('rm .env');
  const content = `.serein/undo/${copies()[0].id}/content`;
  for (const command of [`cat ~/${content}`, 'rm -r ~/.serein/undo'])
    expect((await start(command)).refusal).toContain('Serein refused');
  const later = new AgentGuard(home.machine, 'pi');
  expect((await later.handle({ kind: 'result', folder: home.project, value: secret })).masked).toBe('[serein:API_KEY]');
  later.close();
  expect(home.serein(['unprotect', '--yes']).stdout).toContain('Bring them back');
  expect(home.read(content)).toContain(secret);
});

test('a value that 0.1.0 logged as a name is taken out of the log', async () => {
  const [key, password] = [`k${token(32)}`, 'Marseille13'];
  const entry = {
    time: '2026-01-01T00:00:00.000Z',
    agent: 'pi',
    project: '/shop',
    action: 'masked',
    rule: 'prompt',
    files: [],
  };
  const { home, guard } = setUp({
    'shop/.env': `DB_PASSWORD=${password}\n`,
    '.serein/activity.jsonl': `${JSON.stringify({ ...entry, variables: [key, 'API_KEY', password] })}\n`,
  });
  home.serein(['protect', '--yes', '--agent', 'pi']);
  expect(home.read('.serein/activity.jsonl')).not.toContain(key);
  await guard.handle({ kind: 'start', folder: home.project });
  await expect.poll(() => readActivity(home.machine)).toEqual([{ ...entry, variables: ['API_KEY'] }]);
});
