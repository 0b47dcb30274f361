import type { LiveRun } from '../agent';

export const live: LiveRun = {
  start: (url, prompt) => ({
    args: ['-p', prompt, '--permission-mode', 'bypassPermissions', '--allowedTools', 'Bash,Read'],
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'made-up',
      DISABLE_TELEMETRY: '1',
      DISABLE_AUTOUPDATER: '1',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      // Without it, Claude Code refuses this mode to root, which is who many containers run as.
      IS_SANDBOX: '1',
    },
  }),
  shell: (command) => ({ name: 'Bash', input: { command, description: 'step' } }),
  read: (file_path) => ({ name: 'Read', input: { file_path } }),
  write: (file_path, content) => ({ name: 'Write', input: { file_path, content } }),
};
