// Starts Copilot's CLI against the scripted model, with no login.
import type { LiveRun } from '../agent';

export const live: LiveRun = {
  start: (url, prompt) => ({
    args: ['-p', prompt, '--no-auto-update', '--allow-all'],
    env: {
      // This switches its telemetry off too.
      COPILOT_OFFLINE: 'true',
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: 'made-up',
      COPILOT_MODEL: 'm',
    },
  }),
  shell: (command) => ({ name: 'bash', input: { command, description: 'step' } }),
  read: (path) => ({ name: 'view', input: { path } }),
  write: (path, file_text) => ({ name: 'create', input: { path, file_text } }),
};
