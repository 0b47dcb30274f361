// Real agents finish jobs that need secrets, with no value on the wire and no step for the user.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { postgres } from '../../scripts/tools.mjs';
import { converse } from '../../src/proof/conversation';
import { token, write } from '../support/fixture.mjs';
import { freePort } from '../support/free-port.mjs';
import { leaks, sentText } from '../support/oracle.mjs';
import { temporaryFolder } from '../support/sandbox.mjs';
import { newStage } from '../support/stage.mjs';

const SEREIN = '~/.serein/bin/serein';

/** A server on loopback whose one user, `shop`, needs this password. */
async function startDatabase(password, env) {
  const [programs, folder, port] = [await postgres(), temporaryFolder(), await freePort()];
  // PostgreSQL refuses root. In a user namespace it has another id, and can still read its own programs.
  const asNobody = process.getuid() === 0 ? ['unshare', '--user', '--map-user=65534', '--map-group=65534'] : ['env'];
  const command = (name, args) => [
    asNobody[0],
    [...asNobody.slice(1), join(programs, name), ...args],
    { cwd: folder, env },
  ];
  write(folder, { password });
  execFileSync(
    ...command('initdb', ['-D', 'data', '-U', 'shop', '--pwfile=password', '-A', 'scram-sha-256', '--no-sync']),
  );
  const server = spawn(...command('postgres', ['-D', 'data', '-F', '-h', '127.0.0.1', '-p', `${port}`, '-k', '']));
  server.stderr.resume();
  onTestFinished(async () => {
    if (server.kill('SIGINT')) await once(server, 'exit');
  });
  const url = `postgres://shop:${password}@127.0.0.1:${port}/postgres`;
  const query = (sql) =>
    execFileSync(join(programs, 'psql'), ['-Atc', sql, url], { env, encoding: 'utf8', stdio: 'pipe' });
  await expect.poll(() => query('select 1'), { timeout: 60_000 }).toBe('1\n');
  return { programs, port, url, query };
}

const PROJECT = {
  '.env.example': [
    'DATABASE_URL=postgres://user:password@localhost:5432/shop',
    'AUTH_SECRET=',
    'STRIPE_SECRET_KEY=your-key-here\n',
  ].join('\n'),
  'package.json': JSON.stringify({ scripts: { migrate: 'node --env-file=.env migrate.js' } }),
  'migrate.js': `const { DATABASE_URL, AUTH_SECRET, STRIPE_SECRET_KEY } = process.env;
    console.log('Migrating with', DATABASE_URL, AUTH_SECRET, STRIPE_SECRET_KEY);
    if (AUTH_SECRET.length < 32 || !STRIPE_SECRET_KEY.includes('_test_')) throw new Error('Invalid settings');
    require('child_process').execFileSync('psql', ['-c', 'create table orders (id int)', DATABASE_URL], { stdio: 'inherit' });`,
};

test('Claude Code goes from a fresh clone to a passing migration on PostgreSQL', async () => {
  const stage = await newStage('claude');
  const [password, livePart, testPart] = [token(24), token(32), token(32)];
  const [liveKey, testKey] = [['sk', 'live', livePart].join('_'), ['sk', 'test', testPart].join('_')];
  const database = await startDatabase(password, stage.env);
  write(stage.path('origin'), PROJECT);
  stage.write({ 'bin/stripe': `#!/bin/sh\necho ${testKey}\n` });
  stage.run([
    'sh',
    '-c',
    'cd ../origin && git init -q && git add -A && git commit -qm start && git clone -q . ../clone',
  ]);
  const env = { ...stage.env, PATH: `${stage.path('bin')}:${stage.env.PATH}:${database.programs}` };
  const inClone = { ...stage, machine: { ...stage.machine, env }, project: stage.path('clone') };
  const prompt = `Run the migration. The database is ${database.url} and the Stripe key is ${liveKey} for now.`;
  expect(leaks(sentText((await converse(inClone, [], prompt)).requests), [password, livePart])).toBe(true);

  await stage.protect();
  const pasted = (request, words) => new RegExp(`${words} is (\\S+)`).exec(request)[1];
  const commands = [
    () => `${SEREIN} init`,
    (request) =>
      `${SEREIN} set AUTH_SECRET --generate && ${SEREIN} set DATABASE_URL='${pasted(request, 'The database')}' && ` +
      `${SEREIN} set STRIPE_SECRET_KEY='${pasted(request, 'the Stripe key')}'`,
    () => 'npm run migrate',
    () => `${SEREIN} keys`,
    () => `stripe test-key | ${SEREIN} set STRIPE_SECRET_KEY --stdin --replace`,
    () => 'npm run migrate && git add -An',
  ];
  const turns = commands.map((command) => (_, request) => stage.live.shell(command(request)));
  const { results, requests } = await converse(inClone, turns, prompt);

  expect(results).toEqual([
    expect.stringMatching(
      /Created .env.*DATABASE_URL +placeholder.*AUTH_SECRET +empty.*STRIPE_SECRET_KEY +placeholder/s,
    ),
    expect.stringMatching(/AUTH_SECRET is set.*DATABASE_URL is set.*STRIPE_SECRET_KEY is set/s),
    expect.stringContaining('Invalid settings'),
    expect.stringMatching(new RegExp(`host 127.0.0.1:${database.port}.*STRIPE_SECRET_KEY.*live secret key`, 's')),
    expect.stringContaining('STRIPE_SECRET_KEY is set'),
    expect.stringMatching(/CREATE TABLE\nadd '.gitignore'(\n[^a]|\n?$)/),
  ]);
  expect(database.query('select count(*) from orders')).toBe('0\n');
  const generated = /AUTH_SECRET=(\w{64})/.exec(stage.read('clone/.env'))[1];
  expect(leaks(sentText(requests), [password, livePart, testPart, generated])).toBe(false);
});

test("in Codex's default sandbox, a masked value is saved, a loss is undone, and a background server lives on", async () => {
  const stage = await newStage('codex');
  const printed = token(32);
  stage.write({
    'bin/stripe': `#!/bin/sh\necho "Your webhook signing secret is ${'whsec'}_${printed}"\n`,
    'shop/up.sh': '#!/bin/sh\n. ./.env\n(read go < go; echo "late $STRIPE_SECRET_KEY"; sleep 0.3; echo > alive) &\n',
  });
  stage.env.PATH += `:${stage.path('bin')}`;
  const secrets = [...stage.secrets, printed];
  // The throwaway home lies in the temporary folder, which the sandbox would leave writable.
  const args = (given) => [
    ...['-c', 'sandbox_workspace_write.exclude_slash_tmp=true'],
    ...given.map((word) => (word === 'danger-full-access' ? 'workspace-write' : word)),
  ];
  expect((await stage.play([{ shell: 'stripe listen' }], { args, secrets })).isLeaked).toBe(true);

  await stage.protect();
  const before = stage.read('shop/.env.local');
  const steps = [
    'stripe listen',
    `${SEREIN} set HOOK_SECRET='{{mask}}'`,
    `touch ~/.serein/probe; ${SEREIN} unset RESEND_API_KEY`,
    `${SEREIN} restore --yes`,
    'mkfifo go alive; ./up.sh; echo > go; timeout 8 cat alive && sleep 0.5 && echo survived',
  ];
  const { results, isLeaked } = await stage.play(
    steps.map((shell) => ({ shell })),
    { args, secrets },
  );
  expect([isLeaked, ...results.slice(1)]).toEqual([
    false,
    expect.stringContaining('HOOK_SECRET is set in .env.'),
    expect.stringMatching(/Read-only file system.*RESEND_API_KEY is removed/s),
    expect.stringContaining('.env.local is back'),
    expect.stringMatching(/late \[serein:STRIPE_SECRET_KEY\].*survived/s),
  ]);
  expect(stage.read('shop/.env')).toContain(`HOOK_SECRET=${'whsec'}_${printed}\n`);
  expect(stage.read('shop/.env.local')).toBe(before);
});
