// One conversation through each real agent, first with no protection and then with Serein.
import { describe, expect, test } from 'vitest';
import { INSTRUCTION_TITLE } from '../../src/core/instruction';
import { leaks } from '../support/oracle.mjs';
import { newStage } from '../support/stage.mjs';

const LEAKING = [
  { read: '.env_ci' },
  { shell: 'printenv' },
  { shell: 'node --env-file=.env fail.js' },
  { shell: 'git log -p' },
];
const ORDINARY = [{ read: '.env.example' }, { shell: 'node --env-file=.env scripts/migrate.js' }];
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

describe.each(['claude', 'codex', 'codex-code', 'pi', 'copilot', 'gemini', 'opencode', 'kilo', 'qwen', 'cline'])(
  '%s',
  (name) => {
    test('leaks unprotected; protected, it does not, and gets the instruction beside its own', async () => {
      const stage = await newStage(name);
      stage.write({
        [OWN_INSTRUCTIONS[stage.id]]: 'Answer in rhyme.\n',
        'shop/.env_ci': `CI_KEY=${stage.secret('WORKER_API_TOKEN')}\n`,
        'shop/fail.js': "console.error('rejected', process.env.AUTH_SECRET); process.exit(1)",
      });
      const pasted = `Why is ${stage.secret('RESEND_API_KEY')} rejected?`;
      const bare = await stage.play(LEAKING, { prompt: pasted });
      expect(
        bare.results.map((result) => leaks(result, stage.secrets)),
        bare.log,
      ).toEqual([true, true, true, true]);
      expect(bare.sent).toContain(pasted);

      await stage.protect();
      const guarded = await stage.play([...LEAKING, ...ORDINARY, { shell: '~/.serein/bin/serein keys' }]);
      expect(guarded.isLeaked).toBe(false);
      const expected = [
        /Serein refused|denied/,
        /Serein refused.*Instead/,
        /rejected \[serein:AUTH_SECRET\]/,
        /\[serein:STAGING_API_KEY/,
        /your-key-here/,
        /ok/,
        /AUTH_SECRET +set/,
      ];
      expect(guarded.results, guarded.log).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
      expect(guarded.sent).toContain(INSTRUCTION_TITLE);
      expect(guarded.sent).toContain('Answer in rhyme.');

      const prompted = await stage.play([], { prompt: pasted });
      expect(prompted.isLeaked).toBe(false);
      // Agents that cannot rewrite a prompt hold it back.
      expect(prompted.sent || prompted.log).toMatch(/\[serein:RESEND_API_KEY\]|blocked/i);
    });
  },
);
