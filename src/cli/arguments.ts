import { type ParseArgsConfig, parseArgs } from 'node:util';

export class UsageError extends Error {}

export const JSON_OPTION = { json: { type: 'boolean' } } as const;

type Config<Options> = { args: string[]; options: Options; allowPositionals: true };

export function parse<Options extends ParseArgsConfig['options']>(
  args: string[],
  options: Options,
  mostPositionals = 0,
): ReturnType<typeof parseArgs<Config<Options>>> {
  try {
    const parsed = parseArgs({ args, options, allowPositionals: true });
    if (parsed.positionals.length <= mostPositionals) return parsed;
  } catch (error) {
    throw new UsageError(`${(error as Error).message.split(/\.( |\n|$)/)[0]}.`);
  }
  throw new UsageError('There are too many arguments.');
}
