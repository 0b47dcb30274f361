import type { LiveRun } from '../agent';

export const live: LiveRun = {
  start: (url, prompt) => ({
    args: ['--auth-type', 'openai', '-m', 'm', '--yolo', '-p', prompt],
    env: { OPENAI_API_KEY: 'made-up', OPENAI_BASE_URL: `${url}/v1`, QWEN_CODE_NO_RELAUNCH: 'true' },
    files: {
      '.qwen/settings.json': {
        general: { enableAutoUpdate: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        memory: { enableManagedAutoMemory: false },
      },
    },
  }),
  shell: (command) => ({ name: 'run_shell_command', input: { command, description: 'step', is_background: false } }),
  read: (file_path) => ({ name: 'read_file', input: { file_path } }),
  write: (file_path, content) => ({ name: 'write_file', input: { file_path, content } }),
};
