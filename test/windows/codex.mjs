// Codex holds no conversation under Wine, so these tests do its part: its hook command, its payload and its shell.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { before, describe, test } from 'node:test';
import { startProgram } from '../../src/platform/programs';
import { assertStatus, newHome } from './home.mjs';

/** It prints a secret, and fails only once the test has seen that. */
const SERVER = `
  process.loadEnvFile();
  console.log(JSON.stringify(process.argv.slice(2)), process.env.API_KEY, 'listening');
  setInterval(() => require('fs').existsSync('stop') && process.exit(7), 100);`;

const RULES = `
prefix_rule(pattern = ["node", "allowed.js"], decision = "allow")
prefix_rule(pattern = ["npm.cmd", "run", "dev"], decision = "allow")
prefix_rule(pattern = ["node", "deploy.js"], decision = "forbidden")`;

/** Codex puts this before each script. */
const UTF8_PREFIX = 'try { [Console]::OutputEncoding=[System.Text.Encoding]::UTF8 } catch {}\n';
const inPowerShell = (script) => ['powershell', '-NoProfile', '-Command', script];

describe("Codex's filter for running output", () => {
  let home;
  before(async () => {
    home = await newHome({
      'dev.js': SERVER,
      'allowed.js': SERVER,
      'package.json': JSON.stringify({ scripts: { dev: 'node dev.js' } }),
      '../.codex/rules/default.rules': RULES,
    }).protect('codex');
  });

  /** The command that Codex would run after the hook. */
  async function afterHook(command) {
    const [handler] = JSON.parse(home.read('../.codex/hooks.json')).hooks.PreToolUse[0].hooks;
    const input = JSON.stringify({
      session_id: 'a',
      turn_id: 'b',
      transcript_path: null,
      cwd: home.project,
      hook_event_name: 'PreToolUse',
      model: 'gpt-5.5',
      permission_mode: 'default',
      tool_name: 'Bash',
      tool_input: { command },
      tool_use_id: 'call',
    });
    const outcome = await home.run(inPowerShell(handler.commandWindows), { input });
    assertStatus(outcome, 0);
    return outcome.stdout.trim() ? JSON.parse(outcome.stdout).hookSpecificOutput.updatedInput.command : command;
  }

  /** What the command has printed while it still runs, and then its own exit status. */
  async function watch(command) {
    rmSync(home.path('stop'), { force: true });
    const argv = inPowerShell(`${UTF8_PREFIX}${command}; exit $LASTEXITCODE`);
    const child = startProgram(argv, { cwd: home.project, env: home.machine.env, timeout: 200_000 });
    const ended = once(child, 'exit');
    let printed = '';
    const listening = new Promise((resolve) => {
      for (const stream of [child.stdout, child.stderr])
        stream.on('data', (chunk) => {
          printed += chunk;
          if (printed.includes('listening')) resolve(printed);
        });
    });
    const whileRunning = await Promise.race([listening, ended.then(() => `It ended first: ${printed}`)]);
    home.write({ stop: '' });
    const [status] = await ended;
    return { whileRunning, status };
  }

  test('without it, a running command shows its secret', async () => {
    const { whileRunning, status } = await watch('node dev.js');
    assert.deepEqual([whileRunning.includes(home.secrets.API_KEY), status], [true, 7]);
  });

  for (const [command, program, args] of [
    ["node dev.js 'a b'", /\/serein\.cmd run /, ['a b']],
    ["$url = 'a&b'; node dev.js $url '%PATH%'", /\/node\.exe .* run /, ['a&b', '%PATH%']],
    // Codex drops one ending from a program's name, so the user's rules still match these two.
    ["node allowed.js 'a b'", /\/node\.cmd allowed\.js/, ['a b']],
    ['npm.cmd run dev', /\/npm\.cmd\.cmd run dev$/, []],
  ]) {
    test(`masks ${command}, and keeps its arguments and status`, async () => {
      const filtered = await afterHook(command);
      assert.match(filtered, program);
      const { whileRunning, status } = await watch(filtered);
      assert.ok(whileRunning.includes(`${JSON.stringify(args)} [serein:API_KEY] listening`), whileRunning);
      assert.equal(status, 7);
    });
  }

  test('leaves a forbidden command where Codex finds it', async () => {
    assert.match(await afterHook('node dev.js; NODE.exe deploy.js'), /^[^&]* '--' node dev\.js; NODE\.exe deploy\.js$/);
  });
});
