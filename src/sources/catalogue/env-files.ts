// The files that are refused rather than masked. The hook, the deny rules and the history search all read this.
import { say } from '../../core/message';
import type { Source } from './source';

export const ENV_FILES: Source = { id: 'env', label: say('Env files'), scope: 'project' };
export const PROTECTED_FILES: Source = { id: 'protected', label: say('Protected files'), scope: 'project' };

/** Globs of file names, as gitignore reads them. */
export const ENV_NAMES = [
  '.env',
  '.env[._~ -]*',
  '*.env',
  '*.env~',
  '*.env.local',
  '.envrc',
  '.envrc[._~ -]*',
  '.dev.vars*',
  '.flaskenv',
];

/** Env files too, but too rare to be worth two deny rules each. The hook guards them. */
export const RARE_ENV_NAMES = [
  ...['dev', 'development', 'prod', 'production', 'staging', 'preview', 'test'].map((mode) => `*.env.${mode}`),
  '.flaskenv[._ -]*',
];

/** Names that no folder ever has, unlike `.env`, which can be a virtualenv. A rule may deny them everywhere. */
export const UNMISTAKABLE_ENV_NAMES = [
  '.env.local',
  '.env.development',
  '.env.production',
  '.env.staging',
  '.envrc',
  '.dev.vars',
];

/** Every file in these is an env file. So is every file in a folder `.env` that is no virtualenv. */
export const ENV_FOLDERS = ['.envs', '.env.d'];

/** A template has one of these words, or endings, in its name. */
export const TEMPLATE_WORDS = ['example', 'sample', 'template', 'schema'];
export const TEMPLATE_ENDINGS = ['dist', 'tpl', 'tmpl', 'j2'];

/** Code and documents about the environment, such as `.env.d.ts`. */
export const CODE_NAMES = ['*.[jt]s', '*.[cm][jt]s', '*.[jt]sx', '*.md'];

/** A backup counts as what it was made from. That of a template is none: people back one up after filling it in. */
export const BACKUP_ENDINGS = ['bak', 'backup', 'old'];
export const RARE_BACKUP_ENDINGS = ['orig', 'save', 'swp', 'tmp'];
