// The install from a git URL builds Serein inside npm's own clone, and needs the registry for that.
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { npmInstall } from '../../scripts/tools.mjs';
import { token } from '../support/fixture.mjs';
import { newHome } from '../support/sandbox.mjs';

test('the last commit installs from its git URL, and protects an agent', async () => {
  const home = newHome({ '.claude/settings.json': '{}', 'shop/.env': `API_KEY=${token(24)}` });
  const url = `git+${pathToFileURL(process.cwd())}`;
  await npmInstall(home.path('elsewhere'), ['--global', '--prefix', home.path('tools'), url]);
  const serein = home.path('tools/bin/serein');
  expect(home.run([serein, 'protect', '--yes']).status).toBe(0);
  expect(home.run([serein, 'status']).stdout).toMatch(/^Protected/);
});
