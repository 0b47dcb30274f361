// Programs that run another command.
import { doubtful, joined, NOTHING, OPAQUE, secretValue, UNKNOWN } from '../../value';
import { fileContent } from '../expand';
import type { Shell } from '../shell';
import { assignWord, environmentOf, load } from './builtins';
import { checkScript } from './interpreters';
import { named, Options, type Program, texts } from './invocation';

/** `skipped` operands, such as timeout's duration, come before the command. */
const wrapper =
  (valued: string, skipped = 0): Program =>
  ({ shell, args, input }) => {
    const inner = shell.fork();
    const words = new Options(args, valued, true).operands.slice(skipped);
    while (words[0] && assignWord(inner, words[0])) words.shift();
    return inner.call(words, input);
  };

const env: Program = ({ shell, args, input }) => {
  const options = new Options(args, '-u -C --unset --chdir', true);
  const inner = shell.fork();
  inner.folder = shell.path(options.value('-C --chdir') ?? '.');
  if (options.has('-i') && !joined(options.operands).secret) Object.assign(inner, { inherits: false, loaded: [] });
  const words = [...options.operands];
  while (words[0] && assignWord(inner, words[0])) words.shift();
  if (words.length > 0) return inner.call(words, input);
  return options.has('--version --help') ? OPAQUE : environmentOf(inner);
};

const posixShell: Program = ({ shell, args, input }) => {
  const options = new Options(args, '-o -O', true);
  const [first, ...rest] = options.operands;
  const inner = shell.fork();
  inner.tracing = options.has('-x');
  inner.setArguments(rest.slice(options.has('-c') ? 1 : 0));
  if (options.has('-n')) return OPAQUE;
  if (first && options.has('-c')) return joined([inner.runSource(first.text, input), { ...doubtful(first), text: '' }]);
  const script = first && !options.has('-s') ? fileContent(shell, first) : input;
  if (script.secret) return options.has('-x -v') ? script : doubtful(script);
  checkScript(shell, script);
  // Project scripts always pass. One that this very call wrote is read like any command.
  return script.text === UNKNOWN ? OPAQUE : inner.runSource(script.text, NOTHING);
};

function loading(shell: Shell, files: string[]): Shell {
  const inner = shell.fork();
  load(inner, secretValue({ files: files.map((file) => shell.path(file)) }));
  return inner;
}

const serein: Program = ({ shell, args, input }) => {
  const [command, ...rest] = args;
  const { judge } = shell;
  if (command?.text === 'unprotect' && !texts(rest).includes('--dry-run'))
    judge.refuse('switch-off', { variables: ['serein unprotect'] });
  if (command?.text !== 'run') return OPAQUE;
  const options = new Options(rest, '--env-file', true);
  if (judge.world.isRestricted(texts(options.operands))) judge.refuse('own-rules');
  const files = [...(options.has('--no-env') ? [] : ['.env', '.env.local']), ...texts(options.values('--env-file'))];
  const output = loading(shell, files).call(options.operands, input);
  return options.has('--stderr-only') ? output : { ...output, doubt: undefined, masked: true };
};

const dotenv: Program = ({ shell, args, input }) => {
  const options = new Options(args[0]?.text === 'run' ? args.slice(1) : args, '-e -f -p -v --env-file', true);
  const given = texts(options.values('-e -f --env-file'));
  const inner = loading(shell, given.length > 0 ? given : ['.env']);
  const [verb = '', name] = texts(options.operands);
  const shown = options.value('-p') ?? (verb === 'get' ? name : undefined);
  if (shown) return inner.variable(shown);
  return /^(get|list)$/.test(verb)
    ? secretValue({ files: inner.loaded })
    : inner.call(options.operands.slice(verb === 'run' ? 1 : 0), input);
};

/** `docker compose config` prints the env files that it resolves. A project's usual commands only load them. */
const docker: Program = ({ shell, args }) => {
  const words = texts(args);
  const resolves =
    words.includes('config') && !words.some((word) => /^(-q|--(quiet|services|volumes|images|profiles))$/.test(word));
  const dumps = words.includes('inspect') || /^(env|printenv)$/.test(words.at(-1) ?? '');
  return resolves || dumps ? doubtful(environmentOf(shell)) : OPAQUE;
};

/** `uv run python -c ...` and its kin. */
const runner: Program = (call) => {
  const at = texts(call.args).findIndex((word) => /^(run|exec|dlx)$/.test(word));
  const isScript = /^(npm|pnpm|yarn)$/.test(call.name) && call.args[at]?.text === 'run';
  return at < 0 || isScript ? OPAQUE : wrapper('--env-file --with')({ ...call, args: call.args.slice(at + 1) });
};

const powerShell: Program = ({ shell, args, input }) => {
  const at = texts(args).findIndex((word) => /^-c(ommand)?$/i.test(word));
  return at < 0 ? OPAQUE : shell.fork().runSource(texts(args.slice(at + 1)).join(' '), input, 'powershell');
};

export const wrappers: Record<string, Program> = {
  ...named('sudo doas', wrapper('-u -g')),
  ...named('exec builtin nohup time nice setsid stdbuf noglob busybox cross-env watch', wrapper('-n -a -o -e')),
  ...named('npx bunx', wrapper('-p --package')),
  ...named('timeout gtimeout', wrapper('-s -k', 1)),
  ...named('sh bash zsh dash ksh', posixShell),
  ...named('uv poetry pipenv bundle npm pnpm yarn', runner),
  ...named('dotenv dotenv-cli dotenvx env-cmd', dotenv),
  ...named('docker docker-compose podman', docker),
  ...named('pwsh powershell', powerShell),
  cmd: ({ shell, args, input }) =>
    shell.fork().runSource(
      texts(args.slice(1))
        .join(' ')
        .replace(/%(\w+)%/g, '$env:$1')
        .replace(/^set$/i, 'gci env:'),
      input,
      'powershell',
    ),
  command: (call) => (/^-[vV]$/.test(call.args[0]?.text ?? '') ? OPAQUE : wrapper('')(call)),
  repeat: wrapper('', 1),
  env,
  serein,
};
