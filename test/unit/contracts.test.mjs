// What cannot be played through a real agent here: documented payloads, put to the hook as it is registered.
import { rmSync, statSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { fish } from '../../scripts/tools.mjs';
import { CLAUDE_TOOLS } from '../../src/agents/claude/adapter';
import { TOOLS as CLINE_TOOLS } from '../../src/agents/cline/tools';
import { CLI_TOOLS } from '../../src/agents/copilot/tools';
import { attachPlugin } from '../../src/agents/dispatch';
import { asUsedOn } from '../../src/agents/find';
import { CODEX_HOOK, claudeHook, posixHook } from '../../src/agents/hook-command';
import { AGENTS } from '../../src/agents/setups';
import { toolCalls } from '../../src/agents/tool-calls';
import { AgentGuard } from '../../src/guard/guard';
import { DEFAULT_POLICY } from '../../src/policy/policy';
import { token } from '../support/fixture.mjs';
import { newHome } from '../support/sandbox.mjs';

const [secret, apiSecret, otherSecret] = [token(32), token(32), token(32)];
const home = newHome({
  'shop/.env': `API_KEY=${secret}\n`,
  'shop/.gitignore': '.env*\n',
  'shop/api/.env.api': `API_TOKEN=${apiSecret}\n`,
  'shop/notes/key.txt': `key ${secret}\n`,
  'shop/a.txt': 'plain\n',
  'other/.env': `OTHER_KEY=${otherSecret}\n`,
});
home.run(['git', 'init', '-q']);
home.serein(['protect', '--yes', '--agent', 'cursor', '--agent', 'cline']);
const inShop = (name) => home.path(`shop/${name}`);
const containing = (text) => expect.stringContaining(text);

function parsed({ status, stdout }) {
  expect([status, [secret, apiSecret, otherSecret].some((value) => stdout.includes(value))]).toEqual([0, false]);
  return stdout ? JSON.parse(stdout) : undefined;
}

const answer = (id, payload) => parsed(home.run(['/bin/sh', '-c', posixHook(id)], { input: JSON.stringify(payload) }));

describe('the registered command', () => {
  const payload = JSON.stringify({
    cursor_version: '3.4.0',
    workspace_roots: [home.project],
    hook_event_name: 'preToolUse',
    tool_name: 'Shell',
    tool_input: { command: 'cat .env' },
  });
  const absent = { HOME: home.project };

  test.each(['/bin/sh', 'bash', 'zsh'])('takes the payload as a heredoc in %s, as Cursor gives it', (shell) => {
    for (const hook of [posixHook('cursor'), claudeHook(home.machine)]) {
      const command = [shell, '-c', `${hook} <<'CURSOR_HOOK_EOF'\n${payload}\nCURSOR_HOOK_EOF`];
      // A Cursor that was started from Claude Code inherits this.
      expect(parsed(home.run(command, { env: { CLAUDE_PID: '1' } })).agent_message).toContain('print-file');
      expect(parsed(home.run(command, { env: absent })).systemMessage).toContain('not installed');
    }
  });

  test('takes it on standard input in fish, which has no heredoc', async () => {
    for (const hook of [posixHook('cursor'), claudeHook(home.machine)]) {
      const command = [await fish(), '--no-config', '-c', hook];
      expect(parsed(home.run(command, { input: payload })).agent_message).toContain('print-file');
      expect(parsed(home.run(command, { env: absent })).systemMessage).toContain('not installed');
    }
  });

  test('is, for Codex, the text that its users have trusted', () => {
    expect(CODEX_HOOK).toBe(
      `test -f "$HOME/.serein/bin/serein" && exec /bin/sh "$HOME/.serein/bin/serein" hook codex; echo '{"systemMessage":"Serein is not installed on this machine, so secrets are not protected here."}'`,
    );
  });

  test('replaces that of an older build on repair, and removal takes either out', () => {
    const own = '{\n  "version": 1,\n  "hooks": { "stop": [{ "command": "true" }] }\n}\n';
    const older = newHome({ '.cursor/hooks.json': own });
    const [now, former] = [posixHook('cursor'), CODEX_HOOK.replace('codex', 'cursor')].map((text) =>
      JSON.stringify(text),
    );
    const protect = () => older.serein(['protect', '--yes', '--agent', 'cursor']);
    const makeOlder = () => {
      for (const name of ['.cursor/hooks.json', '.serein/installed.json'])
        older.write({ [name]: older.read(name).replaceAll(now, () => former) });
    };
    protect();
    const installed = JSON.parse(older.read('.cursor/hooks.json'));
    makeOlder();
    expect(older.read('.cursor/hooks.json')).toContain(former);
    protect();
    expect(JSON.parse(older.read('.cursor/hooks.json'))).toEqual(installed);
    makeOlder();
    older.serein(['unprotect', '--yes']);
    expect(JSON.parse(older.read('.cursor/hooks.json'))).toEqual(JSON.parse(own));
  });
});

// Both also run the hook that is registered for Claude Code.
describe.each(['cursor', 'claude'])('Cursor, calling the hook of %s', (id) => {
  const call = (hook_event_name, fields) =>
    answer(id, { cursor_version: '3.4.0', workspace_roots: [home.project], hook_event_name, ...fields });
  const tool = (tool_name, tool_input, fields) => call('preToolUse', { tool_name, tool_input, ...fields });
  const shell = (command) => tool('Shell', { command });
  const denied = (text) => ({ permission: 'deny', agent_message: containing(text), user_message: expect.any(String) });

  test('shell calls: doubtful ones are pointed to serein run, and no permission is granted', () => {
    expect(shell('cat .env')).toEqual(denied('print-file'));
    expect(shell('grep -r API_KEY .')).toEqual(denied('serein run --no-env'));
    expect([shell('npm test'), shell('~/.serein/bin/serein run --no-env -- grep -r API_KEY .')]).toEqual([{}, {}]);
  });

  test('file tools, searches, MCP resources, and a read whose content holds a real value', () => {
    expect(tool('Delete', { file_path: '.env' })).toEqual(denied('overwrite'));
    expect(tool('FetchMcpResource', { uri: `file://${inShop('.env')}` })).toEqual(denied('print-file'));
    expect(tool('Grep', { pattern: 'API_KEY' })).toEqual({});
    expect(tool('Grep', { pattern: 'API_KEY', glob: '.env*' }).permission).toBe('deny');
    expect(call('beforeReadFile', { file_path: inShop('notes/key.txt'), content: secret })).toEqual(denied('API_KEY'));
    expect(call('beforeTabFileRead', { file_path: inShop('.env'), content: '' })).toEqual(denied('print-file'));
    expect(call('beforeReadFile', { file_path: inShop('a.txt'), content: 'plain' })).toEqual({});
  });

  test('prompts and their attachments, MCP output and the instruction', () => {
    const isSent = (prompt, ...files) =>
      call('beforeSubmitPrompt', {
        prompt,
        attachments: files.map((name) => ({ type: 'file', file_path: inShop(name) })),
      }).continue;
    expect([isSent(secret), isSent('Hi', '.env'), isSent('Hi', 'notes/key.txt'), isSent('Hi', 'a.txt')]).toEqual([
      false,
      false,
      false,
      true,
    ]);
    expect(call('postToolUse', { tool_name: 'MCP:fetch', tool_output: JSON.stringify({ text: secret }) })).toEqual({
      updated_mcp_tool_output: { text: '[serein:API_KEY]' },
    });
    expect(call('sessionStart', {}).additional_context).toContain('serein keys');
  });

  test('every root of the workspace counts', () => {
    const workspace_roots = [home.project, home.path('other')];
    expect(call('beforeSubmitPrompt', { workspace_roots, prompt: otherSecret }).user_message).toContain('OTHER_KEY');
    expect(tool('Grep', { pattern: 'OTHER_KEY' }, { workspace_roots }).permission).toBe('deny');
  });
});

test.each([
  ['an unknown event', { version: 1, hooks: { beforeShell: [] } }],
  ['no version', { hooks: {} }],
  ['a script with no command', { version: 1, hooks: { stop: [{}] } }],
  ['a broken matcher', { version: 1, hooks: { stop: [{ command: 'true', matcher: '(' }] } }],
])('a hooks.json with %s, which Cursor would ignore, is not accepted', (_, settings) => {
  const [{ validate }] = AGENTS.find(({ id }) => id === 'cursor').parts({ machine: home.machine, folder: home.home });
  expect(() => validate(JSON.stringify(settings))).toThrow(/line|version/);
});

describe.each(['copilot', 'claude'])("Copilot's Local engine, calling the hook of %s", (id) => {
  const call = (hook_event_name, fields) =>
    answer(id, {
      timestamp: 't',
      session_id: id,
      transcript_path: '/t',
      cwd: home.project,
      hook_event_name,
      ...fields,
    });
  const before = (tool_name, tool_input, fields) =>
    call('PreToolUse', { tool_name, tool_input, tool_use_id: 'u', ...fields })?.hookSpecificOutput;

  test.each([
    ['deny', 'read_file', { filePath: inShop('.env') }],
    ['deny', 'read_file', { filePath: `serein-masked:${inShop('.env')}` }],
    ['deny', 'read_file', { filePath: inShop('notes/key.txt') }],
    ['deny', 'run_in_terminal', { command: 'grep -r API_KEY .' }],
    ['deny', 'send_to_terminal', { id: 'a', command: 'cat .env' }],
    ['deny', 'grep_search', { query: 'API_KEY', includeIgnoredFiles: true }],
    ['deny', 'grep_search', { query: 'API_TOKEN', includePattern: 'api/**' }],
    ['deny', 'create_file', { filePath: '.env', content: '' }],
    ['deny', 'multi_replace_string_in_file', { replacements: [{ filePath: '.env', oldString: 'API', newString: '' }] }],
    ['deny', 'apply_patch', { input: '*** Begin Patch\n*** Delete File: .env\n*** End Patch' }],
    ['deny', 'fetch_webpage', { urls: ['https://example.com', `file://${inShop('.env')}`] }],
    ['deny', 'create_and_run_task', { task: { command: 'cat', args: ['.env'] } }],
    ['deny', 'create_and_run_task', { task: { command: 'npm run dev' } }],
    ['deny', 'terminal_last_command', {}],
    [undefined, 'fetch_webpage', { urls: ['https://example.com/.env'] }],
    [undefined, 'grep_search', { query: 'API_KEY' }],
  ])('%s: %s, case %#', (expected, tool, input) => expect(before(tool, input)?.permissionDecision).toBe(expected));

  test("a project script goes through the filter, and the user's approval is still asked", () => {
    expect(before('run_in_terminal', { command: 'npm test', mode: 'sync' })).toEqual({
      hookEventName: 'PreToolUse',
      updatedInput: { command: `${home.path('.serein/bin/serein')} run --no-env -- npm test`, mode: 'sync' },
    });
    expect([before('run_in_terminal', { command: 'ls' }), before('send_to_terminal', { command: 'npm' })]).toEqual([
      undefined,
      undefined,
    ]);
  });

  test('a command is judged in the folder that the terminal has moved to', () => {
    const inChat = { session_id: `${id} moves` };
    const decision = () => before('run_in_terminal', { command: 'rm .e*api' }, inChat)?.permissionDecision;
    expect(decision()).toBe(undefined);
    call('PostToolUse', { tool_name: 'run_in_terminal', tool_input: { command: 'cd api && ls' }, ...inChat });
    expect(decision()).toBe('deny');
  });

  test('a chat that holds a blocked prompt stays blocked, and a new one works', () => {
    const reason = (session_id, prompt) => call('UserPromptSubmit', { session_id, prompt })?.reason;
    expect([
      reason(`${id} 1`, 'Hi'),
      reason(`${id} 1`, secret),
      reason(`${id} 1`, 'Hi'),
      reason(`${id} 2`, 'Hi'),
    ]).toEqual([undefined, containing('Start a new chat'), containing('Start a new chat'), undefined]);
  });
});

test('Copilot CLI blocks a prompt with a secret, but none of its own notifications', () => {
  const submit = (prompt) => answer('copilot', { hook_event_name: 'UserPromptSubmit', cwd: home.project, prompt });
  expect(submit(`Why ${secret}?`)).toEqual({ decision: 'block', reason: containing('[serein:API_KEY]') });
  expect([submit('Why?'), submit(`<system_notification>\nAgent done: ${secret}`)]).toEqual([undefined, undefined]);
});

test("Copilot's newer engine masks an attached selection", () => {
  expect(answer('copilot', { cwd: home.project, prompt: 'Why?', transformedPrompt: `Why? ${secret}` })).toEqual({
    modifiedTransformedPrompt: 'Why? [serein:API_KEY]',
  });
});

test("Windsurf's agent, calling the hook of Claude Code, gets the stricter rules", () => {
  const exec = (command) =>
    answer('claude', {
      hook_event_name: 'PreToolUse',
      tool_name: 'exec',
      tool_input: { command, workdir: home.project },
    })?.decision;
  expect(['cat .env', 'grep -r API_KEY .', 'npm test'].map(exec)).toEqual(['block', 'block', undefined]);
});

describe('Qwen Code', () => {
  const call = (hook_event_name, fields) =>
    answer('qwen', { timestamp: 't', session_id: 'q', cwd: home.project, hook_event_name, ...fields });

  test('a background command must go through the filter, and the refusal gives one that passes', () => {
    const start = (command) =>
      call('PreToolUse', { tool_name: 'run_shell_command', tool_input: { command, is_background: true } });
    const [, advised] = start('npm run dev').hookSpecificOutput.permissionDecisionReason.split('as: ');
    expect([advised, start(advised)]).toEqual([containing('run --no-env -- npm run dev'), undefined]);
  });

  test('a secret in a failure that is not the last of its batch holds the results back', () => {
    const failure = {
      status: 'error',
      tool_response: { response_parts: [{ functionResponse: { response: { error: secret } } }] },
    };
    const next = () => call('UserPromptSubmit', { prompt: '' })?.decision;
    expect(call('PostToolBatch', { tool_calls: [{ status: 'success' }, failure] }).reason).toContain(
      '[serein:API_KEY]',
    );
    expect(next()).toBe(undefined);
    call('PostToolBatch', { tool_calls: [failure, { status: 'success' }] });
    expect(next()).toBe('block');
  });
});

describe("Cline's editor extension", () => {
  const cline = AGENTS.find(({ id }) => id === 'cline');
  const hookFile = (event) =>
    cline.parts({ machine: home.machine, folder: home.path('.cline') }).find(({ path }) => path.endsWith(event)).path;
  const call = (hookName, fields) =>
    parsed(
      home.run([hookFile(hookName)], {
        input: JSON.stringify({ hookName, taskId: 't', workspaceRoots: [home.project], ...fields }),
      }),
    );
  const isCancelled = (toolName, parameters) => call('PreToolUse', { preToolUse: { toolName, parameters } }).cancel;

  test('runs the hook files, which judge each command and file of a call', () => {
    expect(statSync(hookFile('PreToolUse')).mode & 0o100).toBeTruthy();
    expect([
      isCancelled('run_commands', { commands: '["ls","cat .env"]' }),
      isCancelled('read_files', {
        files: JSON.stringify([{ path: inShop('a.txt') }, { path: inShop('notes/key.txt') }]),
      }),
      isCancelled('editor', { path: inShop('.env'), new_text: '{}' }),
      isCancelled('run_commands', { commands: '["npm test"]' }),
      isCancelled('search_codebase', { queries: '["API_KEY"]' }),
    ]).toEqual([true, true, true, false, false]);
    expect(call('UserPromptSubmit', { userPromptSubmit: { prompt: secret } }).errorMessage).toContain('API_KEY');
  });

  test('is claimed no masking', () => {
    const machine = { ...home.machine, editor: { appName: 'Code', extensions: ['saoudrizwan.claude-dev'] } };
    expect([asUsedOn(cline, machine).channels.output, asUsedOn(cline, home.machine).channels.output]).toEqual([
      'open',
      'masked',
    ]);
  });

  test("keeps the user's own hook file, and says what it needs", () => {
    const name = hookFile('PreToolUse').slice(home.home.length + 1);
    const own = newHome({ [name]: '#!/bin/sh\necho {}\n' });
    own.serein(['protect', '--yes', '--agent', 'cline']);
    expect(own.serein(['status', '--agent', 'cline'])).toMatchObject({ status: 1, stdout: containing('is your own') });
    own.serein(['unprotect', '--yes']);
    expect(own.read(name)).toBe('#!/bin/sh\necho {}\n');
  });
});

test("Cline's plugin withholds what the guard has not checked in time", async () => {
  vi.useFakeTimers();
  const stalled = { machine: home.machine, handle: () => new Promise(() => {}) };
  const hooks = attachPlugin('cline', { api: { registerRule() {} }, context: {} }, stalled);
  const use = { toolCall: { toolName: 'run_commands' }, input: 'ls', result: { output: secret } };
  const answers = Promise.all([hooks.beforeTool(use), hooks.afterTool(use), hooks.beforeModel({ request: {} })]);
  await vi.advanceTimersByTimeAsync(2900);
  vi.useRealTimers();
  expect(await answers).toMatchObject([
    { skip: true },
    { result: { output: containing('in the time') } },
    { stop: true },
  ]);
});

test("Cline's plugin sends a prompt that it had to withhold, once the policy is mended", async () => {
  const damaged = newHome({ '.serein/policy.json': '{' });
  const guard = new AgentGuard(damaged.machine, 'cline', false);
  const context = { workspaceInfo: { rootPath: damaged.project } };
  const hooks = attachPlugin('cline', { api: { registerRule() {} }, context }, guard);
  const request = { messages: [{ role: 'user', content: [{ type: 'text', text: 'Add a test.' }] }] };
  expect(JSON.stringify(await hooks.beforeModel({ request }))).toContain('withheld');
  rmSync(damaged.path('.serein/policy.json'));
  expect(await hooks.beforeModel({ request })).toEqual(request);
  guard.close();
});

describe('tools', () => {
  const callsOf = (table, name, input, platform = 'linux') =>
    toolCalls(table, name, input, { folder: '/p', machine: { ...home.machine, platform } });

  test.each([
    ['read', { id: 4 }, { kind: 'read', paths: [] }],
    ['shell', { command: ['cat', 'a b'] }, { command: "cat 'a b'" }],
    ['shell', { script: 1 }, { kind: 'read', paths: [] }],
    ['read_file', { uri: 'file:///p/100%/a%20b' }, { paths: ['/p/100%/a b'] }],
    ['move_file', { source: '.env', destination: 'a.txt' }, { command: 'mv -- .env a.txt' }],
    ['delete_file', { path: '.env' }, { kind: 'write' }],
    ['delete_file', { owner: 'a', repo: 'b', path: '.env' }, { kind: 'other' }],
  ])('an MCP tool named %s, case %#', (name, input, expected) =>
    expect(callsOf(CLAUDE_TOOLS, `mcp__server__${name}`, input)).toMatchObject([expected]),
  );

  test('an MCP tool never causes an error', () => {
    const names = fc.constantFrom('read', 'shell', 'grep', 'edit_file', 'write_file', 'move_file', 'constructor');
    const inputs = fc.dictionary(
      fc.constantFrom('path', 'uri', 'command', 'args', 'edits', 'source', 'destination'),
      fc.jsonValue(),
    );
    fc.assert(fc.property(names, fc.oneof(inputs, fc.jsonValue()), (name, input) => void callsOf({}, name, input)));
  });

  test.each([['ls'], [['ls']], [{ commands: 'ls' }], [{ cmd: 'ls' }], [{ commands: [{ command: 'ls', args: [] }] }]])(
    "Cline's commands in the shape %j",
    (input) => expect(callsOf(CLINE_TOOLS, 'run_commands', input)).toMatchObject([{ command: 'ls' }]),
  );

  test('a tool named bash gets the dialect of the shell that runs', async () => {
    const inOpenCode = async (platform, SHELL) => {
      const events = [];
      const guard = { machine: { platform, env: { SHELL } }, handle: async (event) => events.push(event) && {} };
      await attachPlugin('opencode', { directory: '/p' }, guard)['tool.execute.before'](
        { tool: 'bash' },
        { args: { command: 'ls' } },
      );
      return events.at(-1).calls[0].dialect;
    };
    expect([
      callsOf(CLI_TOOLS, 'Bash', { command: 'ls' }, 'win32')[0].dialect,
      await inOpenCode('win32'),
      await inOpenCode('linux', '/usr/bin/pwsh'),
      callsOf(CLAUDE_TOOLS, 'Bash', { command: 'ls' }, 'win32')[0].dialect,
      await inOpenCode('win32', 'C:\\Git\\bin\\bash.exe'),
    ]).toEqual(['powershell', 'powershell', 'powershell', 'posix', 'posix']);
  });
});

const EDITOR = process.platform === 'darwin' ? 'Library/Application Support' : '.config';

test.each([
  ['copilot', `${EDITOR}/Code/User/settings.json`, { 'chat.hookFilesLocations': { '~/.copilot/hooks': false } }],
  ['copilot', `${EDITOR}/Code - Insiders/User/settings.json`, { 'chat.hooks.allowManagedOnly': true }],
  ['copilot', `${EDITOR}/Code/User/profiles/a1/settings.json`, { 'chat.useHooks': false }],
  ['copilot', 'shop/shop.code-workspace', { settings: { 'chat.useHooks': false } }],
  [
    'claude',
    `${EDITOR}/Code/User/settings.json`,
    { 'claudeCode.environmentVariables': [{ name: 'CLAUDE_CONFIG_DIR', value: '~/work' }] },
  ],
  ['codex', `${EDITOR}/Code/User/settings.json`, { 'chat.agentHost.codexAgent.codexHome': '~/work' }],
  ['qwen', 'shop/.qwen/settings.json', { disableAllHooks: true }],
  ['qwen', '.qwen/extensions/extension-enablement.json', { serein: { overrides: ['!/*'] } }],
  ['cline', '.cline/data/settings/global-settings.json', { disabledPlugins: ['/a/.cline/plugins/serein.js'] }],
  ['cline', '.cline/data/globalState.json', { hooksEnabled: false }],
])('the status of %s notices what switches it off in %s', async (id, file, settings) => {
  const { machine, project, write, path } = newHome();
  const agent = AGENTS.find((one) => one.id === id);
  const check = () => agent.check({ machine, folder: agent.folder(machine), policy: DEFAULT_POLICY }, [project]);
  expect(await check()).toEqual([]);
  write({ [file]: JSON.stringify(settings) });
  expect(await check()).toMatchObject([{ path: path(file) }]);
});

test("scan searches the editor's saved chats of Copilot and Cline", () => {
  const chats = [
    'workspaceStorage/a1/GitHub.copilot-chat/transcripts/chat.jsonl',
    'globalStorage/saoudrizwan.claude-dev/tasks/1/ui_messages.json',
  ];
  const { serein } = newHome({
    'shop/.env': `API_KEY=${secret}\nAPI_TOKEN=${apiSecret}\n`,
    [`${EDITOR}/Code/User/${chats[0]}`]: JSON.stringify({ text: secret }),
    [`${EDITOR}/Code/User/${chats[1]}`]: JSON.stringify({ text: apiSecret }),
  });
  const { stdout } = serein(['scan']);
  for (const text of ['API_KEY', 'GitHub Copilot', 'API_TOKEN', 'Cline']) expect(stdout).toContain(text);
});

test.each([
  ['claude', 'PreToolUse', 'shop/.claude/settings.json', '{"permissions":{"ask":["Bash(git push:*)"]}}'],
  ['codex', 'PreToolUse', '.codex/rules/default.rules', 'prefix_rule(pattern=["git", "push"], decision="prompt")'],
  ['gemini', 'BeforeTool', '.gemini/policies/own.toml', '[[rule]]\ncommandPrefix = "git push"\ndecision = "deny"'],
  [
    'gemini',
    'BeforeTool',
    '.gemini/policies/own.toml',
    "[[rule]] # mine\ncommandRegex = 'git\\s+push'\ndecision = 'deny'",
  ],
  ['cursor', 'preToolUse', '.cursor/cli-config.json', '{"permissions":{"deny":["Shell(git push)"]}}'],
  ['qwen', 'PreToolUse', '.qwen/settings.json', '{"permissions":{"deny":["Bash(git push *)"]}}'],
])("serein run is no way around the user's rules in %s", (id, hook_event_name, file, rules) => {
  home.write({ [file]: rules });
  const refusal = (command) =>
    JSON.stringify(
      answer(id, { hook_event_name, cwd: home.project, tool_name: 'Bash', tool_input: { command } }) ?? {},
    );
  for (const inner of ['git push origin', "sh -c 'cd src && git push'"])
    expect(refusal(`~/.serein/bin/serein run -- ${inner}`)).toContain('own-rules');
  expect(refusal('~/.serein/bin/serein run -- git status')).toBe('{}');
});
