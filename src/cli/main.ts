#!/usr/bin/env node
// The CLI's entry point: it runs one command, and turns whatever goes wrong into a message and an exit status.
import { type Command, CommanderError } from 'commander';
import { UserError } from '../core/message';
import { takeLauncherArguments } from '../platform/arguments';
import { thisMachine } from '../platform/machine';
import { commandLine } from './commands';
import { warn } from './output';
import { sereinCommand } from './own-name';
import { UsageError } from './usage-error';

takeLauncherArguments();
const machine = thisMachine();
const program = commandLine(machine, (status) => {
  process.exitCode = status;
});

/** Commander's own messages for these quote what was typed, which can be a value. */
const WITHOUT_QUOTING: Record<string, string> = {
  'commander.unknownCommand': 'There is no such command.',
  'commander.unknownOption': 'There is no such option.',
  'commander.invalidArgument': 'An argument is not valid.',
  'commander.help': 'Name one of these commands.',
};

/** The last line of commander's message, such as `(Did you mean status?)`. It names only what Serein defines. */
const SUGGESTION = /\n\((Did you mean [\w ,-]+\?)\)$/;
const NO_PERMISSION = ['EACCES', 'EPERM', 'EROFS'];

/** `error: missing required argument` gives `Missing required argument.` */
const asSentence = (message: string): string =>
  message.replace(/^error: (.)(.*)/, (_, first, rest) => `${first.toUpperCase()}${rest}.`);

function describeUsage({ code, message }: CommanderError, command: Command = program): string {
  if (code === 'commander.excessArguments')
    return `There are too many arguments. The form is: ${command.name()} ${command.usage()}.`;
  const sentence = WITHOUT_QUOTING[code] ?? asSentence(message);
  const suggestion = SUGGESTION.exec(message)?.[1];
  return suggestion ? `${sentence} ${suggestion}` : sentence;
}

/** Says what went wrong, and gives the exit status. */
function report(error: NodeJS.ErrnoException): number {
  if (error instanceof CommanderError || error instanceof UsageError) {
    const command = program.commands.find((one) => one.name() === process.argv[2]);
    const help = [sereinCommand(machine), command?.name(), '--help'].filter(Boolean).join(' ');
    warn(`${error instanceof CommanderError ? describeUsage(error, command) : error.message} See \`${help}\`.`);
    return 2;
  }
  if (error instanceof UserError) warn(error.message);
  else if (NO_PERMISSION.includes(error.code ?? ''))
    warn(`The system or a sandbox does not let this command use a file that it needs (${error.code}).`);
  // Another error's message could quote a value.
  else warn(`Unexpected error (${error.code ?? error.name}).`);
  return 1;
}

// The editor's executable can stand in for Node, and commander would then count the arguments otherwise.
program.parseAsync(process.argv.slice(2), { from: 'user' }).catch((error) => {
  const wasHelp = error instanceof CommanderError && error.exitCode === 0;
  if (!wasHelp) process.exitCode = report(error);
});
