// Programs that set the environment for another command, or show it.
import { baseName } from '../../../platform/paths';
import type { Shell } from '../shell';
import { asDoubtful, joinValues, secretFrom, textsOf, UNKNOWN_TEXT, type Value } from '../value';
import { Options } from './options';
import type { Invocation, Program } from './program';

/** With these, `docker compose config` prints names only. */
const COMPOSE_LISTS = '-q --quiet --services --volumes --images --profiles';

function followEnv({ shell, options, input }: Invocation): Value {
  const inner = shell.fork(options.lastText('-C --chdir'));
  if (options.has('-i') && !joinValues(options.operands).secret) inner.clearEnvironment();
  const words = inner.assignWords(options.operands);
  return words.length > 0 ? inner.run(words, input) : inner.environment();
}

function envFilesHere(shell: Shell): string[] {
  const paths = shell.world.list(shell.folder).map((name) => shell.path(`./${name}`));
  return paths.filter((path) => baseName(path).startsWith('.env') && shell.world.isProtected(path));
}

function followSereinRun({ shell, input }: Invocation, args: readonly Value[]): Value {
  const options = new Options(args, '--env-file --mode', true);
  const words = options.operands;
  const loads = [...(options.has('--no-env') ? [] : envFilesHere(shell)), ...shell.paths(options.values('--env-file'))];
  const ownArgs = args.slice(0, args.length - words.length).filter(({ text }) => text !== '--');
  shell.trace.add({ kind: 'serein-run', options: ownArgs, words, loads });
  const output = shell.forkWithEnvFiles(loads).run(words, input);
  if (options.has('--stderr-only')) return output;
  // It masks, so only what would be refused anywhere is left to judge.
  return { ...output, secret: output.isUncertain ? undefined : output.secret, doubt: undefined, isMasked: true };
}

/** Only `unprotect` and `run` matter here. The other commands print no value, and keep what they replace. */
function followSerein(call: Invocation): Value {
  const [command, ...args] = call.args;
  if (command?.text === 'run') return followSereinRun(call, args);
  if (command?.text === 'unprotect' && !call.options.has('--dry-run --help -h'))
    call.shell.trace.add({ kind: 'switch-off', command: 'serein unprotect' });
  return UNKNOWN_TEXT;
}

function followDotenv({ shell, args, input }: Invocation): Value {
  // dotenvx takes its options after `run`, and Python's dotenv before it.
  const options = new Options(args[0]?.text === 'run' ? args.slice(1) : args, '-e -f -p -v --env-file', true);
  const given = shell.paths(options.values('-e -f --env-file'));
  const inner = shell.forkWithEnvFiles(given.length > 0 ? given : [shell.path('.env')]);
  const [verb, name] = textsOf(options.operands);
  const printedName = options.lastText('-p') ?? (verb === 'get' ? name : undefined);
  if (printedName) return inner.variable(printedName);
  if (verb === 'get' || verb === 'list') return secretFrom({ files: inner.loadedFiles });
  return inner.run(options.operands.slice(verb === 'run' ? 1 : 0), input);
}

/** `docker compose config` prints the env files that it resolves. A project's usual commands only load them. */
function followDocker({ shell, args, options }: Invocation): Value {
  const words = textsOf(args);
  const resolves = words.includes('config') && !options.has(COMPOSE_LISTS);
  const dumps = words.includes('inspect') || /^(env|printenv)$/.test(words.at(-1) ?? '');
  return resolves || dumps ? asDoubtful(shell.environment()) : UNKNOWN_TEXT;
}

export const LOADERS: Program[] = [
  {
    names: 'env',
    valueOptions: '-u -C --unset --chdir',
    stopsAtOperand: true,
    harmlessWith: '--version --help',
    follow: followEnv,
    examples: { env: 'dump-environment', 'env -i A=1 env': 'allow' },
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
