import base from '../../vitest.config.mjs';

// The files end in .slow.mjs, so `npm test` passes over them.
export default { test: { ...base.test, include: ['test/copilot/*.slow.mjs'], hookTimeout: 300_000, maxWorkers: 1 } };
