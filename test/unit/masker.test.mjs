import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { environmentSecrets } from '../../src/detect/classify';
import { fileSecrets } from '../../src/detect/file-secrets';
import { maskDeep, withholdTexts } from '../../src/mask/mask-deep';
import { createMasker } from '../../src/mask/masker';
import { MaskingStream } from '../../src/mask/stream';
import { token } from '../support/fixture.mjs';
import { leaks } from '../support/oracle.mjs';

const maskerOf = (envFile) => createMasker(fileSecrets(envFile), (path) => /\.env/.test(path));
const mask = (envFile, text) =>
  maskerOf(envFile)
    .mask(text)
    .text.replace(/-\d{4}\]/g, '-N]');

// Drawn from a seed, since fast-check's own strings lean towards the small and the repetitive.
const ALPHABETS = [
  'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789',
  '0123456789abcdef',
  'ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz23456789+/-_!@%^&*',
];
const anySecret = fc
  .tuple(fc.constantFrom(...ALPHABETS), fc.integer({ min: 20, max: 90 }), fc.integer())
  .map(([alphabet, length, seed]) =>
    fc.sample(fc.noBias(fc.constantFrom(...alphabet)), { seed, numRuns: length }).join(''),
  );
const surroundings = fc.string({ unit: 'grapheme', maxLength: 60 });

const ENCODINGS = {
  plain: (text) => text,
  base64: (text) => Buffer.from(text).toString('base64'),
  base64url: (text) => Buffer.from(text).toString('base64url'),
  hex: (text) => Buffer.from(text).toString('hex'),
  upperHex: (text) => Buffer.from(text).toString('hex').toUpperCase(),
  url: (text) => encodeURIComponent(text.toWellFormed()),
  json: (text) => JSON.stringify(text).replaceAll('/', '\\/'),
  unicode: (text) => text.replace(/[+&]/g, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`),
  reversed: (text) => [...text].reverse().join(''),
};

const anyOutput = fc
  .record({
    secret: anySecret,
    before: surroundings,
    after: surroundings,
    from: fc.nat(40),
    length: fc.integer({ min: 12, max: 90 }),
    encoding: fc.constantFrom(...Object.keys(ENCODINGS)),
    width: fc.option(fc.integer({ min: 4, max: 76 })),
  })
  .map(({ secret, before, after, from, length, encoding, width }) => {
    const start = Math.min(from, secret.length - 12);
    const encoded = ENCODINGS[encoding](`${before} ${secret.slice(start, start + length)} ${after}`);
    const wraps = width && !/url$|json|unicode/.test(encoding);
    return { secret, text: wraps ? encoded.replace(new RegExp(`.{${width}}`, 'gu'), '$&\r\n') : encoded };
  });

describe('properties', () => {
  test('no run of a secret survives, at any offset, in any encoding', () => {
    let leaking = 0;
    fc.assert(
      fc.property(anyOutput, ({ secret, text }) => {
        if (leaks(text, [secret])) leaking++;
        expect(leaks(mask(`API_KEY='${secret}'`, text), [secret])).toBe(false);
      }),
    );
    expect(leaking).toBeGreaterThan(150);
  });

  test('nor under any chunking, with or without pauses', () => {
    fc.assert(
      fc.property(
        anyOutput,
        fc.array(fc.tuple(fc.integer({ min: 1, max: 40 }), fc.boolean()), { minLength: 1 }),
        ({ secret, text }, cuts) => {
          const stream = new MaskingStream(maskerOf(`API_KEY='${secret}'`));
          let output = '';
          for (let [at, turn] = [0, 0]; at < text.length; turn++) {
            const [size, pauses] = cuts[turn % cuts.length];
            output += stream.push(text.slice(at, at + size)) + (pauses ? stream.idle() : '');
            at += size;
          }
          expect(leaks(output + stream.end(), [secret])).toBe(false);
        },
      ),
    );
  });

  test('the mask takes the place of the secret and of nothing else, however far into the text', () => {
    const filler = fc.array(fc.constantFrom('%41', '\\u00e9', '\\n', '\x1b[0m', 'é✓', ' '.repeat(300), 'word '), {
      maxLength: 400,
      size: 'max',
    });
    fc.assert(
      fc.property(anySecret, filler, fc.constantFrom('plain', 'url', 'unicode'), (secret, pieces, encoding) => {
        const around = (text) => `${pieces.join('')}<${text}>${pieces.join('')}`;
        expect(mask(`KEY='k${secret}k'`, around(ENCODINGS[encoding](`k${secret}k`)))).toBe(around('[serein:KEY]'));
      }),
    );
  });

  test('text without secrets is unchanged, whole or streamed', () => {
    fc.assert(
      fc.property(
        anySecret,
        fc.array(fc.oneof(fc.string({ unit: 'binary' }), fc.lorem(), fc.json({ maxDepth: 2 }))),
        (secret, chunks) => {
          const masker = maskerOf(`API_KEY='${secret}'\nPORT=3000`);
          const stream = new MaskingStream(masker);
          expect(masker.mask(chunks.join('')).text).toBe(chunks.join(''));
          expect(chunks.map((chunk) => stream.push(chunk) + stream.idle()).join('') + stream.end()).toBe(
            chunks.join(''),
          );
        },
      ),
    );
  });
});

const random = token(32);

test.each([
  [`K=sk_${'live'}_${random}`, `key sk_${'live'}_${random}.`, 'key [serein:K].'],
  [`K=sk_${'live'}_${random}`, `sk_${'live'}_${random.slice(0, 8)}…`, '[serein:K]…'],
  [
    `DB=postgres://shop:${random}@db:5432/shop`,
    `postgres://shop:${random}@db:5432/shop`,
    'postgres://shop:[serein:DB]@db:5432/shop',
  ],
  ['DB=mysql://root:p%40ss%21word9@db/shop', 'denied for p@ss!word9', 'denied for [serein:DB]'],
  [
    'DB=postgres://postgres:postgres@db/shop',
    'postgres://postgres:postgres@db as postgres',
    'postgres://postgres:[serein:DB]@db as postgres',
  ],
  ['DB_PASSWORD=postgres', 'user: postgres, password: postgres', 'user: postgres, password: [serein:DB_PASSWORD]'],
  [
    'SECRET="correct horse battery staple"',
    'a correct horse battery staple; correct horse',
    'a [serein:SECRET]; correct horse',
  ],
  ['SMTP_PASS="tane rilo mesa dopu"', 'login tanerilomesadopu', 'login [serein:SMTP_PASS]'],
  ['SMTP_PASS=Été#2031x', 'auth Été#2031x failed', 'auth [serein:SMTP_PASS] failed'],
  ['SMTP_PASS=Été#2031x', encodeURIComponent('Été#2031x'), '[serein:SMTP_PASS]'],
  [`SQL=Server=db;User Id=sa;Password=${random};`, `Server=db;Password=${random}`, 'Server=db;Password=[serein:SQL]'],
  [`NEXT_PUBLIC_KEY=sk_${'live'}_${random}`, random, '[serein:NEXT_PUBLIC_KEY]'],
  [`KEY=\${OTHER:-${random}}`, random, '[serein:KEY]'],
  ['DB_PASS=ab=cd;ef=gh12', 'tried ab=cd;ef=gh12', 'tried [serein:DB_PASS]'],
  ...['%', '\\x', '\\u00'].map((sign) => [
    `KEY=${random}`,
    `<${Buffer.from(random).toString('hex').replace(/../g, `${sign}$&`)}>`,
    '<[serein:KEY]>',
  ]),
  [
    `KEY=${random}`,
    `\x1b[1m${random.slice(0, 9)}\x1b[0;31m\x1b[K${random.slice(9)}\x1b[m`,
    '\x1b[1m[serein:KEY]\x1b[m',
  ],
  [`KEY=z${random}`, `100%z${random} \\uz${random}`, '100%[serein:KEY] \\u[serein:KEY]'],
  [`KEY=${random}`, `${random}${random}`, '[serein:KEY][serein:KEY]'],
  ['', `apps/.env:3:ODD=${random}`, 'apps/.env:3:ODD=[serein:ODD-N]'],
  ['', `token gh${'p'}_${token(36)}`, 'token [serein:token-N]'],
  ['', `redis://:${random}@cache`, 'redis://:[serein:password-N]@cache'],
  [
    '',
    '--- a/.env\n+++ /dev/null\n@@ -1,2 +0,0 @@\n-PORT=3000\n-DB_PASSWORD=hunter2\n',
    '--- a/.env\n+++ /dev/null\n@@ -1,2 +0,0 @@\n-PORT=3000\n-DB_PASSWORD=[serein:DB_PASSWORD-N]\n',
  ],
])('masks, case %#', (envFile, text, expected) => {
  expect(mask(envFile, text)).toBe(expected);
});

test('a random part counts beside any words or digits, under any name', () => {
  const mostlyDigits = `${String(Math.random()).slice(2, 9)}ab${Date.now()}cdef${Date.now() % 999983}`;
  for (const value of [
    `shpat_${mostlyDigits}`,
    `${mostlyDigits}-us12`,
    `${Date.now()}|${mostlyDigits}`,
    `production_service_account_${token(16)}`,
  ])
    expect(mask(`SHOP=${value}`, `<${value.slice(-14)}>`)).toBe('<[serein:SHOP]>');
});

test('a private key is masked line by line, known or not', () => {
  const body = Buffer.from(token(150))
    .toString('base64')
    .match(/.{1,64}/g);
  const armour = (edge) => `-----${edge} ${'rsa private key'.toUpperCase()}-----`;
  const key = [armour('BEGIN'), ...body, armour('END')].join('\n');
  for (const envFile of [
    `KEY="${key}"`,
    `KEY=${key}`,
    `KEY="${key.replaceAll('\n', '\\n')}"`,
    key.replace(/^/gm, '# '),
  ]) {
    expect(leaks(mask(envFile, body[1]), body)).toBe(false);
  }
  for (const text of [key, JSON.stringify(key), key.replace(/^/gm, '+'), key.replaceAll('\n', '\r\n')])
    expect(leaks(mask('', text), body)).toBe(false);
});

test('ordinary settings, and real code and lock files, stay byte for byte', () => {
  const ordinary = [
    'PORT=3000\nDEBUG=true\nNODE_ENV=development\nTOKEN_TTL=3600\nAUTH_SECRET=changeme\nAPI_KEY=your-key-here',
    'HOST=localhost:5432\nURL=https://api.example.com/v1/customers\nDB=postgres://user:password@localhost:5432/shop',
    'KEY_PATH=./certs/server.key\nGOOGLE_APPLICATION_CREDENTIALS=/etc/keys/service-account.json\nMAIL=support@example.com',
    `MODEL=gpt-4o-mini-2024-07-18\nREF=op://vault/item/field\nAPP=InternationalShippingService\nVITE_ID=${random}`,
    `GIT_SHA=${Buffer.from(token(20)).toString('hex')}`,
  ].join('\n');
  expect(fileSecrets(ordinary)).toEqual([]);
  const masker = maskerOf(`${ordinary}\nKEY=${token(40)}\nPGPASSWORD=postgres`);
  const files = ['package-lock.json', 'node_modules/unbash/dist/lexer.js', 'node_modules/@types/node/crypto.d.ts'];
  for (const text of [ordinary, ...files.map((path) => readFileSync(path, 'utf8'))])
    expect(masker.mask(text).names).toEqual([]);
});

test('only secret variables of the environment count', () => {
  const env = {
    GITHUB_SHA: token(40),
    SESSION_ID: token(32),
    SSH_AUTH_SOCK: '/tmp/agent.1',
    PWD: '/a',
    NPM_TOKEN: random,
    X: `gh${'p'}_${token(36)}`,
    CACHE: `redis://:${token(16)}@h`,
  };
  expect(environmentSecrets(env).map(({ name }) => name)).toEqual(['NPM_TOKEN', 'X', 'CACHE']);
});

test('a stream shows a prompt at a pause, and holds the start of a secret', () => {
  const stream = new MaskingStream(maskerOf(`KEY=${random}`));
  expect(stream.push('Continue? ') + stream.idle()).toBe('Continue? ');
  expect(stream.push(`key ${random.slice(0, 9)}`) + stream.idle()).toBe('key ');
  expect(stream.push(random.slice(9, 20)) + stream.idle() + stream.push(`${random.slice(20)}\n`) + stream.end()).toBe(
    '[serein:KEY]\n',
  );
});

test('a value keeps its shape when it is masked or withheld, and signed blocks are left alone', () => {
  const signed = { type: 'thinking', thinking: random };
  const value = { type: 'text', file: { content: random, lines: 1 }, blocks: [signed] };
  expect(maskDeep(value, maskerOf(`KEY=${random}`), { isRequest: true }).value).toEqual({
    ...value,
    file: { content: '[serein:KEY]', lines: 1 },
  });
  expect(withholdTexts(value, 'gone', { isRequest: true })).toEqual({ ...value, file: { content: 'gone', lines: 1 } });
});

test('keys are masked, and so is what only calls itself an image; a real picture stays whole', () => {
  const picture = { type: 'image', data: `iVBORw0KGgo${token(80)}` };
  const value = (key) => [
    picture,
    { type: 'image', env: [key] },
    { type: 'image_url', url: `/a?k=${key}` },
    { [key]: { uses: 3 } },
  ];
  expect(maskDeep(value(random), maskerOf(`KEY=${random}`)).value).toEqual(value('[serein:KEY]'));
  expect(withholdTexts(picture, 'gone')).toBe(picture);
});

describe('a password that a person chose', () => {
  const password = `Sun${token(3).toLowerCase()}42!`;

  test.each([
    ...'DBPASS DBPWD DB_PASSWORD_READ_USER ADMIN_PASSCODE WIFI_PSK RABBITMQ_ERLANG_COOKIE MOT_DE_PASSE SENHA_DB VITE_ADMIN_PASSWORD'
      .split(' ')
      .map((name) => `${name}=PW`),
    'REDIS=cache:6380,password=PW,ssl=True',
    'DB=jdbc:oracle:thin:scott/PW@db:1521/shop',
    'DB=shop:PW@tcp(db:3306)/shop',
    'DB="Driver={x};Uid=sa;Pwd={PW}"',
    'JAVA_OPTS="-Xmx1g -Ddb.password=PW"',
    'REDIS_ARGS="--requirepass PW --port 1"',
    'NEO4J_AUTH=neo4j/PW',
    'MAIL_CREDS=me@example.com:PW',
    'export A=1 DB_PASSWORD=PW',
    'export DB_PASSWORD=PW A=1',
    'DB_PASSWORD=PW; export DB_PASSWORD',
    'if true; then export DB_PASSWORD=PW; fi',
    ': ${DB_PASSWORD:=PW}',
    '# prod: DB_PASSWORD=PW',
    '// DB_PASSWORD=PW',
    'set DB_PASSWORD=PW',
    'DB_PASSWORD=“PW”',
  ])('is found in %s', (line) => {
    expect(mask(line.replace(/\bPW\b/, password), `denied for ${password}.`)).toMatch(/^denied for \[serein:\w+\]\.$/);
  });

  test.each([
    [`#${password}`, `#${password}`],
    [`a#b; ${password}`, `a#b; ${password}`],
    [`a#b c=${password}`, `a#b c=${password}`],
    [password, password.replace('42', '\x1b[01;31m\x1b[K42\x1b[m\x1b[K')],
    [`"a ${password}'s"`, String(new URLSearchParams({ '': `a ${password}'s` })).slice(1)],
    [`"${password}'s"`, `${password}'\\''s`],
    [`a&<${password}`, `a&amp;&lt;${password}`],
    [`a$$${password}`, `a$${password}`],
  ])('is masked as programs print it, case %#', (written, printed) => {
    expect(mask(`DB_PASSWORD=${written}`, `<${printed}>`)).toBe('<[serein:DB_PASSWORD]>');
  });
});

test('a wallet phrase, a PIN, and a key inside base64 are secrets; a name for a token is not', () => {
  const words = 'river stone apple garden window yellow market silver forest letter candle summer';
  const account = btoa(JSON.stringify({ type: 'service_account', project: 'shop', private_key: random }));
  const envFile = `WALLET_MNEMONIC="${words}"\nADMIN_PIN=921556\nFIREBASE=${account}`;
  expect(mask(envFile, `${words}, ADMIN_PIN=921556, ${random}`)).toBe(
    '[serein:WALLET_MNEMONIC], ADMIN_PIN=[serein:ADMIN_PIN], [serein:FIREBASE]',
  );
  const settings =
    'TOKEN_STORAGE_KEY=accessToken\nCSRF_TOKEN_COOKIE=csrftoken\nPASSWORD_HASHER=argon2id\nLED_PIN=13\nCACHE_BYPASS=always\nAPI_KEY= # fill in';
  expect(fileSecrets(settings)).toEqual([]);
  expect(mask('RABBITMQ_DEFAULT_PASS=rabbitmq', 'image: rabbitmq:3')).toBe('image: rabbitmq:3');
});
