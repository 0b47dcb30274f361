// The rules' reading of find, against the real program.
import { utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { AgentGuard } from '../../src/guard/guard';
import { leaks } from '../support/oracle.mjs';
import { newShop } from '../support/sandbox.mjs';

const EXPRESSIONS = [
  '.',
  '. -mindepth 2',
  '. -maxdepth 1 -name "*.js" -o -name "*.md"',
  '. -name "*.js" -o -name "prod.*"',
  '. ! \\( -name ".*" -o -name "*.env" -o -name local.conf \\)',
  'apps -name web -prune -o -print',
  'apps -name other -prune -o -print',
  'apps/ -path "apps/web/*" -not -path "*/\\.*"',
  '. -path "./apps/*" -iname "*.PRODUCTION"',
  '. -regex ".*\\.\\(js\\|md\\)"',
  '. -regextype posix-extended -regex ".*\\.(js|vars)"',
  '. -type f -size +1M',
  '. -type f -size -70c',
  '. -type f -empty',
  '. -type f -mtime +7',
  '. -type f -mtime +30',
  '. -name prod.env -mmin -60',
  '. -name prod.env -newer README.md',
  '. -name .env -type f -newer prod.env',
  '. -type f -executable',
  '. -type f -exec grep -qi supabase_secret {} \\; -print',
  '. -type f -exec grep -q banner {} \\; -print',
];

test('what find lists may be saved exactly when it holds no secret', async () => {
  const shop = newShop();
  const tenDaysAgo = new Date(Date.now() - 10 * 24 * 3600 * 1000);
  utimesSync(shop.path('shop/prod.env'), tenDaysAgo, tenDaysAgo);
  const guard = new AgentGuard(shop.machine, 'claude');
  const [leaking, refused] = [[], []];
  for (const expression of EXPRESSIONS) {
    const printing = `find ${expression} | xargs cat`;
    const calls = [{ kind: 'shell', dialect: 'posix', folder: shop.project, command: `${printing} > all.txt` }];
    if ((await guard.handle({ kind: 'call', folder: shop.project, calls })).refusal) refused.push(expression);
    if (leaks(shop.run(['sh', '-c', printing]).stdout, shop.secrets)) leaking.push(expression);
  }
  guard.close();
  expect(leaking).toHaveLength(10);
  expect(refused).toEqual(leaking);
});
