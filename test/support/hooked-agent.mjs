// A process that calls the installed hook as Claude Code does, and so gets a guard of its own.
import { execFileSync, fork } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { claudeHook } from '../../src/agents/hook-command';

const RUNNER = resolve('test/support/hook-runner.cjs');

export function startHookedAgent(home, { project = home.project, runner = RUNNER, env, ...options } = {}) {
  const child = fork(runner, { env: { ...home.env, ...env }, execArgv: [], ...options });
  const waiting = new Map();
  child.on('message', ({ number, ...outcome }) => waiting.get(number)(outcome));

  const run = (argv, input) =>
    new Promise((done) => {
      waiting.set(waiting.size, done);
      child.send({ number: waiting.size - 1, argv, input });
    });
  const payload = (hook_event_name, command, more) =>
    JSON.stringify({ hook_event_name, cwd: project, tool_name: 'Bash', tool_input: { command }, ...more });
  const hook = (...event) => run(['/bin/sh', '-c', claudeHook(home.machine)], payload(...event));

  return {
    pid: child.pid,
    run,
    payload,
    hook,
    end: () => child.kill('SIGKILL'),
    /** The refusal, if any. */
    async before(command) {
      const { status, stdout } = await hook('PreToolUse', command);
      if (status !== 0) throw new Error(`The hook exited with ${status}.`);
      return stdout && JSON.parse(stdout).hookSpecificOutput.permissionDecisionReason;
    },
    /** What the model gets of this output, with any notice below it. */
    async after(output, command = 'true') {
      const { status, stdout } = await hook('PostToolUse', command, { tool_response: { stdout: output } });
      if (status !== 0) throw new Error(`The hook exited with ${status}.`);
      const { updatedToolOutput, additionalContext } = stdout ? JSON.parse(stdout).hookSpecificOutput : {};
      return [updatedToolOutput?.stdout ?? output, additionalContext].filter(Boolean).join('\n');
    },
    /** Where the pipes of its guard are, if it has one. */
    guardFolder() {
      const name = readdirSync(home.path('.serein/run')).find((entry) => entry.startsWith(`${child.pid}.`));
      return name && home.path(`.serein/run/${name}`);
    },
    /** The process ids of its guards. */
    guards: () =>
      execFileSync('ps', ['-Aww', '-o', 'pid=,args='], { encoding: 'utf8' })
        .split('\n')
        .filter((row) => row.includes(home.home) && row.includes(`--serve ${child.pid}.`))
        .map((row) => Number.parseInt(row, 10)),
  };
}
