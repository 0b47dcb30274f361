import { say, UserError } from '../core/message';
import { entrySecrets } from '../detect/file-secrets';
import { entriesNamed, openForEditing, writeSetting } from '../env-files/setting';
import { MASK } from '../mask/masker';
import { readText } from '../platform/files';
import type { Machine } from '../platform/machine';
import { baseName, resolvePath } from '../platform/paths';
import { readPolicy } from '../policy/policy-file';
import { isTemplateName } from '../sources/file-names';
import { activeEntries } from '../sources/formats/dotenv';
import { Sources } from '../sources/sources';
import { parse, UsageError } from './arguments';
import { DEFAULT_FILES } from './env-file';
import { print } from './output';

export async function set(machine: Machine, args: string[]): Promise<number> {
  const { values, positionals } = parse(args, { file: { type: 'string' } }, 1);
  const [, name, value] = /^([A-Za-z_][\w.-]*)(?:=(.*))?$/s.exec(positionals[0] ?? '') ?? [];
  if (!name) throw new UsageError('Give NAME or NAME=VALUE.');
  // The change goes where it takes effect.
  const file = values.file ?? DEFAULT_FILES.findLast((one) => activeEntries(readText(one) ?? '').has(name)) ?? '.env';
  const path = resolvePath(process.cwd(), file);
  const sources = new Sources(machine, readPolicy(machine));
  const isEnvFile =
    sources.files.isProtected(path) ||
    sources.files.isException(path) ||
    (isTemplateName(baseName(path)) && /env|vars/i.test(baseName(path)));
  if (!isEnvFile) throw new UserError(say('{0} is not an env file. Edit it as usual.', file));
  if (value?.match(MASK))
    throw new UserError(say('That value holds a mask, not the real value. Ask the user to enter it.'));
  if (value && !sources.files.isProtected(path) && sources.maskerFor(process.cwd()).find(value).length > 0) {
    throw new UserError(say('{0} is not protected, so a secret cannot go into it.', file));
  }

  const entries = entriesNamed(openForEditing(path).text, name);
  if (value !== undefined && entries.some((entry) => entrySecrets(entry).length > 0))
    throw new UserError(say('{0} holds a secret, which Serein never overwrites. Ask the user to change it.', name));
  const isThere = entries.length > 0 && value === undefined;
  if (!isThere) await writeSetting(path, name, value ?? '');
  if (value !== undefined) print(`${name} is set in ${file}.`);
  else
    print(
      isThere ? `${name} is already in ${file}.` : `${name} is added to ${file}, empty. Ask the user to fill it in.`,
    );
  return 0;
}
