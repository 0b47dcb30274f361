import base from '../../vitest.config.mjs';

// `npm run tour`. The file does not end in .test.mjs, so `npm test` passes over it.
export default { test: { ...base.test, include: ['test/editor/tour.mjs'], testTimeout: 600_000, maxWorkers: 1 } };
