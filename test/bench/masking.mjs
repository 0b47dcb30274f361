// Usage: node test/bench/masking.mjs [--hostile] [MASKER_FILE]
// The speed of a warm masker that knows 300 secrets, detection included, in MB for each second of processor time.
// It runs with the V8 options of a guard.
// --hostile times texts that are made to slow its searches down. MASKER_FILE is another masker.ts to time.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { loadSource } from './load-source.mjs';

const GUARD_OPTIONS = (await loadSource('src/guard/transport/sh-client.ts')).GUARD_OPTIONS.split(' ');
if (!process.execArgv.includes(GUARD_OPTIONS[0])) {
  execFileSync(process.execPath, [...GUARD_OPTIONS, ...process.argv.slice(1)], { stdio: 'inherit' });
  process.exit();
}
setFlagsFromString('--optimize-for-size');

const MB = 1e6;
const maskerFile = process.argv.slice(2).find((argument) => !argument.startsWith('--')) ?? 'src/mask/masker.ts';
const { createMasker } = await loadSource(maskerFile);
const { fileSecrets } = await loadSource(join(dirname(maskerFile), '../detect/file-secrets.ts'));

const token = (length) =>
  Buffer.from(crypto.getRandomValues(new Uint8Array(length)))
    .toString('base64url')
    .slice(0, length);
const entries = [
  (at) => `KEY_${at}=${token(40)}`,
  (at) => `TOKEN_${at}=${crypto.randomUUID()}`,
  (at) => `URL_${at}=postgres://shop:${token(20)}@db/shop`,
  (at) => `SECRET_${at}='${token(14)}%${token(14)}'`,
  (at) => `PASSWORD_${at}=Lyon${at}${at % 2 ? '!' : 'a'}`,
];
const secrets = fileSecrets(
  `${Array.from({ length: 300 }, (_, at) => entries[at % 5](at)).join('\n')}\nPGPASSWORD=postgres`,
);
const masker = createMasker(secrets, (path) => path.includes('.env'));

const sized = (text, size) => Buffer.from(text.repeat(Math.ceil(size / text.length)).slice(0, size)).toString();
const lines = (line) => Array.from({ length: 12_000 }, (_, at) => `${line(at)}\n`).join('');
const filesIn = (folder, ending) =>
  readdirSync(folder, { recursive: true })
    .filter((path) => path.endsWith(ending))
    .map((path) => readFileSync(join(folder, path), 'utf8'))
    .join('');

/** The best of several rounds, since other processes only ever add time. */
function milliseconds(work, rounds) {
  const times = Array.from({ length: rounds }, () => {
    const start = process.cpuUsage();
    work();
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000;
  });
  return Math.min(...times);
}

function speedOn(text, size, options) {
  const input = `${secrets[0].value}\n${sized(text, size)}`;
  if (masker.mask(input, options).names.length === 0) throw new Error('The secret was not masked.');
  return size / 1000 / milliseconds(() => masker.mask(input, options), size > MB ? 3 : 15);
}

function ordinary() {
  const texts = {
    code: filesIn('node_modules/js-yaml/lib', '.js') + filesIn('node_modules/@types/node', '.d.ts'),
    'code about logins': filesIn('node_modules/@azure/msal-common/src', '.ts'),
    'JSON logs': lines((at) =>
      JSON.stringify({
        id: crypto.randomUUID(),
        file: 'C:\\shop\\a.js',
        body: JSON.stringify({ url: `/orders?q=%20${at}` }),
      }),
    ),
    'plain logs': lines(
      (at) =>
        `2026-01-05T10:00:${at % 60}Z INFO GET https://shop.example.com/orders/${at} 200 user=u${at} in ${at % 90} ms`,
    ),
    'colour codes': lines((at) => `\x1b[32m✓\x1b[39m case ${at} \x1b[2m(3 ms)\x1b[22m passed in src/server.js`),
    'git log -p': execFileSync('git', ['log', '-p', '-n', '60'], { encoding: 'utf8', maxBuffer: 500 * MB }),
    'a lock file': readFileSync('package-lock.json', 'utf8'),
  };
  for (const [name, text] of Object.entries(texts)) {
    const [one, ten] = [MB, 10 * MB].map((size) => speedOn(text, size).toFixed(0).padStart(4));
    console.log(`${name.padEnd(20)} ${one} MB/s on 1 MB, ${ten} MB/s on 10 MB`);
  }
  for (const size of [40, 4000]) {
    const text = texts.code.slice(50_000, 50_000 + size);
    const time = milliseconds(() => Array.from({ length: 1000 }, () => masker.mask(text)), 9);
    console.log(`${size} characters: ${time.toFixed(0)} µs`);
  }
  const start = milliseconds(() => createMasker(secrets).mask('some first text'), 5);
  console.log(`a new masker of ${secrets.length} secrets: ${start.toFixed(0)} ms`);
}

function hostile() {
  // Each is repeated. A bar parts them, and ¦ stands for a bar.
  const units = [
    'a|aB3| |\n|\\|%|"|\x1b[|\x1b[0m|\\u001b[|0000000 |eyJa.|eyJ-aB1|sk-|-----BEGIN |${|{{',
    'token=|token="|token:\n|token,|token  |key |password |password": {|name: token |<token>|token: [" |token¦a\n',
    '://a:|://a:b@|mysql |curl | login |Cookie: |"d": "|sudo -S|@tcp(| -u a -p |httpOnly|"random_password"|New value: ',
    'INSERT INTO a (token) VALUES (|COPY a (token) FROM stdin;\n|AKIA|rtmp://|> PASS |) 0x|@@|token\n- -\n',
    `A=|a:AAA=|\n@@|+++ .env\n@@\n|-----BEGIN ${'private key'.toUpperCase()}-----|token = a1(|QUJD`,
  ].flatMap((list) => list.split('|').map((unit) => unit.replace('¦', '|')));
  const texts = [
    ...units.map((unit) => [JSON.stringify(unit), unit]),
    ...['key ', 'token: ', '--token', 'name: token', 'password is'].map((name) => [
      `${name} and spaces`,
      `${name}${' '.repeat(MB)}`,
    ]),
    ...[' ', '\\', '.', 'a'].flatMap((filler) =>
      ['token', 'token:\n', 'name: token ', 'token: {value', 'INSERT INTO a (token) VALUES ('].map((start) => [
        JSON.stringify(`${start}${filler.repeat(3)}`),
        `${start}${filler.repeat(MB)}`,
      ]),
    ),
    ['a new key on each line', lines(() => `token=${token(32)}`)],
  ];
  console.log(
    'Milliseconds for 20 KB and for 80 KB, as a prompt, a value and a secret file. Four times as long is linear.',
  );
  for (const [name, text] of texts) {
    const times = [
      (input) => masker.mask(input, { isPrompt: true }),
      (input) => fileSecrets(`KEY=${input}`),
      fileSecrets,
    ].flatMap((read) =>
      [20_000, 80_000].map((size) =>
        milliseconds(() => read(sized(text, size)), 1)
          .toFixed(0)
          .padStart(6),
      ),
    );
    console.log(`${name.padEnd(32)}${times.join('')}`);
  }
}

(process.argv.includes('--hostile') ? hostile : ordinary)();
