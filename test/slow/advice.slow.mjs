// The other agents follow every refusal's advice. Claude Code does so in test/agents/advice.test.mjs.
import { test } from 'vitest';
import { expectWorkWithoutLauncher, followAllAdvice } from '../support/advised-agent.mjs';

test.each(['codex', 'pi', 'copilot', 'gemini', 'opencode'])('%s', async (name) => {
  const { stage } = await followAllAdvice(name);
  await expectWorkWithoutLauncher(stage);
});
