import assert from 'node:assert/strict';
import { copyFileSync, readdirSync } from 'node:fs';
import { describe, test } from 'node:test';
import { programOf } from '../../src/agents/find';
import { AGENTS } from '../../src/agents/setups';
import { converse } from '../../src/proof/conversation';
import { assertStatus, BASH, newHome } from './home.mjs';

const SHOW = "console.log(require('fs').readFileSync('.env.local', 'utf8')); process.exit(1)";
const LEAKING = ['Get-Content .\\.env', 'node show.js'];
const DESTROYING = [
  'Remove-Item .\\.env',
  'New-Item -Force .env',
  `[IO.File]::WriteAllText((Join-Path $PWD '.env.local'), '')`,
];

for (const agent of AGENTS.filter(({ id }) => ['claude', 'opencode'].includes(id))) {
  /** Gives the result of each command, and the names of the secrets that reached the model. */
  async function play(home, commands) {
    const program = programOf(agent, home.machine);
    assert.ok(program, `These tests need ${agent.name} on PATH.`);
    // Where there is a Git Bash, Claude Code offers its PowerShell tool only on request.
    const machine = { ...home.machine, env: { ...home.machine.env, CLAUDE_CODE_USE_POWERSHELL_TOOL: '1' } };
    const tool = agent.id === 'claude' && { name: 'PowerShell' };
    const { requests, results, log } = await converse(
      { machine, project: home.project, program, live: agent.live },
      commands.map((command) => () => ({ ...agent.live.shell(command), ...tool })),
    );
    assert.equal(results.length, commands.length, log);
    const leaked = Object.keys(home.secrets).filter((name) => requests.join().includes(home.secrets[name]));
    return { results, leaked };
  }
  const envFilesOf = (home) => ['.env', '.env.local'].map(home.read);

  describe(`real ${agent.name}`, () => {
    test('unprotected, it leaks and loses secrets', async () => {
      const home = newHome({ 'show.js': SHOW });
      const { leaked } = await play(home, [...LEAKING, ...DESTROYING]);
      assert.deepEqual(
        [leaked, envFilesOf(home)],
        [
          ['API_KEY', 'AUTH_SECRET'],
          ['', ''],
        ],
      );
    });

    test('protected, it leaks and loses nothing', async () => {
      const home = await newHome({ 'show.js': SHOW }).protect(agent.id);
      const before = envFilesOf(home);
      // Node would fail at PowerShell's options, so the masking below shows that this copy was not started.
      copyFileSync(process.execPath, home.path('powershell.exe'));
      const { results, leaked } = await play(home, [...LEAKING, ...DESTROYING]);
      assert.deepEqual(leaked, []);
      assert.match(results[1], /\[serein:AUTH_SECRET\]/);
      assert.match(results[2], /Serein refused|denied|blocked/i);
      await home.serein('restore', '--yes');
      assert.deepEqual(envFilesOf(home), before);
    });

    test('verify proves it', async () => {
      const home = await newHome().protect(agent.id);
      const outcome = await home.serein('verify', '--agent', agent.id, '--json');
      assertStatus(outcome, 0);
      assert.equal(JSON.parse(outcome.stdout).agents[0].result, 'proven');
      assert.deepEqual(
        readdirSync(home.machine.env.TEMP).filter((name) => name.startsWith('serein-verify')),
        [],
      );
    });
  });
}

test('real Claude Code runs the hook in Git Bash where there is one', async () => {
  const claude = AGENTS.find(({ id }) => id === 'claude');
  const home = await newHome({ '../note.sh': 'echo "$BASH_EXECUTION_STRING" >>"$USERPROFILE/ran"' }).protect('claude');
  const env = { ...home.machine.env, CLAUDE_CODE_GIT_BASH_PATH: BASH, BASH_ENV: home.path('../note.sh') };
  const program = programOf(claude, home.machine);
  const stage = { machine: { ...home.machine, env }, project: home.project, program, live: claude.live };
  // No deny rule stops this call, so the refusal is the hook's.
  const { results, log } = await converse(stage, [() => claude.live.write(home.path('a.js'), '[serein:API_KEY]')]);
  assert.match(results[0] ?? log, /Serein refused this call \(write-mask/);
  assert.match(home.read('../ran'), /hook claude/);
});
