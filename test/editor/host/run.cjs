const { writeFileSync } = require('node:fs');
const { homedir } = require('node:os');
const { join } = require('node:path');
const Mocha = require('mocha');

exports.run = () =>
  new Promise((resolve) => {
    const results = { passed: [], failed: [] };
    new (Mocha.Mocha ?? Mocha)({ timeout: 40_000, bail: true })
      .addFile(join(__dirname, 'suite.cjs'))
      .run(() => resolve(writeFileSync(join(homedir(), 'results.json'), JSON.stringify(results))))
      .on('pass', ({ title }) => results.passed.push(title))
      .on('fail', ({ title }, error) => results.failed.push(`${title}: ${error.message}`));
  });
