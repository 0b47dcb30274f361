/** Splits a test's rows between `npm test` and `npm run test:slow`, so that each row runs in exactly one of them. */
export const forThisSuite = (rows, isSlow) => rows.filter((row) => isSlow(row) === Boolean(process.env.SLOW_SUITE));
