import { readFileSync } from 'node:fs';
import { fileSecrets } from '../detect/file-secrets';
import { loadedEnvironment } from '../env-files/loading';
import { statOf } from '../platform/files';
import type { Machine } from '../platform/machine';
import { resolvePath } from '../platform/paths';
import { readPolicy } from '../policy/policy-file';
import { Sources } from '../sources/sources';
import { projectRoot } from '../sources/walk';
import { logActivity } from '../state/activity';
import { parse, UsageError } from './arguments';
import { DEFAULT_FILES, requiredText } from './env-file';
import { runMasked } from './masked-process';

const OPTIONS = {
  'env-file': { type: 'string', multiple: true },
  'no-env': { type: 'boolean' },
  'stdout-only': { type: 'boolean' },
  'stderr-only': { type: 'boolean' },
} as const;

/** The launcher put these aside for Serein's own process. */
function callersEnv({ env }: Machine): Record<string, string | undefined> {
  const { SEREIN_SAVED, SEREIN_NODE_OPTIONS, SEREIN_ELECTRON_RUN_AS_NODE, ...rest } = env;
  if (!SEREIN_SAVED) return rest;
  return {
    ...rest,
    NODE_OPTIONS: SEREIN_NODE_OPTIONS || undefined,
    ELECTRON_RUN_AS_NODE: SEREIN_ELECTRON_RUN_AS_NODE || undefined,
  };
}

/** Here alone a named pipe is opened: loading it is what 1Password mounts it for. */
const loadedText = (path: string): string => (statOf(path)?.isFIFO() ? readFileSync(path, 'utf8') : requiredText(path));

export async function run(machine: Machine, args: string[]): Promise<number> {
  const split = args.indexOf('--');
  const command = args.slice(split + 1);
  if (split < 0 || command.length === 0) throw new UsageError('Put the command after "--".');
  const { values } = parse(args.slice(0, split), OPTIONS);
  const folder = resolvePath(process.cwd(), '.');
  const defaults = values['no-env'] ? [] : DEFAULT_FILES.filter((name) => statOf(name)?.isDirectory() === false);
  const texts = [...defaults, ...(values['env-file'] ?? [])].map(loadedText);
  const env = loadedEnvironment(callersEnv(machine), texts);

  const sources = new Sources({ ...machine, env }, readPolicy(machine));
  const secrets = [
    ...texts.flatMap(fileSecrets),
    ...sources.secrets(folder, [command.join(' '), ...command].join('\n')),
  ];
  const streams = { stdout: !values['stderr-only'], stderr: !values['stdout-only'] };
  const { status, signal, names } = await runMasked(command, env, sources.masker(secrets), streams);

  const project = projectRoot(folder, machine.home);
  if (names.length > 0)
    logActivity(machine, {
      agent: 'serein run',
      project,
      action: 'masked',
      rule: 'tool output',
      files: [],
      variables: names,
    });
  // Ending by the same signal tells the caller what ended the command.
  if (signal) process.kill(process.pid, signal);
  return status;
}
