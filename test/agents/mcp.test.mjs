// MCP results and errors in the agents that have no test file of their own for them, against what each one claims.
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { AGENTS } from '../../src/agents/setups';
import { leaks } from '../support/oracle.mjs';
import { newStage } from '../support/stage.mjs';

/** For each agent: the name that it gives the tool, and the file that declares the server. */
const SERVERS = {
  pi: (server) => [
    'mcp__notes__fetch',
    '.pi/agent/mcp.json',
    { mcpServers: { notes: { ...server, exposure: 'direct' } } },
  ],
  copilot: (server) => [
    'notes-fetch',
    '.copilot/mcp-config.json',
    { mcpServers: { notes: { ...server, type: 'local', tools: ['*'] } } },
  ],
  gemini: (server) => ['mcp_notes_fetch', '.gemini/settings.json', { mcpServers: { notes: server } }],
  opencode: ({ command, args }) => [
    'notes_fetch',
    '.config/opencode/opencode.json',
    { mcp: { notes: { type: 'local', command: [command, ...args] } } },
  ],
};

test.each(Object.keys(SERVERS))('%s', async (id) => {
  const stage = await newStage(id);
  const args = [resolve('test/support/mcp-server.cjs'), stage.path('shop/notes.txt')];
  const [name, path, settings] = SERVERS[id]({ command: process.execPath, args });
  stage.write({ [path]: JSON.stringify(settings), 'shop/notes.txt': `the key is ${stage.secret('RESEND_API_KEY')}` });
  const steps = [false, true].map((fail) => ({ call: { name, input: { fail } } }));
  const leaked = ({ results }) => results.map((result) => leaks(result, stage.secrets));
  expect(leaked(await stage.play(steps))).toEqual([true, true]);

  await stage.protect();
  const guarded = await stage.play(steps);
  const isErrorOpen = AGENTS.find((agent) => agent.id === id).channels.mcpError === 'open';
  expect(guarded.results[0]).toContain('the key is [serein:RESEND_API_KEY]');
  expect([...leaked(guarded), guarded.isLeaked]).toEqual([false, isErrorOpen, isErrorOpen]);
});
