// Every command, with its flags and its help. A command's code loads on demand, so that `serein run` starts quickly.

import { Command, Option } from 'commander';
import { version } from '../../package.json';
import type { Machine } from '../platform/machine';
import { isWindows } from '../platform/system';
import { UsageError } from './usage-error';

const EXIT_STATUS = 'Exit status: 0 all is well, 1 something is exposed, broken or refused, 2 wrong usage.';

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

const json = (): Option => new Option('--json', 'print JSON');
const yes = (): Option => new Option('-y, --yes', 'do not ask');
const dryRun = (): Option => new Option('--dry-run', 'list the changes, and write nothing');
const agent = (): Option =>
  new Option('--agent <id>', 'only this agent, found or not; can be repeated').argParser(collect);
const file = (): Option => new Option('--file <file>', 'the env file, instead of the one that the project uses');

/** Loaded only for help, since the agents' code is slow to start. */
function agentIds(): string {
  const { AGENTS } = require('../agents/setups') as typeof import('../agents/setups');
  return `\nAgent ids: ${AGENTS.map(({ id }) => id).join(', ')}`;
}

const examples = (...lines: string[]): string =>
  `\nExample${lines.length > 1 ? 's' : ''}:\n${lines.map((line) => `  ${line}`).join('\n')}`;

/** Takes the exit status of the command that ran. */
type Finish = (status: number) => void;

function addProtectionCommands(program: Command, machine: Machine, finish: Finish): void {
  program.commandsGroup('Protection:');
  program
    .command('protect')
    .description('set Serein up in your agents')
    .addOption(agent())
    .addOption(yes())
    .addOption(dryRun())
    .option('--replace-hand-made', 'replace rules, a hook and an instruction that you wrote for the same purpose')
    .addOption(json())
    .addHelpText('after', examples('serein protect --agent claude --dry-run'))
    .addHelpText('after', agentIds)
    .action(async (options) => finish(await (await import('./protect')).protect(machine, options)));
  program
    .command('unprotect')
    .description('take Serein out again')
    .addOption(agent())
    .addOption(yes())
    .addOption(dryRun())
    .addOption(json())
    .addHelpText('after', examples('serein unprotect --agent cursor'))
    .addHelpText('after', agentIds)
    .action(async (options) => finish(await (await import('./protect')).unprotect(machine, options)));
  program
    .command('status')
    .description("check what is installed, and this folder's secret files")
    .addOption(agent())
    .addOption(json())
    .addHelpText('after', examples('serein status --json'))
    .addHelpText('after', agentIds)
    .action(async (options) => finish(await (await import('./status')).status(machine, options)));
  program
    .command('verify')
    .description('prove the protection with your real agents and a scripted model')
    .addOption(agent())
    .addOption(json())
    .addHelpText('after', examples('serein verify --agent codex'))
    .addHelpText('after', agentIds)
    .action(async (options) => finish(await (await import('./verify')).verify(machine, options)));
  program
    .command('scan')
    .description("search saved conversations for this project's values")
    .addOption(json())
    .addHelpText('after', examples('serein scan'))
    .action(async (options) => finish(await (await import('./scan')).scan(machine, options)));
  program
    .command('check')
    .description('find secrets in the files that git tracks')
    .option('--staged', 'check what is about to be committed, as a pre-commit hook should')
    .addOption(json())
    .addHelpText('after', examples('serein check', 'serein check --staged'))
    .action(async (options) => finish(await (await import('./check')).check(machine, options)));
  program
    .command('log')
    .description('show what was refused and masked')
    .addOption(json())
    .addHelpText('after', examples('serein log --json'))
    .action(async (options) => finish(await (await import('./log')).log(machine, options)));
}

function addSecretCommands(program: Command, machine: Machine, finish: Finish): void {
  program.commandsGroup('Working with secrets:');
  program
    .command('init')
    .description('create env files from their templates, or from the main checkout of a worktree')
    .argument('[file]', 'the file to create; by default, all that the project lacks')
    .addHelpText('after', examples('serein init', 'serein init .env.local'))
    .action(async (path) => finish(await (await import('./init')).init(machine, path)));
  program
    .command('keys')
    .description('list the names in secret files, and what is missing or looks wrong')
    .argument('[file]', 'an env, JSON, YAML or other file, or a folder; by default, this folder')
    .addOption(json())
    .addHelpText('after', examples('serein keys', 'serein keys config/secrets.yml'))
    .action(async (path, options) => finish(await (await import('./keys')).keys(machine, path, options)));
  program
    .command('set')
    .description('add or change one entry of an env file')
    .argument('<name[=value]>', 'a name alone asks for the value on a terminal, and elsewhere adds an empty entry')
    .addOption(file())
    .addOption(new Option('--generate', 'make a random secret').conflicts('stdin'))
    .option('--stdin', 'take the value from a pipe')
    .option('--replace', 'replace a real secret; "restore" brings it back')
    .addHelpText(
      'after',
      examples(
        'serein set PORT=4000',
        'serein set AUTH_SECRET --generate',
        'stripe listen --print-secret | serein set STRIPE_WEBHOOK_SECRET --stdin',
        "serein set RESEND_API_KEY='[serein:MASK]'   # a value that was masked in this conversation",
      ),
    )
    .action(async (setting, options) => finish(await (await import('./set')).set(machine, setting, options)));
  program
    .command('unset')
    .description('remove one entry of an env file; "restore" brings it back')
    .argument('<name>')
    .addOption(file())
    .addHelpText('after', examples('serein unset OLD_TOKEN --file .env.local'))
    .action(async (name, options) => finish(await (await import('./unset')).unset(machine, name, options)));
  program
    .command('restore')
    .description('bring back files that lost secrets')
    .argument('[file...]', 'by default, all that this project has lost')
    .addOption(yes())
    .option('--list', 'list the kept copies, and change nothing')
    .addOption(json())
    .addHelpText('after', examples('serein restore --list', 'serein restore .env --yes'))
    .action(async (paths, options) => finish(await (await import('./restore')).restore(machine, paths, options)));
  program
    .command('run')
    .description('run a command with .env and .env.local loaded, and its output masked')
    .usage('[options] -- <command>')
    .argument('[command...]')
    .option('--env-file <file>', 'load this file too, over the others; can be repeated', collect)
    .option('--no-env', 'load neither .env nor .env.local')
    .addOption(
      new Option('--stdout-only', 'leave standard error unmasked, for a file or another program').conflicts(
        'stderrOnly',
      ),
    )
    .option('--stderr-only', 'leave standard output unmasked, for a file or another program')
    .passThroughOptions()
    .addHelpText(
      'after',
      examples(`serein run -- sh -c 'psql "$DATABASE_URL"'`, 'serein run --env-file .env.test -- pytest'),
    )
    .action(async (command: string[], options) => {
      // In PowerShell, npm's shim swallows the two dashes.
      const hasDashes = process.argv.at(-command.length - 1) === '--' || isWindows(machine);
      if (command.length === 0 || !hasDashes) throw new UsageError('Put the command after "--".');
      finish(await (await import('./run')).run(machine, command, options));
    });
  program
    .command('relay', { hidden: true })
    .description('go on masking for a server that "run" has left in the background')
    .action(async () => finish(await (await import('./hand-over')).takeOver(machine)));
  program
    .command('filter', { hidden: true })
    .description("mask the output of an agent's shell line")
    .action(async () => finish(await (await import('./filter')).filter(machine)));
}

export function commandLine(machine: Machine, finish: Finish): Command {
  const program = new Command('serein')
    .description('Serein lets AI coding agents use your secrets without seeing them. No command prints one.')
    .version(version, '-v, --version', 'print the version')
    .helpOption('-h, --help', 'explain this command')
    .helpCommand('help [command]', 'explain a command, with examples')
    .enablePositionalOptions()
    .exitOverride()
    // Commander's errors quote the arguments, which can be values.
    .configureOutput({ outputError: () => {} })
    .configureHelp({ subcommandTerm: (command) => `${command.name()} ${command.usage().replace(/\[options\] ?/, '')}` })
    .addHelpText(
      'after',
      examples(
        'serein protect',
        'serein init && serein set AUTH_SECRET --generate && serein keys',
        `serein run -- sh -c 'psql "$DATABASE_URL"'`,
      ),
    )
    .addHelpText('after', agentIds)
    .addHelpText('after', EXIT_STATUS);
  addProtectionCommands(program, machine, finish);
  addSecretCommands(program, machine, finish);
  return program;
}
