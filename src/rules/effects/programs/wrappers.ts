// Programs that run another command.
import { UNKNOWN } from '../../parse/syntax';
import { asDoubtful, joinValues, textsOf, UNKNOWN_TEXT, type Value } from '../value';
import { Options } from './options';
import { type Invocation, type Program, runWrapped } from './program';
import { traceMaskWrites } from './scripted-writes';

function followShell({ shell, options, input }: Invocation): Value {
  const [first, ...rest] = options.operands;
  const inner = shell.fork();
  inner.tracing = options.has('-x');
  if (first && options.has('-c')) {
    // The first word after the command is `$0`.
    inner.setArguments(rest.slice(1));
    return joinValues([inner.runSource(first.text, input), { ...asDoubtful(first), text: '' }]);
  }
  inner.setArguments(rest);
  const script = first && !options.has('-s') ? shell.open(first) : input;
  if (script.secret) return options.has('-x -v') ? script : asDoubtful(script);
  // A project's scripts always pass. One that this very call wrote is followed like any command.
  if (script.text !== UNKNOWN) return inner.runSource(script.text);
  traceMaskWrites(shell, script);
  return UNKNOWN_TEXT;
}

/** `uv run COMMAND` or `pnpm exec COMMAND`. After `npm run` stands a script of the project's. */
function followRunner(call: Invocation): Value {
  const at = textsOf(call.args).findIndex((word) => /^(run|exec|dlx)$/.test(word));
  const runsScript = /^(npm|pnpm|yarn)$/.test(call.name) && call.args[at]?.text === 'run';
  if (at < 0 || runsScript) return UNKNOWN_TEXT;
  return runWrapped(call, new Options(call.args.slice(at + 1), '--env-file --with', true).operands);
}

/** cmd's commands are aliases in PowerShell, so only its `%NAME%`, its `&` and a bare `set` need other words. */
const cmdToPowerShell = (line: string): string =>
  line
    .replace(/%(\w+)%/g, '$env:$1')
    .replace(/(?<![&>])&(?!&)/g, ';')
    .replace(/(^|;) *set *(?=$|[;|>])/gi, '$1gci env:');

function followWindowsShell({ shell, name, args, input }: Invocation): Value {
  // Git Bash spells cmd's `/c` as `//c`.
  const at = textsOf(args).findIndex((word) => /^(-c|-command|\/\/?[ck])$/i.test(word));
  if (at < 0) return UNKNOWN_TEXT;
  const line = textsOf(args.slice(at + 1)).join(' ');
  return shell.fork().runSource(name === 'cmd' ? cmdToPowerShell(line) : line, input, 'powershell');
}

export const WRAPPERS: Program[] = [
  { names: 'sudo doas', valueOptions: '-u -g', wraps: 0, examples: { 'sudo -u me less prod.env': 'print-file' } },
  {
    names: 'exec builtin nohup time nice setsid stdbuf noglob busybox cross-env watch',
    valueOptions: '-n -a -o -e',
    wraps: 0,
    examples: { 'nice -n 5 cat .env': 'print-file' },
  },
  {
    names: 'command',
    harmlessWith: '-v -V',
    wraps: 0,
    examples: { 'command env': 'dump-environment', 'command -v env': 'allow' },
  },
  {
    names: 'npx bunx',
    valueOptions: '-p --package',
    wraps: 0,
    examples: { 'npx serein unprotect --yes': 'switch-off' },
  },
  {
    names: 'timeout gtimeout repeat',
    valueOptions: '-s -k',
    wraps: 1,
    examples: { 'timeout 2 cat .env': 'print-file' },
  },
  {
    names: 'sh bash zsh dash ksh',
    valueOptions: '-o -O',
    stopsAtOperand: true,
    harmlessWith: '-n',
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
];
