// What `serein keys` says about a file.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { listingOf, listingText } from '../../src/env-files/listing';
import { readPolicy } from '../../src/policy/policy-file';
import { Sources } from '../../src/sources/sources';
import { token } from '../support/fixture.mjs';
import { leaks } from '../support/oracle.mjs';
import { newHome } from '../support/sandbox.mjs';

const secret = token(32);
const key = (...words) => [...words, token(32)].join('_');
const part = (claims) => Buffer.from(JSON.stringify(claims)).toString('base64url');
const jwt = (claims) => `${part({ alg: 'HS256' })}.${part(claims)}.${token(43)}`;

async function list(files, name = Object.keys(files)[0]) {
  const home = newHome(Object.fromEntries(Object.entries(files).map(([file, text]) => [`shop/${file}`, text])));
  const view = await new Sources(home.machine, readPolicy(home.machine)).view(home.project);
  const path = home.path(`shop/${name}`);
  return { text: listingText(path, view, home.project), ...listingOf(path, view, home.project, { FROM_SHELL: '1' }) };
}

test.each([
  ['MAIL_API_KEY=your-key-here', /placeholder$/],
  ['AUTH_SECRET=fromtemplate', /placeholder$/],
  ['DB_URL=postgres://user:[YOUR-PASSWORD]@db:5432/shop', /placeholder +\(host db:5432, database shop\)$/],
  [`HOOK_SECRET=${'whsec'}_xxx`, /placeholder$/],
  [`VITE_GEMINI_API_KEY=${secret}`, /set +\(32 characters\)$/],
  ['NEXT_PUBLIC_API_URL=https://your-project.example.com', /placeholder/],
  ['DEBUG=false', /set +false$/],
  ['APP_NAME="My shop"', /set +My shop$/],
  ['DB_CONNECTION=pgsql', /set +pgsql$/],
  ['MAGIC=opensesame', /set +\(10 characters\)$/],
  [`STRIPE_SECRET_KEY=${key('sk', 'live')}`, /set +\(40 characters, live secret key\)$/],
  [`STRIPE_SECRET_KEY=${key('pk', 'test')}`, /test publishable key\) +! is publishable, but/],
  [`STRIPE_WEBHOOK_SECRET=${key('sk', 'test')}`, /! is an API key, but/],
  [`NEXT_PUBLIC_STRIPE_KEY=${key('sk', 'test')}`, /! is a secret, but the name is a public one/],
  [`STRIPE_KEY=${key('sk', 'live')}\nSTRIPE_PUBLISHABLE_KEY=${key('pk', 'test')}`, /! mixes test and live/],
  [`SUPABASE_SERVICE_ROLE_KEY=${jwt({ role: 'anon', exp: 1 })}`, /role anon\) +! has expired +! is publishable/],
  [`DB_URL=postgres://shop:${secret}@db.example.com:5432/orders?ssl=1`, /host db.example.com:5432, database orders\)$/],
  [`DB_URL=postgres://shop:ab@cd/${secret}@db/orders`, /characters\) +! has a password with @/],
  [`API_KEY="${secret} "`, /33 characters\) +! starts or ends with a space$/],
  [`API_KEY=${secret} `, /! is followed by a space/],
  [`API_KEY = ${secret}`, /! has a space beside the =/],
  [`API_KEY=${secret}"`, /! has a stray quote$/],
  [`API_KEY=“${secret}”`, /! has a stray quote$/],
  [`API_KEY=${secret}\u200B`, /! holds an invisible character$/],
  [`API_KEY=${secret}#rest`, /! is cut at a #/],
  [`API_KEY=${secret}$rest`, /! holds a \$/],
  ['HOST=db\nSITE=http://${HOST}/', /characters\)$/],
  [`API_KEY=${token(32)}\nAPI_KEY=${secret}`, /! is a duplicate: on lines 1, 2/],
])('diagnoses, case %#', async (line, expected) => {
  const { text } = await list({ '.env': `${line}\n`, '.env.example': line.startsWith('AUTH') ? line : '' });
  expect([text, leaks(text, [secret])]).toEqual([expect.stringMatching(expected), false]);
});

test('says which file wins', async () => {
  const files = { '.env': 'A=1\nFROM_SHELL=2\nC=1\n', '.env.local': 'A=2\n', '.env.test': 'C=3\n' };
  expect((await list(files)).keys.map(({ overriddenBy }) => overriddenBy)).toEqual([
    '.env.local',
    'the environment',
    undefined,
  ]);
  expect((await list(files, '.env.test')).text).toMatch(/C +set +3 +\(wins over \.env\)/);
});

test.each([
  ['secrets.json', JSON.stringify({ db: { password: secret, port: 5432 }, [token(32)]: 'admin' })],
  ['secrets.yml', `db:\n  password: ${secret}\n  port: 5432\n`],
  ['secrets.toml', `[db]\npassword = "${secret}"\nport = 5432\n`],
])('lists the keys of %s', async (name, content) => {
  const { text } = await list({ [name]: content });
  expect(text).toMatch(/db.password +set +\(32 characters\)\n +db.port +set +5432/);
  expect(leaks(text, content.match(/\w{32}/g))).toBe(false);
});

test('names a file that does not decode cleanly', async () => {
  expect((await list({ '.env': Buffer.from('DB_PASSWORD=café-crème\n', 'latin1') })).note).toMatch(/UTF-8/);
});

test('says why a key file lists nothing', async () => {
  expect((await list({ 'master.key': secret })).text).toBe('master.key\n  It has no named entries.');
  expect((await list({ 'release.jks': Buffer.from([254, 237, 0, 0, 0, 2]) })).note).toBe('not a text file');
});

test('shows no part of a secret, however it is written', async () => {
  const [a, b] = [token(20), token(20)];
  const glue = fc.constantFrom('', '@', '/', ':', '#', '?', '=', '=\n', '\n', ' ', '"', '$', '.', '@x/');
  const shape = fc.constantFrom(
    (value) => `API_KEY=${value}`,
    (value) => `DB_URL=postgres://shop:${value}@db/shop`,
    (value) => `DB_HOST=${value}`,
    (value) => `HOOK_URL=https://${value}.example.com/`,
    (value) => `${value}=`,
  );
  await fc.assert(
    fc.asyncProperty(shape, glue, glue, async (write, first, second) => {
      const { text } = await list({ '.env': `${write(a + first + b + second)}\n` });
      expect(leaks(text, [a, b], 8), text).toBe(false);
    }),
    { numRuns: 60 },
  );
});
