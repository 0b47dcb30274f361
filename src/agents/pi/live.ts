import type { LiveRun } from '../agent';

export const live: LiveRun = {
  start: (url, prompt) => ({
    args: ['-p', '--provider', 'scripted', '--model', 'm', prompt],
    env: { PI_OFFLINE: '1', PI_TELEMETRY: '0', PI_SKIP_VERSION_CHECK: '1' },
    files: {
      '.pi/agent/models.json': {
        providers: {
          scripted: { baseUrl: `${url}/v1`, api: 'openai-completions', apiKey: 'made-up', models: [{ id: 'm' }] },
        },
      },
    },
  }),
  shell: (command) => ({ name: 'bash', input: { command } }),
  read: (path) => ({ name: 'read', input: { path } }),
  write: (path, content) => ({ name: 'write', input: { path, content } }),
};
