// Where it does not pay to look for secrets, and which unknown files are worth a read.
import { wordSet } from './source';

/** Matches a name that holds any of these expressions. */
const anyPart = (parts: string): RegExp => new RegExp(parts.replaceAll(' ', '|'), 'i');

/** Other people's code and git's own store. Nothing in them is read unless a call names it. */
export const UNWALKED_FOLDERS = wordSet('node_modules .git site-packages __pycache__ .cache .pnpm-store');

/** Build output and dependencies. An env file that was copied there counts; nothing else does. */
export const GENERATED_FOLDERS = wordSet(`
  dist build out target obj coverage htmlcov vendor third_party bower_components pods carthage deriveddata deps _build
  _site generated __generated__ .next .nuxt .output .svelte-kit .angular .astro .turbo .nx .parcel-cache .vite .yarn
  .gradle .dart_tool .terraform .terragrunt-cache cdk.out .aws-sam .serverless venv .venv .tox .nox .mypy_cache
  .pytest_cache .ruff_cache .nyc_output cache logs log .hg .svn .vs .vscode-test storybook-static test-results
  playwright-report`);

/** A build may leave the only copy of a key in such a folder, as Solana's does. */
export const KEY_MADE_BY_BUILD = /keypair\.json$/;

/** What is committed in these is made up, or meant to be read. */
export const EXAMPLE_FOLDERS = wordSet(`
  test tests __tests__ spec specs e2e fixtures __fixtures__ testdata test-data mocks __mocks__ __snapshots__ cassettes
  doc docs example examples sample samples templates lang locales i18n translations`);

/** Toolchains, caches and records in the home. They are large, or change with every call. */
export const BULKY_HOME_FOLDERS = wordSet(`
  .serein .local .trash .npm .nvm .fnm .volta .bun .deno .rustup .pyenv .rbenv .rvm .asdf .sdkman .conda .pub-cache
  .oh-my-zsh .zinit .antigen .vim .emacs.d .mozilla .thunderbird .wine .steam .var .vscode .vscode-server .gnupg
  .cursor-server .password-store .dotnet .android google-chrome chromium bravesoftware microsoft-edge
  trash caches cacheddata tmp temp backups history file-history sessions session-env shell-snapshots shell_snapshots
  projects todos tasks plans debug statsig telemetry ide extensions plugins skills themes icons fonts completions
  functions bin lib registry repository packages pkg pkgs versions toolchains workspacestorage globalstorage`);

/** macOS asks the user before a program may list one of these in the home. */
export const PERSONAL_FOLDERS = wordSet(
  'desktop documents downloads library movies music pictures applications appdata',
);

const SYSTEM_FOLDERS = `/proc /sys /dev /bin /sbin /lib /System .:/Windows
  /usr/bin /usr/sbin /usr/lib /usr/share /usr/include
  /usr/local/bin /usr/local/sbin /usr/local/lib /usr/local/share /usr/local/include`.split(/\s+/);
const SYSTEM_PATH = new RegExp(`^(?:${SYSTEM_FOLDERS.join('|')})(?:/|$)`, 'i');

/** True for the system's programs, libraries and devices. */
export const isSystemPath = (path: string): boolean => SYSTEM_PATH.test(path);

const SETTINGS_ENDINGS = wordSet(`
  json jsonc json5 yaml yml toml ini cfg cnf conf config properties xml plist xcconfig hcl tfvars env vars rc txt list
  settings local private secret secrets token key pem auth credentials sh bash zsh fish ps1 bat cmd http rest edn mk`);
const CODE_ENDINGS = wordSet(`
  js mjs cjs ts mts jsx tsx py rb php go rs java kt kts gradle cs swift dart ex exs lua r pl h c cpp tf md mdx`);
/** The languages in which frameworks write their settings. */
export const SETTINGS_LANGUAGES = wordSet('py php rb exs');
/** Encrypted files, public keys, documents, and a scanner's record of what it found. */
export const PUBLISHED_ENDINGS = wordSet('enc gpg asc age pub crt baseline md mdx html css svg png rst');
const SCRIPT_ENDINGS = wordSet('sh bash ps1');
const NAMED_LIKE_SETTINGS = anyPart('config setting secret cred key token passw local private env auth constants');
/** `cli.conf.v6` and `config.v2`. */
const VERSIONED_SETTINGS = /conf(ig)?\.v\d+$/i;
const DATABASE_ENDINGS = wordSet('db sqlite sqlite3');
const NAMED_LIKE_LOGINS = anyPart('secret cred token');
const NEVER_SETTINGS = anyPart(
  'lock\\b licen[cs]e readme changelog history hsts known_hosts cache schema manifest compdump viminfo',
);

const ASSET_ENDINGS = wordSet(`
  png jpg jpeg gif webp avif ico svg pdf woff woff2 ttf otf eot mp3 mp4 wav mov webm zip gz tgz bz2 xz zst tar jar war
  class pyc o a so dll dylib exe wasm map html css scss less vue svelte snap log jsonl out pid db sqlite sqlite3
  crt cer pub tsbuildinfo iml po mo`);

/** `a.b.JSON` gives `json`. The name of a dotfile is no ending. */
export function endingOf(name: string): string {
  const dot = name.lastIndexOf('.');
  return dot > 0 ? name.slice(dot + 1).toLowerCase() : '';
}

export const isCodeName = (name: string): boolean => CODE_ENDINGS.has(endingOf(name));

export const isScriptName = (name: string): boolean =>
  !endingOf(name) || isCodeName(name) || SCRIPT_ENDINGS.has(endingOf(name));

/** True for the names under which people and tools save settings. Code and databases need a name that says so. */
export function mayHoldSettings(name: string): boolean {
  const ending = endingOf(name);
  if (DATABASE_ENDINGS.has(ending)) return NAMED_LIKE_LOGINS.test(name);
  const isLikely =
    !ending ||
    SETTINGS_ENDINGS.has(ending) ||
    VERSIONED_SETTINGS.test(name) ||
    (CODE_ENDINGS.has(ending) && NAMED_LIKE_SETTINGS.test(name));
  return isLikely && !NEVER_SETTINGS.test(name);
}

/** True for any file that a person may have written by hand, whatever its ending. */
export const mayHoldText = (name: string): boolean => !ASSET_ENDINGS.has(endingOf(name)) && !NEVER_SETTINGS.test(name);
