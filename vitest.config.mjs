export default {
  test: {
    include: ['test/**/*.test.mjs'],
    setupFiles: ['test/support/setup.mjs'],
    testTimeout: 180_000,
    hookTimeout: 180_000,
    maxWorkers: 2,
  },
};
