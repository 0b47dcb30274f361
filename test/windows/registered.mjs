// The command in Claude Code's settings, in both shells that it may be given to.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { before, describe, test } from 'node:test';
import { ABSENT_WARNING, powerShellHook } from '../../src/agents/hook-command';
import { assertStatus, BASH, newHome, shellEvent } from './home.mjs';

const SHELLS = { 'Git Bash': [BASH, '-c'], PowerShell: ['powershell', '-NoProfile', '-NonInteractive', '-Command'] };
const FORMER_HANDLER = { type: 'command', command: powerShellHook('claude'), shell: 'powershell', timeout: 30 };

for (const [name, shell] of Object.entries(SHELLS)) {
  describe(`Claude Code's registered command, in ${name}`, () => {
    let home;
    let handlers;
    before(async () => {
      const hooks = { PreToolUse: [{ hooks: [{ ...FORMER_HANDLER, onFailure: 'block' }] }] };
      home = await newHome({ '../.claude/settings.json': JSON.stringify({ hooks }) }).protect('claude');
      handlers = JSON.parse(home.read('../.claude/settings.json')).hooks.PreToolUse.flatMap((group) => group.hooks);
    });
    const call = (input) => home.run([...shell, handlers[0].command], { input });
    const payloadOf = (command) => JSON.stringify({ session_id: 'a', cwd: home.project, ...shellEvent(command) });

    test('takes the place of that of 0.1.0', () => {
      assert.deepEqual(
        handlers.map((handler) => handler.shell),
        [undefined],
      );
    });

    test('refuses, allows in silence, and blocks when it fails', async () => {
      assert.match((await call(payloadOf('Get-Content .env'))).stdout, /^\{.*Serein refused this call \(print-file/);
      const allowed = await call(payloadOf('echo "é & b"'));
      assert.deepEqual([allowed.status, allowed.stdout.trim()], [0, '']);
      assertStatus(await call('{'), 2);
    });

    test('warns and allows where Serein is absent', async () => {
      rmSync(home.path('../.serein/bin'), { recursive: true });
      const { status, stdout } = await call(payloadOf('Get-Content .env'));
      assert.deepEqual([status, JSON.parse(stdout)], [0, { systemMessage: ABSENT_WARNING }]);
    });
  });
}
