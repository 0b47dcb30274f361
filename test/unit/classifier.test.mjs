// What counts as secret in a file that is known to hold secrets, and what a mask may be called.
import { generateKeyPairSync } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { secretsIn } from '../../src/detect/classify';
import { fileSecrets } from '../../src/detect/file-secrets';
import { isPlainlyHarmless } from '../../src/detect/harmless';
import { looksGenerated, looksRandom } from '../../src/detect/randomness';
import { looksLikeValue } from '../../src/detect/variable-names';
import { maskDeep } from '../../src/mask/mask-deep';
import { createMasker, MASK } from '../../src/mask/masker';
import { MaskingStream } from '../../src/mask/stream';
import { exampleFiller } from '../support/rule-examples.mjs';

const fill = exampleFiller(Number(process.env.SEED ?? 1));
const made = (example) => fill(example).text;
const maskerOf = (file, hints) => createMasker(fileSecrets(file, hints), (path) => path.endsWith('.env'), hints);
const mask = (file, text, hints) => maskerOf(file, hints).mask(text).text.replace(MASK, '■');

test.each([
  'RPC_URL=${HOST}/v2/{{alnum32}}',
  'RPC_URL=$HOST/v2/{{hex32}}',
  'NEXT_PUBLIC_RPC_URL=https://rpc.example.com/v2/{{alnum32}}',
  'AUTH_HEADER="${SCHEME} {{alnum32}}"',
  'DB=postgres://${DB_USER}:{{chosen}}@${DB_HOST}/shop',
  'DB=postgres://shop:${PW:-{{word}}}@db/shop',
  'DB=mongodb+srv://app:<{{alnum32}}>@db/shop',
  'DB=postgres://postgres:[{{chosen}}]@db/shop',
  'API_KEY=<{{alnum32}}>',
  'DB_PASSWORD=[{{word}}]',
  'APP_URL=http://localhost:3000PAY_KEY={{alnum32}}',
  'NODE_ENV=productionDB_PASSWORD={{word}}',
  'DB_PASSWORD={{word}}API_KEY={{alnum32}}',
  'DB_PASSWORD="{{word}}"SMTP_PASS="{{word}}"',
  'SECRETKEY={{chosen}}',
  'API_KEYS={{word}},{{word}}',
  'DB_PW_PROD={{word}}',
  'PAYOUT_ACCOUNT={{digits24}}',
  'BANK_ACCOUNT_NUMBER={{digits11}}',
  'IBAN=FR76{{digits23}}',
  'VITE_GEMINI_API_KEY=AIza{{alnum35}}',
  'REACT_APP_OPENAI_KEY={{alnum32}}',
  'SESSION_ID={{alnum32}}',
  'API_KEY={{alnum20}}xxxxxx{{alnum20}}',
  'API_KEY={{alnum32}} # was {{alnum32}}',
  '{"apiKeys": ["k{{alnum32}}", "k{{alnum32}}"]}',
  '{"passwords": ["{{word}}", "{{word}}"]}',
  "define('DB_PASSWORD', '{{word}}');",
  '<password>{{word}}</password>',
])('is masked with no label: %s', (example) => {
  const { text, values } = fill(example);
  for (const value of values) expect(mask(text, `got ${value} here`)).toBe('got ■ here');
});

test.each(['Marseille13', 'hunter2', 'changeit2024!', 'sunshine'])('%s is masked as a whole word', (password) => {
  expect(mask(`DB_PASSWORD=${password}`, `tried ${password}, -p${password} and \\n${password}`)).toBe(
    'tried ■, -p■ and \\n■',
  );
});

test('a plain word is not masked inside a longer one, and is through colour codes', () => {
  expect(mask('DB_PASSWORD=sunshine', 'sunshines my_sunshine Sun Shine')).toBe('sunshines my_sunshine Sun Shine');
  expect(mask('DB_PASSWORD=Marseille13', '\x1b[1mMars\x1b[meille13\x1b[m.')).toBe('\x1b[1m■\x1b[m.');
});

test.each([
  'STRIPE_SECRET_KEY=sk_test_xxx',
  'DB=postgres://user:<password>@db:5432/shop',
  'DB=postgres://postgres:[YOUR-PASSWORD]@db/shop',
  'STRIPE_PRO_PRICE_ID=price_1{{alnum23}}',
  'STRIPE_PRICE_PRO=price_1{{alnum23}}',
  'CLOUDFLARE_ACCOUNT_ID={{hex32}}',
  'AZURE_TENANT_ID={{uuid}}',
  'DISCORD_GUILD_ID={{digits18}}',
  'AWS_ACCOUNT={{digits12}}',
  'SESSION_KEY=connect.sid',
  'NEXT_PUBLIC_FIREBASE_API_KEY=AIza{{alnum35}}',
  'STRIPE_KEY=pk_test_{{alnum24}}',
  'PAY_KEY="encrypted:{{base64_64}}"',
  'PW_KEEP_RUNNING=${PW_KEEP_RUNNING:-false}',
  'DB_PASSWORD=${OTHER_PASSWORD:?not set}',
  '# Password: required',
])('is no secret: %s', (example) => {
  expect(fileSecrets(made(example))).toEqual([]);
});

describe('hints', () => {
  test('a default is masked only as a credential, and never in its template', () => {
    const url = 'postgres://postgres:postgres@localhost:5432/app';
    const file = `DATABASE_URL=${url}\nSMTP_PASSWORD=shopmail2024`;
    const hints = { templateValues: [url, 'shopmail2024'] };
    expect(mask(file, file, hints)).toBe(file);
    expect(mask(file, `${url} as postgres, password: shopmail2024, shopmail2024`, hints)).toBe(
      'postgres://postgres:■@localhost:5432/app as postgres, password: ■, shopmail2024',
    );
  });

  test('a real key stays secret in a template', () => {
    const key = made('{{alnum32}}');
    expect(mask(`KEY=${key}`, `KEY=${key}`, { templateValues: [key] })).toBe('KEY=■');
  });

  test("the project's own word is masked only as a credential", () => {
    const [file, text] = ['DB_PASSWORD=my-cool-app', 'my-cool-app/main.py password=my-cool-app'];
    expect(mask(file, text)).toBe('■/main.py password=■');
    expect(mask(file, text, { projectWords: ['My-Cool-App'] })).toBe('my-cool-app/main.py password=■');
  });

  test('listed names are secret or public, in files and in output, and secret wins', () => {
    const hints = { secretNames: ['shop_*', 'BOTH'], publicNames: ['MAP_TOKEN', 'BOTH'] };
    const key = made('{{alnum32}}');
    expect(mask('SHOP_CODE=bluefox', 'a bluefox', hints)).toBe('a ■');
    expect(mask('', 'SHOP_CODE=bluefox\nx = env.SHOP_CODE', hints)).toBe('SHOP_CODE=■\nx = env.SHOP_CODE');
    expect(mask(`MAP_TOKEN=${key}`, `MAP_TOKEN=${key}`, hints)).toBe(`MAP_TOKEN=${key}`);
    expect(secretsIn('BOTH', key, 'environment', hints)).toHaveLength(1);
  });
});

test('only what anybody could write again is plainly harmless', () => {
  const isHarmless = (line) => isPlainlyHarmless(...line.split(/=(.*)/, 2), { templateValues: ['Shop'] });
  const harmless =
    'A= PORT=3000 LOG_LEVEL=debug TITLE=Shop KEY=changeme DB=postgres://postgres:postgres@localhost/test DB=sqlite:///test.db';
  const others = made(
    'VITE_ID={{alnum20}} PIN=1234 MAIL=a@example.com DB_PASSWORD=postgres DB=postgres://a:{{word}}@localhost/test',
  );
  expect(harmless.split(' ').filter((line) => !isHarmless(line))).toEqual([]);
  expect(others.split(' ').filter(isHarmless)).toEqual([]);
});

describe('the names in masks', () => {
  const LAYOUTS = [
    (a, b) => `{"apiKeys": ["${a}", "${b}"]}`,
    (a, b) => `{"passwords": [\n  "${a}",\n  "${b}"\n]}`,
    (a, b) => `define('${a}', '${b}');`,
    (a, b) => `PASSWORD=${a}\n${a}=${b}`,
    (a, b) => `PASSWORD=${a}\n{"${a}_token": "${b}"}`,
    (a, b) => `PASSWORD=${a}API_KEY=${b}`,
    (a, b) => `PASSWORD="${a}\n${a}: ${b}`,
  ];
  const SHAPES = ['k{{alnum32}}', 'a{{hex31}}', '{{upper20}}', '{{word}}'];

  test('hold no part of a value, in files or in output', () => {
    let masked = 0;
    const shape = fc.constantFrom(...SHAPES);
    fc.assert(
      fc.property(fc.constantFrom(...LAYOUTS), shape, shape, (layout, first, second) => {
        const values = [made(first), made(second)];
        const file = layout(...values);
        const secrets = fileSecrets(file);
        const names = [secrets, ...[file, ''].map((known) => maskerOf(known).mask(file).secrets)]
          .flat()
          .map(({ name }) => name);
        // A password that nothing marks as one cannot be told from a name.
        const known = values.filter((value) => value.length > 12 || secrets.some((secret) => secret.value === value));
        const parts = known.flatMap((value) =>
          Array.from({ length: value.length - 7 }, (_, at) => value.slice(at, at + 8)),
        );
        masked += names.length;
        expect(names.filter((name) => parts.some((part) => name.includes(part)))).toEqual([]);
      }),
    );
    expect(masked).toBeGreaterThan(300);
  });

  test('give way when a value that comes later stands in them', () => {
    const key = made('{{alnum32}}');
    const masker = createMasker([{ name: 'for Marseille13!', value: key, kind: 'random' }]);
    expect(masker.mask(key).text).toBe('[serein:for_Marseille13_]');
    masker.add([{ name: 'PASSWORD', value: 'Marseille13', kind: 'whole' }]);
    expect(masker.mask(key).text).toMatch(/^\[serein:secret-\d+\]$/);
  });

  test('are kept for real variables', () => {
    const names =
      'AWS_S3_KMS_KEY_V2 N8N_DB_POSTGRESDB_PWD X509_PKCS12_PWD B2C_JWT_HS256 oauth2ClientSecret R2_CDN_TKN PGSSLKEYPWD';
    expect(names.split(' ').filter(looksLikeValue)).toEqual([]);
  });
});

describe('a long-lived masker', () => {
  test('tells found values apart, and remembers them under one name', () => {
    const { text, values } = fill('token={{alnum32}} token={{alnum32}}');
    const masker = maskerOf('');
    const { names, secrets } = masker.mask(text);
    expect(names).toHaveLength(2);
    expect(secrets.map(({ value }) => value)).toEqual(values);
    expect(masker.mask(`later ${btoa(values[1]).slice(0, 40)}`).text).toBe(`later [serein:${names[1]}]`);
    expect(masker.secretsNamed(names[0])).toEqual([secrets[0]]);
    const stream = new MaskingStream(masker);
    expect(stream.push(values[0]) + stream.end()).toBe(`[serein:${names[0]}]`);
    expect([...stream.secrets]).toEqual([secrets[0]]);
  });

  test('masks more values than it can remember, and forgets none that a file gave', () => {
    const [known, ...found] = fill('{{alnum400}} '.repeat(601)).values;
    const masker = maskerOf(`KEY=${known}`);
    for (const batch of [found.slice(0, 200), found.slice(200, 400), found.slice(400)])
      expect(masker.mask(batch.map((value) => `token=${value}\n`).join('')).text.replace(MASK, '■')).toBe(
        'token=■\n'.repeat(200),
      );
    expect(masker.mask(`${known} ${found[0]}`).text).toBe(`[serein:KEY] ${found[0]}`);
  });
});

test("a signed block is skipped in a request only, and a prompt's wording counts in a prompt only", () => {
  const { text, values } = fill('Use {{chosen}} as the password, and {{alnum32}}.');
  const block = { type: 'reasoning', text: values[1] };
  const masker = maskerOf(`KEY=${values[1]}`);
  expect(maskDeep(block, masker, { isRequest: true }).value).toBe(block);
  expect(maskDeep(block, masker).value.text).toBe('[serein:KEY]');
  expect(maskDeep([text], masker).value[0]).toContain(values[0]);
  expect(maskDeep([text], masker, { isPrompt: true }).value[0]).not.toContain(values[0]);
});

test('the public part of a known private key stays readable', () => {
  const { privateKey, publicKey } = generateKeyPairSync('rsa', { modulusLength: 1024 });
  const pem = privateKey.export({ type: 'pkcs1', format: 'pem' });
  const shown = `${publicKey.export({ type: 'spki', format: 'pem' })}${publicKey.export({ type: 'pkcs1', format: 'pem' })}`;
  const modulus = pem.split('\n')[2];
  expect(mask(pem, `${shown}\nssh-rsa AAAAB3Nz${modulus} dev`)).toBe(`${shown}\nssh-rsa AAAAB3Nz${modulus} dev`);
  expect(mask(pem, modulus)).toBe('■');
});

test.each(['alnum16', 'lower20', 'upper20', 'hex16', 'alnum32', 'base64_40'])(
  'of 1,000 %s keys, few pass for words',
  (shape) => {
    const { values } = fill(`{{${shape}}} `.repeat(1000));
    expect(values.filter((value) => !looksRandom(value)).length).toBeLessThanOrEqual(5);
    expect(values.filter((value) => !looksGenerated(value)).length).toBeLessThanOrEqual(10);
  },
);

test.each([
  'ADMIN_PASSWORDS=["%"]',
  "API_KEYS=['other-plain-words', '%']",
  'USER_PASSWORDS={"admin":"%"}',
  'USER_PASSWORDS={"anna":"{{alnum32}}", "ben":"%"}',
  'BASIC_AUTH={"admin":"%"}',
  'BASIC_AUTH_USERS=anna:other-plain-words,ben:%',
])('a passphrase in a list is masked by itself: %s', (example) => {
  const phrase = fill('{{word}}-{{word}}-{{word}}').text.toLowerCase().replace(/\d/g, '');
  expect(mask(made(example).replace('%', phrase), `login failed for ${phrase}`)).toBe('login failed for ■');
});

test('a list of settings is no placeholder and no secret, and a list of placeholders is no secret', () => {
  expect(isPlainlyHarmless('ALLOWED_HOSTS', '["shop.acme.io"]')).toBe(false);
  const file =
    'ALLOWED_HOSTS=["shop.acme.io"]\nAPI_KEYS=["your-key-here"]\nDB_SECRET={"username":"shop_admin","password":"<password>"}';
  expect(mask(file, 'shop.acme.io your-key-here shop_admin')).toBe('shop.acme.io your-key-here shop_admin');
});

test.each([
  '{{alnum8}}7xxx4{{alnum8}}',
  '{{alnum8}}Xxx',
  'k#$m@{{alnum8}}!',
  '{{alnum8}}^$({{alnum8}}&=)+7z',
  'q*%PW{{alnum8}}%^4d',
  '$x/{{alnum8}}#^(8',
  '/blipAearUn/5Ur2',
])('a generated password is masked whole although it holds %s by chance', (example) => {
  const password = made(example);
  expect(mask(`DB_PASSWORD='${password}'`, `using ${password} now`)).toBe('using ■ now');
});

test.each([
  ['DB=postgres://app:%@db/app', "L'ete{{word}}"],
  ['DB=postgres://app:%@db/app', '{{word}}@'],
  ['DB=postgres://app:%@db/app', '@{{word}}'],
  ['PROXY=anna:%@10.1.2.3:8080', '{{word}}'],
  ['PROXY=10.1.2.3:8080:anna:%', '{{word}}'],
  ['USER_PASSWORDS=anna:Marseille13,ben:%', '{{word}}'],
  ['ADMIN_PASSWORDS=Marseille13|%', '{{word}}'],
  ['DB_PASSWORD=%', '/{{word}}'],
  ['DB_PASSWORD="%"', 'wish you were here'],
  ['APP_KEY=base64:%', '//{{alnum41}}='],
  ['DB="Server=db;User Id=sa;Password=%;Encrypt=true"', 'blue tango {{word}}'],
  ['DB="Password=%;Server=db"', 'blue tango {{word}}'],
  ['PG=%\nDB=postgres://app:${PG}@db/app', '{{word}}'],
  ['DB_PASSWORD=$MAIN\nMAIN=%', '{{word}}'],
  ['DB_PASSWORD="%$aixEn"', '{{word}}'],
  ['DB_PASSWORDS={"user":"%","admin":"Marseille13"}', 'y2kiyt7534'],
  ['API_TOKENS={"%":"admin"}', '{{word}}'],
  ['API_KEYS={"prod":["%"],"dev":"testing"}', '{{word}}'],
  ['BASIC_AUTH_USERS=anna:%', 'sunshine'],
  ['SMS_TEMPLATE=%', 'Marseille2024!'],
  ["LOGIN_QUERY='%'", 'k#9Q{{alnum8}}!7z^{{alnum8}}'],
  ['CARD_FILTER=%', '4929173650281947'],
])('in %s, the secret %s is masked by itself', (line, example) => {
  const secret = made(example);
  expect(mask(line.replace('%', secret), `login failed for ${secret}`)).toBe('login failed for ■');
});

test.each([
  ['PASSWORD_RESET', 'enabled'],
  ['ROUTE_FORGOT_PASSWORD', '/forgot-password'],
  ['DJANGO_AUTH', 'JWTAuthentication'],
  ['AUTH_KEY', 'put your unique phrase here'],
  ['JWT_SECRET', 'change-me-before-going-live'],
  ['DATA_DIR', '/Volumes/SSD2TB/pgdata12'],
  ['DATE_FORMAT', '%Y-%m-%dT%H:%M:%S'],
  ['ALLOWED_TYPES', 'jpg|jpeg|png|webp|pdf'],
  ['SLUG_REGEX', '^[a-z0-9]+(?:-[a-z0-9]+)*$'],
])('the setting %s is not masked in other text', (name, value) => {
  expect(mask(`${name}=${value}`, `use "${value}" here`)).toBe(`use "${value}" here`);
});

test.each([
  ['AUTH_ADMIN_USERS=alice:%,peter:admin', 'editor'],
  ['APP_NAME=%\nDB_PASSWORD=${APP_NAME}', 'storefront'],
  ['AUTH_ALLOWED_USERS=google:%', 'anna@example.com'],
  ['JDBC=jdbc:%@localhost:1521', 'oracle:thin:'],
  ['PHONE=sip:%@pbx.example.com:5060', 'reception'],
])('in %s, the word %s is no password', (line, word) => {
  expect(mask(line.replace('%', word), `the ${word} here`)).toBe(`the ${word} here`);
});

test('an id that a reference puts into another value stays as it is', () => {
  const [commit, tenant] = [made('{{hex40}}'), made('{{uuid}}')];
  const ids = `GIT_SHA=${commit}\nAZURE_TENANT_ID=${tenant}\n`;
  const file = `${ids}IMAGE=shop:\${GIT_SHA}\nAUTHORITY=https://login.example.com/\${AZURE_TENANT_ID}/v2\n`;
  expect(mask(file, `at ${commit} for ${tenant}`)).toBe(`at ${commit} for ${tenant}`);
});
