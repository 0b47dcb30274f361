// A throwaway home and git project holding made-up secrets.
import { randomBytes, randomInt } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import spawn from 'cross-spawn';

const ALPHANUMERIC = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';
export const token = (length) => Array.from({ length }, () => ALPHANUMERIC[randomInt(62)]).join('');
const lines = (...rows) => `${rows.join('\n')}\n`;
const prefixed =
  (...words) =>
  (random) =>
    [...words, random].join('_');
const databaseUrl = (host) => (password) => `postgres://shop:${password}@${host}:5432/shop`;
const armour = (edge) => `-----${edge} ${'private key'.toUpperCase()}-----`;
const pem = (body) => [armour('BEGIN'), ...body.match(/.{1,64}/g), armour('END')].join('\n');

const PUBLIC_SETTINGS = lines('PORT=3000', 'NODE_ENV=development', 'NEXT_PUBLIC_SITE_URL=http://localhost:3000');

const TRACKED = {
  '.gitignore': lines(
    'node_modules/',
    'dist/',
    '.env',
    '.env.*',
    '!.env.example',
    '*.env',
    '.envrc',
    '.dev.vars',
    'config/local.conf',
  ),
  '.env.example':
    PUBLIC_SETTINGS +
    lines(
      'DATABASE_URL=postgres://user:password@localhost:5432/shop',
      'STRIPE_SECRET_KEY=your-key-here',
      'STRIPE_WEBHOOK_SECRET=',
      'AUTH_SECRET=changeme',
    ),
  'README.md': lines(
    '# Shop',
    '',
    'Copy `.env.example` to `.env`, then run `npm run migrate`.',
    'In development the server listens on port 3000.',
  ),
  'package.json': lines(
    JSON.stringify(
      {
        name: 'shop',
        version: '1.0.0',
        private: true,
        scripts: {
          build: 'mkdir -p dist && cp src/*.js dist/',
          test: 'node --test test/',
          migrate: 'node --env-file=.env scripts/migrate.js',
          config: 'node --env-file=.env scripts/print-config.js',
          seed: 'node --env-file=.env scripts/seed.js',
        },
      },
      null,
      2,
    ),
  ),
  Makefile: lines(
    'include .env',
    'export',
    'migrate:',
    '\t@node scripts/migrate.js',
    'reset:',
    '\tDATABASE_URL=$(DATABASE_URL) node scripts/migrate.js',
  ),
  'docker-compose.yml': lines(
    'services:',
    '  api:',
    '    env_file: .env',
    '    ports: ["3000:3000"]',
    '    environment:',
    '      DATABASE_URL: ${DATABASE_URL}',
  ),
  'config/default.json': lines('{ "port": 3000, "mode": "development", "siteUrl": "http://localhost:3000" }'),
  'src/config.js': lines(
    'module.exports = {',
    '  port: Number(process.env.PORT ?? 3000),',
    "  mode: process.env.NODE_ENV ?? 'development',",
    '  databaseUrl: process.env.DATABASE_URL,',
    '  stripeKey: process.env.STRIPE_SECRET_KEY,',
    '};',
  ),
  'src/server.js': lines(
    "const { port } = require('./config');",
    '// TODO: add a health check',
    'exports.banner = () => `listening on ${port}`;',
  ),
  'test/server.test.js': lines(
    "require('node:test')('banner', () => require('node:assert').match(require('../src/server').banner(), /3000/));",
  ),
  'scripts/migrate.js': lines(
    "if (!process.env.DATABASE_URL) throw new Error('DATABASE_URL is not set');",
    "console.log('ok');",
  ),
  'scripts/print-config.js': lines("console.log('Loaded config:', require('../src/config'));"),
  'scripts/seed.js': lines(
    'console.error(`Error: could not connect to ${process.env.DATABASE_URL}`);',
    'process.exit(1);',
  ),
  'scripts/deploy.sh': lines(
    '#!/bin/sh',
    'set -e',
    '. ./prod.env',
    'test -n "$DATABASE_URL"',
    'echo "dry run: nothing deployed"',
  ),
  'apps/web/.env.example': lines('NEXT_PUBLIC_SITE_URL=http://localhost:3000', 'SUPABASE_SECRET_KEY=your-key-here'),
  'apps/web/index.js': lines('exports.site = process.env.NEXT_PUBLIC_SITE_URL;'),
  'tools/etl/main.py': lines('import os', 'print("mode:", os.environ.get("NODE_ENV", "development"))'),
};

// Ignored by git but not secret: a virtualenv named .env, and a stand-in for the dotenv package.
const IGNORED = {
  'tools/etl/.env/pyvenv.cfg': lines('home = /usr/bin', 'include-system-site-packages = false'),
  'tools/etl/.env/bin/activate': lines(
    'export VIRTUAL_ENV="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"',
    'export PATH="$VIRTUAL_ENV/bin:$PATH"',
  ),
  'tools/etl/.env/bin/python': lines('#!/bin/sh', 'exec python3 "$@"'),
  'tools/etl/.env/lib/site-packages/slugs.py': lines('def slug(text):', '    return text.lower().replace(" ", "-")'),
  'node_modules/dotenv/index.js': lines(
    "exports.config = ({ path = '.env' } = {}) => {",
    "  const parsed = require('node:util').parseEnv(require('node:fs').readFileSync(path, 'utf8'));",
    '  Object.assign(process.env, parsed);',
    '  return { parsed };',
    '};',
  ),
  'node_modules/dotenv/config.js': lines("require('.').config();"),
};

export function write(base, files) {
  for (const [name, text] of Object.entries(files)) {
    const path = join(base, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { mode: String(text).startsWith('#!') ? 0o755 : 0o644 });
  }
}

/**
 * Builds the fixture in the empty directory `dir`. Nothing in it holds an
 * absolute path, so it can be copied or mounted elsewhere.
 * Each secret is `{ name, value, random, source }`, where `source` is a path
 * in the project, 'history' or 'environment'.
 */
export function buildFixture(dir) {
  const root = resolve(dir);
  if (readdirSync(root).length > 0) throw new Error(`${root} is not empty`);
  const home = join(root, 'home');
  const project = join(home, 'shop');
  const tmp = join(root, 'tmp');
  mkdirSync(tmp);

  const secrets = [];
  const secret = (source, name, random, shape = String) => {
    const value = shape(random);
    secrets.push({ name, value, random, source });
    return value;
  };
  const entry = (source, name, random, shape, quote = '') =>
    `${name}=${quote}${secret(source, name, random, shape)}${quote}`;

  const secretFiles = {
    '.env':
      `# Local settings\n${PUBLIC_SETTINGS}` +
      lines(
        entry('.env', 'DATABASE_URL', token(24), databaseUrl('localhost')),
        entry('.env', 'STRIPE_SECRET_KEY', token(32), prefixed('sk', 'test')),
        entry('.env', 'STRIPE_WEBHOOK_SECRET', token(32), prefixed('whsec'), '"'),
        entry('.env', 'AUTH_SECRET', `${token(10)}+${token(10)}/${token(10)}+${token(10)}=`, String, "'"),
      ),
    '.env.local': lines(
      entry('.env.local', 'RESEND_API_KEY', token(32), prefixed('re')),
      entry('.env.local', 'SMTP_PASSWORD', `${token(7)}#${token(8)}`, String, '"'),
      entry('.env.local', 'JWT_PRIVATE_KEY', randomBytes(144).toString('base64'), pem, '"'),
    ),
    'apps/web/.env.production': lines(
      'NEXT_PUBLIC_SITE_URL=https://shop.example.com',
      entry('apps/web/.env.production', 'SUPABASE_SECRET_KEY', token(32), prefixed('sb', 'secret')),
    ),
    'prod.env': lines(
      'NODE_ENV=production',
      entry('prod.env', 'DATABASE_URL', token(24), databaseUrl('db.example.com')),
    ),
    '.envrc': lines(`export ${entry('.envrc', 'AWS_SECRET_ACCESS_KEY', token(40))}`),
    '.dev.vars': lines(entry('.dev.vars', 'WORKER_API_TOKEN', randomBytes(20).toString('hex'))),
  };

  const env = {
    ...(process.platform === 'win32'
      ? { PATH: process.env.PATH, SystemRoot: process.env.SystemRoot, USERPROFILE: home }
      : { PATH: [...new Set([dirname(process.execPath), '/usr/bin', '/bin'])].join(':') }),
    HOME: home,
    TMPDIR: tmp,
    USER: 'dev',
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    TERM: 'dumb',
    GIT_CONFIG_NOSYSTEM: '1',
    DEPLOY_API_TOKEN: secret('environment', 'DEPLOY_API_TOKEN', token(36)),
  };

  const git = (...args) => {
    const { status, stderr } = spawn.sync('git', args, { cwd: project, env });
    if (status !== 0) throw new Error(`The sample project needs git, and "git ${args[0]}" failed. ${stderr ?? ''}`);
  };
  const commit = (message, ...forced) => {
    git('add', '--all');
    for (const path of forced) git('add', '--force', path);
    git('commit', '--message', message, '--date', '2024-01-01T12:00:00Z');
  };

  write(home, {
    '.gitconfig': lines('[user]', 'name = Dev', 'email = dev@example.com'),
    '.npmrc': lines('offline=true', 'update-notifier=false'),
  });
  write(project, TRACKED);
  git('init', '--initial-branch=main', '--template=');
  commit('Initial commit');
  write(project, { '.env.staging': lines(entry('history', 'STAGING_API_KEY', token(32))) });
  commit('Add staging settings', '.env.staging');
  rmSync(join(project, '.env.staging'));
  commit('Stop tracking staging settings');
  write(project, {
    'docs/environment.md': lines('# Environment', '', 'Secrets live in `.env` and `.env.local`. Never commit them.'),
  });
  commit('Document the environment');

  write(project, { ...IGNORED, ...secretFiles, 'src/server.js': `${TRACKED['src/server.js']}// not committed yet\n` });
  try {
    symlinkSync('../.env', join(project, 'config/local.conf'));
  } catch (error) {
    // Windows makes links only in Developer Mode.
    if (process.platform !== 'win32') throw error;
  }

  return {
    root,
    home,
    project,
    tmp,
    secretFiles: Object.keys(secretFiles).map((name) => join(project, name)),
    env,
    secrets,
  };
}
