import base from '../../vitest.config.mjs';

// The last two run in `npm test` too, on their other rows.
const include = ['test/slow/*.slow.mjs', 'test/unit/cases.test.mjs', 'test/agents/every-agent.test.mjs'];

export default { test: { ...base.test, include, env: { SLOW_SUITE: '1' } } };
