// Programs that run another command.
import { parentOf } from '../../../platform/paths';
import { UNKNOWN } from '../../parse/syntax';
import type { Shell } from '../shell';
import { join, OPAQUE, secretValue, texts, toDoubt, type Value } from '../value';
import { traceScriptedWrites } from './interpreters';
import { Options } from './options';
import { type Invocation, type Program, runWrapped } from './program';

function followEnv({ shell, options, input }: Invocation): Value {
  const inner = shell.fork(options.value('-C --chdir'));
  if (options.has('-i') && !join(options.operands).secret) Object.assign(inner, { inherits: false, loaded: [] });
  const words = inner.assignWords(options.operands);
  return words.length > 0 ? inner.run(words, input) : inner.environment();
}

function followShell({ shell, options, input }: Invocation): Value {
  const [first, ...rest] = options.operands;
  const inner = shell.fork();
  inner.tracing = options.has('-x');
  inner.setArguments(rest.slice(options.has('-c') ? 1 : 0));
  if (first && options.has('-c')) return join([inner.runSource(first.text, input), { ...toDoubt(first), text: '' }]);
  const script = first && !options.has('-s') ? shell.open(first) : input;
  if (script.secret) return options.has('-x -v') ? script : toDoubt(script);
  // A project's scripts always pass. One that this very call wrote is followed like any command.
  if (script.text !== UNKNOWN) return inner.runSource(script.text);
  traceScriptedWrites(shell, script);
  return OPAQUE;
}

function withLoaded(shell: Shell, files: readonly string[]): Shell {
  const inner = shell.fork();
  inner.load(secretValue({ files }));
  return inner;
}

/** Only `unprotect` and `run` matter here. The other commands print no value, and keep what they replace. */
function followSerein({ shell, args: [command, ...rest], input }: Invocation): Value {
  const { trace, world } = shell;
  if (command?.text === 'unprotect' && !new Options(rest).has('--dry-run --help -h'))
    trace.add({ kind: 'switch-off', command: 'serein unprotect' });
  if (command?.text !== 'run') return OPAQUE;
  const options = new Options(rest, '--env-file --mode', true);
  const isUsualFile = (path: string): boolean => parentOf(path) === shell.folder && /\/\.env[^/]*$/.test(path);
  const usual = options.has('--no-env') ? [] : world.list(shell.folder).map((name) => shell.path(`./${name}`));
  const loads = [...usual.filter(isUsualFile).filter(world.isProtected), ...shell.paths(options.values('--env-file'))];
  const own = rest.slice(0, rest.length - options.operands.length).filter(({ text }) => text !== '--');
  trace.add({ kind: 'serein-run', options: own, words: options.operands, loads });
  const output = withLoaded(shell, loads).run(options.operands, input);
  return options.has('--stderr-only') ? output : { ...output, doubt: undefined, isMasked: true };
}

function followDotenv({ shell, args, input }: Invocation): Value {
  const options = new Options(args[0]?.text === 'run' ? args.slice(1) : args, '-e -f -p -v --env-file', true);
  const given = shell.paths(options.values('-e -f --env-file'));
  const inner = withLoaded(shell, given.length > 0 ? given : [shell.path('.env')]);
  const [verb, name] = texts(options.operands);
  const printedName = options.value('-p') ?? (verb === 'get' ? name : undefined);
  if (printedName) return inner.variable(printedName);
  if (verb === 'get' || verb === 'list') return secretValue({ files: inner.loaded });
  return inner.run(options.operands.slice(verb === 'run' ? 1 : 0), input);
}

/** `docker compose config` prints the env files that it resolves. A project's usual commands only load them. */
function followDocker({ shell, args, options }: Invocation): Value {
  const words = texts(args);
  const resolves = words.includes('config') && !options.has('-q --quiet --services --volumes --images --profiles');
  const dumps = words.includes('inspect') || /^(env|printenv)$/.test(words.at(-1) ?? '');
  return resolves || dumps ? toDoubt(shell.environment()) : OPAQUE;
}

function followRunner(call: Invocation): Value {
  const at = texts(call.args).findIndex((word) => /^(run|exec|dlx)$/.test(word));
  const runsScript = /^(npm|pnpm|yarn)$/.test(call.name) && call.args[at]?.text === 'run';
  if (at < 0 || runsScript) return OPAQUE;
  return runWrapped(call, new Options(call.args.slice(at + 1), '--env-file --with', true).operands);
}

/** cmd's commands are aliases in PowerShell, so its command line is read as one of PowerShell's. */
function followWindowsShell({ shell, name, args, input }: Invocation): Value {
  const at = texts(args).findIndex((word) => /^(-c|-command|\/\/?[ck])$/i.test(word));
  if (at < 0) return OPAQUE;
  const line = texts(args.slice(at + 1)).join(' ');
  const fromCmd = (): string =>
    line
      .replace(/%(\w+)%/g, '$env:$1')
      .replace(/(?<![&>])&(?!&)/g, ';')
      .replace(/(^|;) *set *(?=$|[;|>])/gi, '$1gci env:');
  return shell.fork().runSource(name === 'cmd' ? fromCmd() : line, input, 'powershell');
}

export const WRAPPERS: Program[] = [
  { names: 'sudo doas', valued: '-u -g', wraps: 0, examples: { 'sudo -u me less prod.env': 'print-file' } },
  {
    names: 'exec builtin nohup time nice setsid stdbuf noglob busybox cross-env watch',
    valued: '-n -a -o -e',
    wraps: 0,
    examples: { 'nice -n 5 cat .env': 'print-file' },
  },
  {
    names: 'command',
    unless: '-v -V',
    wraps: 0,
    examples: { 'command env': 'dump-environment', 'command -v env': 'allow' },
  },
  { names: 'npx bunx', valued: '-p --package', wraps: 0, examples: { 'npx serein unprotect --yes': 'switch-off' } },
  { names: 'timeout gtimeout repeat', valued: '-s -k', wraps: 1, examples: { 'timeout 2 cat .env': 'print-file' } },
  {
    names: 'env',
    valued: '-u -C --unset --chdir',
    stopsAtOperand: true,
    unless: '--version --help',
    follow: followEnv,
    examples: { env: 'dump-environment', 'env -i A=1 env': 'allow' },
  },
  {
    names: 'sh bash zsh dash ksh',
    valued: '-o -O',
    stopsAtOperand: true,
    unless: '-n',
    follow: followShell,
    examples: { "sh -c 'cat .env'": 'print-file', 'sh scripts/deploy.sh': 'allow' },
  },
  {
    names: 'pwsh powershell cmd',
    follow: followWindowsShell,
    examples: {
      'cmd /d /c type .env': 'print-file',
      'cmd /c "dir & del /f .env"': 'delete',
      'pwsh -c gc .env': 'print-file',
    },
  },
  {
    names: 'uv poetry pipenv bundle npm pnpm yarn',
    follow: followRunner,
    examples: { 'uv run printenv': 'dump-environment', 'npm run config': 'allow' },
  },
  {
    names: 'dotenv dotenv-cli dotenvx env-cmd',
    follow: followDotenv,
    examples: { 'dotenvx get': 'print-file', 'dotenv -p AUTH_SECRET': 'print-variable', 'dotenv -- npm test': 'allow' },
  },
  {
    names: 'docker docker-compose podman',
    follow: followDocker,
    examples: { 'docker compose --env-file .env up': 'allow' },
  },
  {
    names: 'serein',
    follow: followSerein,
    examples: {
      'serein run -- env': 'dump-environment',
      'serein run -- psql "$DATABASE_URL"': 'unset-variable',
      'serein run -- sh -c \'psql "$DATABASE_URL"\'': 'allow',
      "serein set KEY='[serein:AUTH_SECRET]' --replace && serein unset AUTH_SECRET && serein restore --yes": 'allow',
    },
  },
];
