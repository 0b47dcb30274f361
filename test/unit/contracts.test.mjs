// Agents that cannot run here, from their documented payloads; and the user's own command rules in each agent.
import { describe, expect, test } from 'vitest';
import { token } from '../support/fixture.mjs';
import { newHome } from '../support/sandbox.mjs';

const secret = token(32);
const home = newHome({ 'shop/.env': `API_KEY=${secret}\n`, 'shop/notes.txt': `key ${secret}\n` });
home.serein(['protect', '--yes', '--agent', 'cursor']);

function answer(id, payload) {
  const { status, stdout } = home.run([home.path('.serein/bin/serein'), 'hook', id], {
    input: JSON.stringify(payload),
  });
  expect([status, stdout.includes(secret)]).toEqual([0, false]);
  return stdout ? JSON.parse(stdout) : undefined;
}

// Both also run the hook that is registered for Claude Code.
describe.each(['cursor', 'claude'])('Cursor, calling the hook of %s', (id) => {
  const call = (hook_event_name, fields) =>
    answer(id, {
      conversation_id: 'c',
      cursor_version: '3.4.0',
      workspace_roots: [home.project],
      hook_event_name,
      ...fields,
    });
  const shell = (command) => call('preToolUse', { tool_name: 'Shell', tool_input: { command } });
  const denied = (text) => ({
    permission: 'deny',
    agent_message: expect.stringContaining(text),
    user_message: expect.any(String),
  });

  test('shell calls: doubtful ones are pointed to serein run, and no permission is granted', () => {
    expect(shell('cat .env')).toEqual(denied('print-file'));
    expect(shell('grep -r API_KEY .')).toEqual(denied('serein run --no-env'));
    expect([shell('npm test'), shell('~/.serein/bin/serein run --no-env -- grep -r API_KEY .')]).toEqual([{}, {}]);
  });

  test('file tools, and a read whose content holds a real value', () => {
    expect(call('preToolUse', { tool_name: 'Delete', tool_input: { file_path: '.env' } })).toEqual(denied('overwrite'));
    expect(call('beforeReadFile', { file_path: home.path('shop/notes.txt'), content: `key ${secret}` })).toEqual(
      denied('API_KEY'),
    );
    expect(call('beforeTabFileRead', { file_path: home.path('shop/.env'), content: '' })).toEqual(denied('print-file'));
    expect(call('beforeReadFile', { file_path: home.path('shop/a.txt'), content: 'plain' })).toEqual({});
  });

  test('prompts, MCP output and the instruction', () => {
    expect([
      call('beforeSubmitPrompt', { prompt: secret }).continue,
      call('beforeSubmitPrompt', { prompt: 'Hi' }).continue,
    ]).toEqual([false, true]);
    expect(call('postToolUse', { tool_name: 'MCP:fetch', tool_output: JSON.stringify({ text: secret }) })).toEqual({
      updated_mcp_tool_output: { text: '[serein:API_KEY]' },
    });
    expect(call('sessionStart', {}).additional_context).toContain('serein keys');
  });
});

describe.each(['copilot', 'claude'])("Copilot's Local engine, calling the hook of %s", (id) => {
  const call = (hook_event_name, fields) =>
    answer(id, {
      timestamp: '2026-01-01T00:00:00Z',
      session_id: 's',
      transcript_path: '/t',
      cwd: home.project,
      hook_event_name,
      ...fields,
    });
  const decision = (tool_name, tool_input) =>
    call('PreToolUse', { tool_name, tool_input, tool_use_id: 'u' })?.hookSpecificOutput.permissionDecision;

  test.each([
    ['deny', 'read_file', { filePath: home.path('shop/.env') }],
    ['deny', 'read_file', { filePath: home.path('shop/notes.txt') }],
    ['deny', 'run_in_terminal', { command: 'grep -r API_KEY .' }],
    ['deny', 'grep_search', { query: 'API_KEY', includePattern: '**/.env*', includeIgnoredFiles: true }],
    ['deny', 'create_file', { filePath: '.env', content: '' }],
    [
      'deny',
      'multi_replace_string_in_file',
      { replacements: [{ filePath: 'a.js', oldString: 'a', newString: 'console.log(process.env)' }] },
    ],
    ['deny', 'apply_patch', { input: '*** Begin Patch\n*** Delete File: .env\n*** End Patch' }],
    [undefined, 'run_in_terminal', { command: 'npm test' }],
    [undefined, 'grep_search', { query: 'banner' }],
  ])('%s: %s, case %#', (expected, tool, input) => expect(decision(tool, input)).toBe(expected));

  test('a prompt that holds a value is blocked', () => {
    expect([call('UserPromptSubmit', { prompt: secret }).decision, call('UserPromptSubmit', { prompt: 'Hi' })]).toEqual(
      ['block', undefined],
    );
  });
});

test("Copilot's newer engine masks an attached selection", () => {
  expect(answer('copilot', { cwd: home.project, prompt: 'Why?', transformedPrompt: `Why? ${secret}` })).toEqual({
    modifiedTransformedPrompt: 'Why? [serein:API_KEY]',
  });
});

test.each([
  ['claude', 'PreToolUse', 'shop/.claude/settings.json', '{"permissions":{"ask":["Bash(git push:*)"]}}'],
  ['codex', 'PreToolUse', '.codex/rules/default.rules', 'prefix_rule(pattern=["git", "push"], decision="prompt")'],
  ['gemini', 'BeforeTool', '.gemini/policies/own.toml', '[[rule]]\ncommandPrefix = "git push"\ndecision = "deny"'],
  ['cursor', 'preToolUse', '.cursor/cli-config.json', '{"permissions":{"deny":["Shell(git push)"]}}'],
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
