// The text of the streaming filter on Windows. test/windows/codex.mjs runs it.
import { expect, test } from 'vitest';
import { isAllowedByName, matchesRule, userRules } from '../../src/agents/codex/rules';
import { pathForPowerShell } from '../../src/agents/output-filter';
import { withFilter } from '../../src/rules/shell/filter';
import { newHome } from '../support/sandbox.mjs';

const setting = {
  dialect: 'powershell',
  launcher: 'C:/Zoé B/serein.cmd',
  directLauncher: ['C:/My Node/node.exe', 'C:/Zoé B/launch.cjs'],
  hasRule: () => false,
  locate: (name) => `C:/tools/${name}.exe`,
  standIn: ([program]) => (program === 'yarn' ? 'C:/Zoé B/all' : undefined),
};
const BATCH = "C:/Zoé` B/serein.cmd run --no-env '--'";
const DIRECT = "C:/My` Node/node.exe 'C:/Zoé B/launch.cjs' run --no-env '--'";

// Codex applies no rule to a line that holds PowerShell's `&` or a bare `--`.
test.each([
  ['npm test; git push', `${BATCH} npm test; git push`],
  ["& 'C:\\Zoé B\\dev.exe' up", `${BATCH} 'C:\\Zoé B\\dev.exe' up`],
  ['psql $env:DB_URL', `${DIRECT} psql $env:DB_URL`],
  ["node a.js 'a&b'", `${DIRECT} node a.js 'a&b'`],
  ['yarn dev', 'C:/Zoé` B/all/yarn.cmd dev'],
  ...[
    "yarn dev 'a&b'",
    "& 'yarn' dev",
    'curl -Uri http://localhost',
    'msedge http://localhost',
    "powershell -Command 'Remove-Item -Force dist'",
  ].map((command) => [command, command]),
])('in PowerShell: %s', (command, expected) => expect(withFilter(command, setting)).toBe(expected));

test('in cmd.exe, the launcher stands in double quotes', () => {
  expect(withFilter('npm run dev', { ...setting, runsInCmd: true })).toBe(
    '"C:\\Zoé B\\serein.cmd" run --no-env -- npm run dev',
  );
});

test.each([
  ['C:\\Users\\Zoé B', 'C:/Users/Zoé B/.serein/bin'],
  ["C:\\Users\\O'Neil", '~/.serein/bin'],
  ['\\\\server\\homes\\a', '~/.serein/bin'],
])('with the home %s, a command names %s', (home, expected) => {
  expect(pathForPowerShell({ home }, `${home}\\.serein\\bin`)).toBe(expected);
});

test("Codex's rules are found under each spelling that Codex takes for the program", () => {
  const home = newHome({
    '.codex/rules/own.rules': String.raw`
      prefix_rule (pattern = ["npm", "publish"], decision = "prompt")
      prefix_rule(pattern = ["node", ".\\deploy.js"], decision = "forbidden")
      prefix_rule(pattern = ["npm", "test"])
      prefix_rule(pattern = ["MSBuild"])`,
  });
  const rules = userRules(home.machine, home.project);
  const matching = ['NPM.cmd publish', 'C:/tools/npm.cmd publish', 'node ./deploy.js'];
  const lines = [...matching, 'npm install', 'node build.js'];
  expect(lines.filter((line) => matchesRule(rules, line.split(' ')))).toEqual(matching);
  const takesStandIn = (line) => isAllowedByName({ platform: 'win32' }, rules, line.split(' '));
  expect(['npm test', 'NPM test', 'npm publish', 'MSBuild'].map(takesStandIn)).toEqual([true, true, false, false]);
});
