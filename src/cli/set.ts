import { readFileSync } from 'node:fs';
import { writeFile } from 'atomically';
import { say, UserError } from '../core/message';
import { withSetting } from '../env-files/setting';
import { MASK } from '../mask/masker';
import { encodingOf, readText, statOf } from '../platform/files';
import type { Machine } from '../platform/machine';
import { baseName, resolvePath } from '../platform/paths';
import { readPolicy } from '../policy/policy-file';
import { isTemplateName } from '../sources/file-names';
import { activeEntries } from '../sources/formats/dotenv';
import { Sources } from '../sources/sources';
import { parse, UsageError } from './arguments';
import { DEFAULT_FILES, requiredText } from './env-file';
import { print } from './output';

/** Changes the text, and saves it as it was saved. */
function edited(path: string, bytes: Buffer, change: (text: string) => string): Buffer {
  const encoding = encodingOf(bytes);
  const text = new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
  const encode = (value: string): Buffer => {
    const encoded = Buffer.from(value, encoding === 'utf-8' ? 'utf8' : 'utf16le');
    return encoding === 'utf-16be' ? encoded.swap16() : encoded;
  };
  if (!encode(text).equals(bytes) || text.includes('\0'))
    throw new UserError(say('{0} is not saved as UTF-8, so it was left alone.', path));
  return encode(change(text));
}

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

  const exists = statOf(path) && requiredText(path) !== undefined;
  const before = exists ? readFileSync(path) : Buffer.alloc(0);
  const after = edited(file, before, (text) =>
    withSetting(text, name, value, /^\.envrc/i.test(baseName(path)) ? 'export ' : ''),
  );
  if (!after.equals(before)) await writeFile(path, after, exists ? {} : { mode: 0o600 });
  if (value !== undefined) print(`${name} is set in ${file}.`);
  else
    print(
      after.equals(before)
        ? `${name} is already in ${file}.`
        : `${name} is added to ${file}, empty. Ask the user to fill it in.`,
    );
  return 0;
}
