import type { LiveRun } from '../agent';

const PROVIDER = 'openai-compatible';

export const live: LiveRun = {
  start: (url, prompt) => ({
    // Without --act, Cline asks the model again until it calls submit_and_exit.
    args: ['-P', PROVIDER, '-m', 'm', '--act', '--auto-approve', 'true', prompt],
    env: { CLINE_NO_AUTO_UPDATE: '1', CLINE_TELEMETRY_DISABLED: '1', CLINE_SESSION_BACKEND_MODE: 'local' },
    files: {
      '.cline/data/settings/global-settings.json': { telemetryOptOut: true, autoUpdateEnabled: false },
      '.cline/data/settings/providers.json': {
        version: 1,
        lastUsedProvider: PROVIDER,
        providers: {
          [PROVIDER]: {
            settings: { provider: PROVIDER, apiKey: 'made-up', model: 'm', baseUrl: `${url}/v1` },
            updatedAt: new Date().toISOString(),
            tokenSource: 'manual',
          },
        },
      },
    },
  }),
  shell: (command) => ({ name: 'run_commands', input: { commands: [command] } }),
  read: (path) => ({ name: 'read_files', input: { files: [{ path }] } }),
  write: (path, new_text) => ({ name: 'editor', input: { path, new_text } }),
};
