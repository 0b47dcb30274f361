#!/usr/bin/env node
import { CommanderError } from 'commander';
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

/** These messages of commander's quote what was typed, which can be a value. */
const WITHOUT_QUOTING: Record<string, string> = {
  'commander.unknownCommand': 'There is no such command.',
  'commander.unknownOption': 'There is no such option.',
  'commander.excessArguments': 'There are too many arguments.',
  'commander.invalidArgument': 'An argument is not valid.',
  'commander.help': 'Name a command.',
};

function describeUsage({ code, message }: CommanderError): string {
  const suggestion = /\n\((Did you mean [\w ,-]+\?)\)$/.exec(message)?.[1];
  const sentence = WITHOUT_QUOTING[code] ?? message.replace(/^error: (.)(.*)/, (_, a, b) => `${a.toUpperCase()}${b}.`);
  return suggestion ? `${sentence} ${suggestion}` : sentence;
}

/** Says what went wrong, and gives the exit status. */
function report(error: NodeJS.ErrnoException): number {
  if (error instanceof CommanderError || error instanceof UsageError) {
    const command = program.commands.find((one) => one.name() === process.argv[2]);
    const help = [sereinCommand(machine), command?.name(), '--help'].filter(Boolean).join(' ');
    warn(`${error instanceof CommanderError ? describeUsage(error) : error.message} See \`${help}\`.`);
    return 2;
  }
  if (error instanceof UserError) warn(error.message);
  else if (/^(EACCES|EPERM|EROFS)$/.test(error.code ?? '')) warn(`A file is closed to this command (${error.code}).`);
  // Another error's message could quote a value.
  else warn(`Unexpected error (${error.code ?? error.name}).`);
  return 1;
}

// The editor's executable can stand in for Node, and commander would then count the arguments otherwise.
program.parseAsync(process.argv.slice(2), { from: 'user' }).catch((error) => {
  const wasHelp = error instanceof CommanderError && error.exitCode === 0;
  if (!wasHelp) process.exitCode = report(error);
});
