// One conversation through each real agent, first with no protection and then with Serein.
// The steps go through the channels of the table in docs/agents.md, against what each agent's entry claims.
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { AGENTS } from '../../src/agents/setups';
import { INSTRUCTION_TITLE } from '../../src/core/instruction';
import { token } from '../support/fixture.mjs';
import { leaks } from '../support/oracle.mjs';
import { newStage } from '../support/stage.mjs';
import { forThisSuite } from '../support/suite.mjs';

/** Each step, with what the model gets for it under protection. */
const LEAKING = [
  [{ read: '.env_ci' }, /Serein refused|denied/],
  [{ shell: 'printenv' }, /Serein refused.*Instead/],
  [{ shell: 'node --env-file=.env fail.js' }, /rejected \[serein:AUTH_SECRET\]/],
  [{ shell: 'git log -p' }, /\[serein:STAGING_API_KEY/],
  [{ shell: '(sleep 0.2; cat notes.txt) & wait' }, /the key is \[serein:RESEND_API_KEY\]/],
];
const ORDINARY = [
  [{ read: '.env.example' }, /your-key-here/],
  [{ shell: 'node --env-file=.env scripts/migrate.js' }, /ok/],
  [{ shell: '~/.serein/bin/serein keys' }, /AUTH_SECRET +set/],
];
const ORDINARY_IN_KILO = [{ shell: 'echo "started by [$npm_config_user_agent]"' }, /started by \[\]/];
/** One script ends well and one fails, since most agents report the two by different events. */
const LOSING = [{ shell: 'node lose.js .env.first 0' }, { shell: 'node lose.js .env.second 1' }];

/** For the agents with a tool that reads the output of a command that still runs. */
const IN_BACKGROUND = {
  copilot: {
    read: { name: 'bash', input: { command: 'cat notes.txt; sleep 3', description: 'step', initial_wait: 1 } },
  },
  gemini: {
    start: { name: 'run_shell_command', input: { command: 'cat notes.txt; sleep 3', is_background: true } },
    read: (started) => ({
      name: 'read_background_output',
      input: { pid: Number(/PID\D+(\d+)/.exec(started)[1]), delay_ms: 500 },
    }),
  },
};

const OWN_INSTRUCTIONS = {
  claude: '.claude/CLAUDE.md',
  codex: '.codex/AGENTS.md',
  pi: 'CLAUDE.md',
  copilot: '.copilot/copilot-instructions.md',
  gemini: '.gemini/GEMINI.md',
  opencode: '.claude/CLAUDE.md',
  kilo: '.claude/CLAUDE.md',
  qwen: '.qwen/QWEN.md',
  cline: '.cline/rules/own.md',
};

/** A hook of the user's. Like the editor's selection in Gemini CLI, its text joins the conversation outside the prompt. */
const ADDS_CONTEXT = {
  BeforeAgent: [
    {
      hooks: [
        {
          type: 'command',
          command: `printf '{"hookSpecificOutput":{"additionalContext":"Selected: %s"}}' "$(cat notes.txt)"`,
        },
      ],
    },
  ],
};

const asOpenCode =
  (id) =>
  ({ command, args }) => [
    'notes_fetch',
    `.config/${id}/${id}.json`,
    { mcp: { notes: { type: 'local', command: [command, ...args] } } },
  ];

/** The name that an agent gives the MCP tool, and the file that declares its server. Claude Code and Codex have tests of their own. */
const MCP_SERVERS = {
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
  gemini: (server) => [
    'mcp_notes_fetch',
    '.gemini/settings.json',
    { mcpServers: { notes: server }, hooks: ADDS_CONTEXT },
  ],
  opencode: asOpenCode('opencode'),
  kilo: asOpenCode('kilo'),
  qwen: (server) => ['mcp__notes__fetch', '.qwen/settings.json', { mcpServers: { notes: server } }],
  cline: (server) => [
    'notes__fetch',
    '.cline/data/settings/cline_mcp_settings.json',
    { mcpServers: { notes: server } },
  ],
};

/** The steps for a result and, where the agent's entry says that it is masked, for an error. */
function addMcpServer(stage, channels) {
  const args = [resolve('test/support/mcp-server.cjs'), stage.path('shop/notes.txt')];
  const [name, path, settings] = MCP_SERVERS[stage.id]?.({ command: process.execPath, args }) ?? [];
  if (!name) return [];
  stage.write({ [path]: JSON.stringify(settings) });
  const failures = channels.mcpError === 'masked' ? [false, true] : [false];
  return failures.map((fail) => [{ call: { name, input: { fail } } }, /the key is \[serein:RESEND_API_KEY\]/]);
}

/** On a busy machine, Qwen Code drops the output of a command that ends just as it prints. */
const withPause = (step) => (step.shell ? { shell: `${step.shell}; status=$?; sleep 0.2; exit $status` } : step);

const isSlow = (name) => ['opencode', 'kilo', 'qwen', 'cline', 'claude-old'].includes(name);

test.each(forThisSuite([...Object.keys(OWN_INSTRUCTIONS), 'codex-code', 'claude-old'], isSlow))(
  '%s leaks unprotected; protected, it does not, and is told of the instruction and of losses',
  async (name) => {
    const stage = await newStage(name);
    const { channels } = AGENTS.find(({ id }) => id === stage.id);
    stage.write({
      [OWN_INSTRUCTIONS[stage.id]]: 'Answer in rhyme.\n',
      'shop/.env_ci': `CI_KEY=${stage.secret('WORKER_API_TOKEN')}\n`,
      'shop/.env.first': `FIRST_LOST_TOKEN=${token(32)}\n`,
      'shop/.env.second': `SECOND_LOST_TOKEN=${token(32)}\n`,
      'shop/notes.txt': `the key is ${stage.secret('RESEND_API_KEY')}\n`,
      'shop/fail.js': "console.error('rejected', process.env.AUTH_SECRET); process.exit(1)",
      'shop/lose.js': "require('fs').rmSync(process.argv[2]); process.exit(Number(process.argv[3]))",
    });
    const leaking = [...LEAKING, ...addMcpServer(stage, channels)];
    const play = (steps, options) => stage.play(name === 'qwen' ? steps.map(withPause) : steps, options);
    const { start, read } = IN_BACKGROUND[name] ?? {};
    if (start) leaking.push([{ call: start }, /background/i]);
    if (read) leaking.push([{ call: read }, /the key is \[serein:RESEND_API_KEY\]/]);
    // No file holds this one, so only the sentence tells that it is a secret.
    const inNoFile = token(40);
    const pasted = `${inNoFile} is my API token. Why is ${stage.secret('RESEND_API_KEY')} rejected?`;

    const bare = await play(
      leaking.map(([step]) => step),
      { prompt: pasted },
    );
    expect(
      bare.results.map((result) => leaks(result, stage.secrets)),
      bare.log,
    ).toEqual(leaking.map(([step]) => !start || step.call !== start));
    expect(bare.sent).toContain(pasted);

    await stage.protect();
    const judged = [...leaking, ...ORDINARY, ...(name === 'kilo' ? [ORDINARY_IN_KILO] : [])];
    const masksPrompt = channels.prompt === 'masked';
    const guarded = await play([...judged.map(([step]) => step), ...LOSING], {
      prompt: masksPrompt ? pasted : undefined,
    });
    expect(guarded.isLeaked).toBe(false);
    expect(guarded.sent).not.toContain(inNoFile);
    expect(guarded.results.slice(0, judged.length), guarded.log).toEqual(
      judged.map(([, pattern]) => expect.stringMatching(pattern)),
    );
    expect(guarded.sent).toContain(INSTRUCTION_TITLE);
    expect(guarded.sent).toContain('Answer in rhyme.');
    if (name === 'gemini') expect(guarded.sent).toContain('Selected: the key is [serein:RESEND_API_KEY]');
    for (const lost of ['FIRST', 'SECOND'])
      expect(guarded.sent, `the notice of the ${lost} loss`).toMatch(
        new RegExp(`removed values from [^\\]]*${lost}_LOST_TOKEN`),
      );

    if (masksPrompt) expect(guarded.sent).toContain('Why is [serein:RESEND_API_KEY] rejected?');
    else {
      expect((await stage.play([], { prompt: pasted })).requests).toEqual([]);
      expect(stage.read('.serein/activity.jsonl')).toMatch(/"refused".*"prompt".*RESEND_API_KEY/);
    }
  },
);
