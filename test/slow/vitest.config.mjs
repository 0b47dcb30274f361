import base from '../../vitest.config.mjs';

/** These run in `npm test` too, on their other rows. */
const SHARED = ['test/unit/cases.test.mjs', 'test/agents/every-agent.test.mjs', 'test/agents/printed-secrets.test.mjs'];
const include = ['test/slow/*.slow.mjs', ...SHARED];

export default { test: { ...base.test, include, env: { SLOW_SUITE: '1' } } };
