// Which commands may still be running when the agent takes their output.
import { escapeRegExp } from '../../core/text';
import { isKnownProgram, programName } from '../effects/programs/table';

/** Where PATH has a program. */
export type Locate = (name: string) => string | undefined;

export const namesIn = (...lines: string[]): ReadonlySet<string> => new Set(lines.join(' ').split(' '));

/** These are filtered even where the hook's PATH lacks them, since the agent's shell may have its own. */
const MAY_RUN_LONG = namesIn(
  'npm npx pnpm yarn bun bunx node nodemon deno tsx ts-node vite next jest vitest prisma wrangler vercel dotenv dotenvx',
  'turbo python pytest uv poetry pipenv flask uvicorn gunicorn alembic ruby bundle rails rake php composer perl go cargo',
  'dotnet java mvn gradle mix make just task sh bash zsh dash pwsh powershell docker docker-compose podman kubectl helm',
  'terraform psql mysql mongosh redis-cli aws gcloud az ansible-playbook curl wget ssh nc ncat socat gh watch',
  'gsutil rclone s3cmd azcopy',
);
const LEFT_ALONE = namesIn(
  // These end at once. Filtering them would cost time, and an agent's own list of safe commands would miss them.
  'mkdir rmdir touch kill pkill which whereis type whoami id seq stat file uname expr date du df tree nproc hostname',
  'numfmt pgrep lsof unzip wait time umask ulimit hash getopts cmd where',
  // These open a window. On Windows, Codex asks before it gives one a URL, and would miss that behind the filter.
  'explorer mshta rundll32 chrome msedge firefox iexplore',
  // Version managers are shell functions too, which the filter would skip.
  'serein conda mamba micromamba pyenv rbenv nodenv jenv goenv rvm asdf mise fnm nvm sdk deactivate workon',
);
const WRAPPERS = namesIn('env timeout gtimeout nohup nice stdbuf setsid cross-env xargs');

/** A wrapper's own argument: `-n`, `20`, `A=1`, the signal `INT`, or xargs's `{}`. */
const WRAPPER_ARGUMENT = /^-|^\d|=|^[A-Z]+$|^\{\}$/;
/** `-f`, `-F`, `-qf` or `--follow`. */
const FOLLOW_OPTION = /^-(\w*[fF]|-follow)/;
/** `dev`, `~/bin/dev`, `node_modules/@acme/cli/run` or `C:\Users\Zoé B\dev.exe`, but not `[` or a glob. */
const PROGRAM_WORD = /^[\p{L}\p{M}\d_ .:~@+/\\-]+$/u;
/** `/bin/`, `/sbin/`, `/usr/bin/` or `/usr/sbin/`. */
const SYSTEM_FOLDER = /^\/(usr\/)?s?bin\//;

/** `source .venv/bin/activate` and `export PATH=…`. */
const CHANGES_PATH = /\bactivate\b|\bPATH=/;
/** These are no programs, whatever PATH says. The table of programs knows the others. */
const BUILTINS = namesIn(
  'alias unalias bg fg jobs disown break continue return exit logout builtin command exec trap shift let test true',
  'false : dirs history setopt unsetopt autoload rehash emulate enable help times',
);

/** Once a line has changed PATH, any name may be a program, unless the line defines it or the shell does. */
export function locateInLine(source: string, locate: Locate): Locate {
  if (!CHANGES_PATH.test(source)) return locate;
  const isDefined = (name: string): boolean =>
    new RegExp(String.raw`${escapeRegExp(name)} *\(\)|(function|alias) +${escapeRegExp(name)}\b`).test(source);
  return (name) => locate(name) ?? (BUILTINS.has(name) || isDefined(name) ? undefined : name);
}

/** True for the project's code, a file that is followed, and any program that Serein knows nothing about. */
export function mayRunLong([program = '', ...args]: readonly string[], locate: Locate): boolean {
  const name = programName(program);
  if (WRAPPERS.has(name)) {
    const inner = args.findIndex((word) => !WRAPPER_ARGUMENT.test(word));
    // What needs a timeout may not end by itself.
    return inner >= 0 && (name.endsWith('timeout') || mayRunLong(args.slice(inner), locate));
  }
  if (MAY_RUN_LONG.has(name)) return true;
  if (name === 'tail' && args.some((word) => FOLLOW_OPTION.test(word))) return true;
  if (!PROGRAM_WORD.test(program) || LEFT_ALONE.has(name)) return false;
  const isPath = /[/\\]/.test(program);
  if (isPath) return !(isKnownProgram(name) && SYSTEM_FOLDER.test(program));
  return !isKnownProgram(name) && locate(program) !== undefined;
}
