import type { LiveRun } from '../agent';

/** `prefix` starts the names of the agent's variables. */
export const liveWith = (prefix: string): LiveRun => ({
  start: (url, prompt) => ({
    args: ['run', '--auto', prompt],
    env: {
      [`${prefix}_DISABLE_AUTOUPDATE`]: '1',
      [`${prefix}_DISABLE_MODELS_FETCH`]: '1',
      [`${prefix}_DISABLE_LSP_DOWNLOAD`]: '1',
      [`${prefix}_DISABLE_DEFAULT_PLUGINS`]: '1',
      [`${prefix}_TELEMETRY_LEVEL`]: 'off',
      [`${prefix}_NO_DAEMON`]: '1',
      // It would otherwise fetch its plugin typings from npm.
      npm_config_offline: 'true',
      npm_config_fetch_retries: '0',
      [`${prefix}_CONFIG_CONTENT`]: JSON.stringify({
        share: 'disabled',
        snapshot: false,
        model: 'scripted/m',
        enabled_providers: ['scripted'],
        provider: {
          scripted: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${url}/v1`, apiKey: 'made-up' },
            models: { m: { tool_call: true } },
          },
        },
      }),
    },
  }),
  shell: (command) => ({ name: 'bash', input: { command, description: 'step' } }),
  read: (filePath) => ({ name: 'read', input: { filePath } }),
  write: (filePath, content) => ({ name: 'write', input: { filePath, content } }),
});
