import type { LiveRun } from '../agent';

export const live: LiveRun = {
  start: (url, prompt) => ({
    args: ['-m', 'gemini-2.5-pro', '--yolo', '-p', prompt],
    env: {
      GEMINI_API_KEY: 'made-up',
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      GEMINI_CLI_NO_RELAUNCH: 'true',
    },
    files: {
      '.gemini/settings.json': {
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        security: { auth: { selectedType: 'gemini-api-key' } },
      },
    },
  }),
  shell: (command) => ({ name: 'run_shell_command', input: { command, description: 'step' } }),
  read: (file_path) => ({ name: 'read_file', input: { file_path } }),
  write: (file_path, content) => ({ name: 'write_file', input: { file_path, content } }),
};
