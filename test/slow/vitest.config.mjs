import base from '../../vitest.config.mjs';

// Run with `npx vitest run --config test/slow/vitest.config.mjs`, after `npm run build`.
export default { test: { ...base.test, include: ['test/slow/*.slow.mjs'] } };
