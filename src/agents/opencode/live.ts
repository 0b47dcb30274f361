import type { Live } from '../agent';

export const live: Live = {
  start: (url, prompt) => ({
    args: ['run', '--auto', prompt],
    env: {
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      // It would otherwise fetch its plugin typings from npm.
      npm_config_offline: 'true',
      npm_config_fetch_retries: '0',
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        share: 'disabled',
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
};
