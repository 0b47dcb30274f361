// The guard as a process: its life, its clients, and what goes wrong with both.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readdirSync, readFileSync, statSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { buildSync } from 'esbuild';
import { describe, test } from 'vitest';
import { which } from '../../scripts/tools.mjs';
import { posixHook } from '../../src/agents/hook-command';
import { keptCopies } from '../../src/state/kept-copies';
import { token } from '../support/fixture.mjs';
import { startHookedAgent } from '../support/hooked-agent.mjs';
import { checkpoint, newHome, snapshot } from '../support/sandbox.mjs';

const template = newHome();
template.serein(['protect', '--yes', '--agent', 'claude']);

/** A protected home with one secret, and a way to start agents that end with the test. */
function setUp({ onTestFinished }, files) {
  const secret = token(32);
  const home = newHome({ 'shop/.env': `API_KEY=${secret}\n`, ...files });
  execFileSync('cp', ['-a', template.path('.serein'), home.home]);
  const start = (options) => {
    const agent = startHookedAgent(home, options);
    onTestFinished(agent.end);
    return agent;
  };
  return { home, secret, start };
}

const IN_TEN_SECONDS = { timeout: 10_000, interval: 200 };

describe.concurrent('a guard', () => {
  test('remembers a key after its rotation, stores nothing, and ends with its agent', async (context) => {
    const { expect } = context;
    const { home, secret, start } = setUp(context);
    const agent = start();
    await agent.before('ls');
    await agent.after('');
    home.write({ 'shop/.env': `API_KEY=${token(32)}\n` });
    await agent.before('cat app.log');
    expect(await agent.after(`sent ${secret}`)).toBe('sent [serein:API_KEY]');
    expect(await start().after(`sent ${secret}`)).toBe(`sent ${secret}`);
    expect(JSON.stringify(snapshot(home.path('.serein')))).not.toContain(secret);
    expect(statSync(home.path('.serein/run')).mode & 0o077).toBe(0);

    expect(agent.guards()).toHaveLength(1);
    expect(agent.guardFolder()).toBeDefined();
    agent.end();
    await expect.poll(agent.guards, IN_TEN_SECONDS).toEqual([]);
    expect(agent.guardFolder()).toBeUndefined();
  });

  test('takes a last look for what a command in the background has destroyed', async (context) => {
    const { home, start } = setUp(context);
    const agent = start();
    await agent.before('npm run setup &');
    await agent.after('', 'npm run setup &');
    home.write({ 'shop/.env': '' });
    agent.end();
    await context.expect.poll(() => keptCopies(home.machine), IN_TEN_SECONDS).toMatchObject([{ names: ['API_KEY'] }]);
  });

  test('takes a last look when it is ended with its agent, as at a logout', async (context) => {
    const { home, start } = setUp(context);
    const agent = start();
    await agent.before('npm run setup');
    home.write({ 'shop/.env': '' });
    process.kill(agent.guards()[0], 'SIGTERM');
    await context.expect.poll(agent.guards, IN_TEN_SECONDS).toEqual([]);
    context.expect(keptCopies(home.machine)).toMatchObject([{ names: ['API_KEY'] }]);
  });

  test('looks when `serein restore` asks, after a call that was interrupted', async (context) => {
    const { home, secret, start } = setUp(context);
    await start().before('npm run setup');
    home.write({ 'shop/.env': '' });
    context.expect(home.serein(['restore', '--yes']).stdout).toContain('.env is back');
    context.expect(home.read('shop/.env')).toBe(`API_KEY=${secret}\n`);
  });

  test("keeps to its own agent's environment and project", async (context) => {
    const { expect } = context;
    const [first, second, far] = [token(30), token(30), token(30)];
    const { home, secret, start } = setUp(context, { 'clients/acme/blog/.env': `BLOG_KEY=${far}\n` });
    const shop = start({ env: { FIRST_TOKEN: first } });
    const blog = start({ env: { SECOND_TOKEN: second }, project: home.path('clients/acme/blog') });
    const [inShop, inBlog] = await Promise.all([
      shop.after(`${first} ${second} ${secret}`),
      blog.after(`${first} ${second} ${far}`),
    ]);
    expect(inShop).toBe(`[serein:FIRST_TOKEN] ${second} [serein:API_KEY]`);
    expect(inBlog).toBe(`${first} [serein:SECOND_TOKEN] [serein:BLOG_KEY]`);
  });

  test.runIf(process.platform === 'linux')('is not shared by two containers with one home', async (context) => {
    const { expect } = context;
    const { start } = setUp(context);
    // Each agent is process 1 of its own container.
    const execArgv = ['--map-root-user', '--pid', '--mount-proc', '--kill-child', process.execPath];
    for (const own of [token(30), token(30)]) {
      const agent = start({ execPath: which('unshare'), execArgv, env: { OWN_TOKEN: own } });
      expect(await agent.after(own)).toBe('[serein:OWN_TOKEN]');
    }
  });

  test('gives each of 30 parallel calls its own answer, cold and warm', async (context) => {
    const { expect } = context;
    const { secret, start } = setUp(context);
    const agent = start();
    const texts = Array.from({ length: 30 }, (_, at) => `call ${at} é\u2028 ${'-'.repeat(at * 5000)}`);
    for (let round = 0; round < 2; round++) {
      const answers = await Promise.all(texts.map((text) => agent.after(`${text} ${secret}`)));
      expect(answers).toEqual(texts.map((text) => `${text} [serein:API_KEY]`));
    }
    await expect.poll(agent.guards, IN_TEN_SECONDS).toHaveLength(1);
  });

  test('that is killed between calls, or during one, is replaced and nothing gets by', async (context) => {
    const { expect } = context;
    const { secret, start } = setUp(context);
    const agent = start();
    await agent.before('ls');
    process.kill(agent.guards()[0], 'SIGKILL');
    expect(await agent.before('cat .env')).toContain('print-file');

    for (const size of [10, 500_000]) {
      const [guard] = agent.guards();
      process.kill(guard, 'SIGSTOP');
      const answer = agent.after(`${'-'.repeat(size)} ${secret}`);
      await sleep(500);
      process.kill(guard, 'SIGKILL');
      expect(await answer).toBe(`${'-'.repeat(size)} [serein:API_KEY]`);
    }
  });

  test('takes the place of stale pipes, and of a client that was killed half-way', async (context) => {
    const { expect } = context;
    const { home, secret, start } = setUp(context);
    const agent = start();
    await agent.before('ls');
    // The copy that comes back has pipes that nobody reads.
    checkpoint(home.path('.serein/run'))();
    expect(await agent.after(secret)).toBe('[serein:API_KEY]');

    const slot = `${agent.guardFolder()}/0`;
    await expect.poll(() => existsSync(`${slot}.taken`)).toBe(false);
    closeSync(openSync(`${slot}.taken`, 'wx'));
    const pipe = openSync(`${slot}.in`, 'w');
    const gone = home.run(['true']).pid;
    writeSync(pipe, `open ${gone}\nhook claude ${agent.payload('PreToolUse', 'cat .env')}\nhook claude {"ha`);
    closeSync(pipe);
    expect(await agent.before('ls')).toBe('');
    await expect.poll(() => existsSync(`${slot}.taken`), IN_TEN_SECONDS).toBe(false);
    expect(await agent.before('ls')).toBe('');
  });

  test('keeps its memory through an upgrade, follows the policy, and ends on removal', async (context) => {
    const { expect } = context;
    const { home, secret, start } = setUp(context);
    home.write({ '.serein/installed.json': '' });
    const agent = start();
    await agent.after(secret);
    home.write({ 'shop/.env': '', '.serein/runtime/guard.cjs': `${home.read('.serein/runtime/guard.cjs')}\n// older` });
    expect(home.serein(['protect', '--yes', '--agent', 'claude']).status).toBe(0);
    home.write({ 'shop/vault.txt': 'x', '.serein/policy.json': '{"version":1,"protectedFiles":["vault.txt"]}' });
    expect(await agent.before('cat vault.txt')).toContain('print-file');
    expect(await agent.after(secret)).toBe('[serein:API_KEY]');

    expect(home.serein(['unprotect', '--yes']).status).toBe(0);
    expect((await agent.hook('PreToolUse', 'ls')).stdout).toContain('not installed');
    await expect.poll(agent.guards, IN_TEN_SECONDS).toEqual([]);
    expect(readdirSync(home.path('.serein'))).toEqual(['policy.json']);
  });

  test('is done without in a read-only home', async (context) => {
    const { expect } = context;
    const { home, secret, start } = setUp(context, { 'runner.cjs': readFileSync('test/support/hook-runner.cjs') });
    home.run(['chmod', '-R', 'a+rX,a-w', dirname(home.home)]);
    // Root may write anywhere.
    const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
    const agent = start({ runner: home.path('runner.cjs'), cwd: '/', ...user });
    const answers = [await agent.before('cat .env'), await agent.before('ls'), await agent.after(secret)];
    home.run(['chmod', '-R', 'u+w', dirname(home.home)]);
    expect(answers).toEqual([expect.stringContaining('print-file'), '', '[serein:API_KEY]']);
    expect(agent.guards()).toEqual([]);
  });

  test('in a full home still refuses and masks, and says that it could keep no copy', async (context) => {
    const { expect } = context;
    const { home, secret, start } = setUp(context);
    const agent = start();
    // From here on, no file of the guard's can grow.
    await agent.run(['/bin/sh', '-c', `ulimit -f 0; ${posixHook('claude')}`], agent.payload('PreToolUse', 'make'));
    home.write({ 'shop/.env': '' });
    expect(await agent.after(secret)).toMatch(/^\[serein:API_KEY\]\n.*\.env \(API_KEY\).*could not write a copy/);
    expect(await agent.before('echo $API_KEY; printenv')).toContain('Serein refused');
    expect(readdirSync(home.path('.serein/undo'))).toEqual([]);
  });

  test('serves other calls while git hangs, and then does not allow a clean', async (context) => {
    const { expect } = context;
    const { home, secret, start } = setUp(context, {
      'shop/.gitignore': '.env\n',
      'bin/git': '#!/bin/sh\nexec sleep 60\n',
    });
    home.run(['git', 'init', '-q']);
    const agent = start({ env: { PATH: `${home.path('bin')}:${home.env.PATH}` } });
    await agent.before('ls');
    const [clean, other] = [agent.before('git clean -fdx'), sleep(300).then(() => agent.after(secret))];
    expect(await Promise.race([clean, other])).toBe('[serein:API_KEY]');
    expect(await clean).toContain('(delete)');
  });

  test('is reached from bash, which is sh on macOS', async (context) => {
    const { expect } = context;
    const { home, start } = setUp(context, {});
    const agent = start();
    const call = (command) =>
      agent.run(
        [which('bash'), '--posix', home.path('.serein/bin/serein'), 'hook', 'claude'],
        agent.payload('PreToolUse', command),
      );
    expect(await call('ls')).toEqual({ status: 0, stdout: '', stderr: '' });
    process.kill(agent.guards()[0], 'SIGKILL');
    expect(await call('cat .env')).toEqual({ status: 0, stdout: expect.stringContaining('print-file'), stderr: '' });
    expect(agent.guards()).toHaveLength(1);
  });

  test('that is stuck ends itself', async ({ expect }) => {
    const contents = `require('./src/guard/transport/watchdog').whileNeeded({ home: process.env.HOME }, () =>
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60000));`;
    const { outputFiles } = buildSync({
      stdin: { contents, resolveDir: '.' },
      bundle: true,
      platform: 'node',
      write: false,
    });
    const stuck = spawn(process.execPath, ['-e', outputFiles[0].text], { env: template.env });
    expect(await once(stuck, 'exit')).toEqual([null, 'SIGKILL']);
  });
});
