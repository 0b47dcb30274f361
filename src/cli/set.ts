// `serein set`: adds or changes one entry of an env file.
import { say, UserError } from '../core/message';
import { secretsIn } from '../detect/classify';
import { entrySecrets } from '../detect/file-secrets';
import { isPlainlyHarmless } from '../detect/harmless';
import { hasPublicPrefix, isPublicName, isSecretName } from '../detect/variable-names';
import { kindOf, valueWarnings } from '../env-files/diagnosis';
import { gitStanding, keepOutOfGit } from '../env-files/git-ignore';
import { isStandIn } from '../env-files/listed-keys';
import { envFileFor, fileThatHolds, templateOf } from '../env-files/project';
import { bytesWithSetting, type EditableFile, entriesNamed, saveEnvFile, valueIn } from '../env-files/setting';
import { readText } from '../platform/files';
import type { Machine } from '../platform/machine';
import { baseName, parentOf, resolvePath } from '../platform/paths';
import { activeEntries } from '../sources/formats/dotenv';
import { openEnvFile, requireName } from './entry-checks';
import { withFolderLock } from './folder-lock';
import { ignoreFileNote } from './named-file';
import { print } from './output';
import { type ProjectContext, readProjectContext } from './project-context';
import { hasMask, saveThroughGuard } from './set-masked';
import { canAsk, obtainValue, type ValueOptions } from './set-value';
import { keepBeforeChange } from './undo-copy';
import { UsageError } from './usage-error';

interface SetOptions extends ValueOptions {
  readonly file?: string;
  readonly replace?: boolean;
}

/** The files that `.env.development.local` and its kin can override. */
const OVERRIDABLE_FILES = ['.env', '.env.development', '.env.local'];

/** What replacing this entry would lose: a real secret, some other value worth a copy, or nothing. */
function lossFromReplacing(
  { view: { hints } }: ProjectContext,
  { path, text }: EditableFile,
  name: string,
): 'secret' | 'value' | 'nothing' {
  const entry = entriesNamed(text, name).at(-1);
  if (!entry) return 'nothing';
  const template = templateOf(path);
  const inTemplate = activeEntries((template && readText(template)) || '').get(name)?.value;
  if (entry.value === inTemplate || hasMask(entry.value)) return 'nothing';
  if (entrySecrets(entry, hints).length > 0) return 'secret';
  const isHarmless = isStandIn(name, entry.value, inTemplate, hints) || isPlainlyHarmless(name, entry.value, hints);
  return isHarmless ? 'nothing' : 'value';
}

const needsReplaceError = ({ relativePath }: ProjectContext, path: string, name: string): UserError =>
  new UserError(
    say('{0} holds a secret in {1}. To replace it, add --replace: a copy is kept.', name, relativePath(path)),
  );

/** An empty entry counts by its name, since the user will fill it in where it stands. */
function isSecretValue(context: ProjectContext, name: string, value: string | undefined): boolean {
  const { hints } = context.view;
  if (!value) return isSecretName(name, hints);
  return hasMask(value) || secretsIn(name, value, 'file', hints).length > 0 || context.holdsKnownSecret(value);
}

function refusePublicName(context: ProjectContext, name: string, value: string): void {
  const isPublic = isPublicName(name, context.view.hints);
  const movesSecret = hasMask(value) || (context.holdsKnownSecret(value) && !kindOf(value)?.isPublishable);
  // Under a name that counts as public the value would be shown, and no longer masked.
  if (movesSecret && (isPublic || hasPublicPrefix(name)))
    throw new UserError(
      say(
        '{0} is a public name, so a secret cannot go under it. Use a name for the server alone. If the value is meant to be public, add the name alone and ask the user to fill it in.',
        name,
      ),
    );
}

/** Throws unless the file can take a secret, and keeps it out of git. Gives the lines that say what was done. */
async function makeSafeForSecret(context: ProjectContext, path: string, value: string): Promise<string[]> {
  const { machine, files, relativePath } = context;
  if (!files.isProtected(path) || files.isException(path)) {
    if (value) throw new UserError(say('{0} is not protected, so a secret cannot go into it.', relativePath(path)));
    return [];
  }
  if (!value && (await gitStanding(machine, path)) === 'tracked') return [];
  return ignoreFileNote(context, path, await keepOutOfGit(machine, path));
}

/** Warnings about the entry as it now stands in the file. */
function remarksOn({ relativePath }: ProjectContext, path: string, name: string): string[] {
  const value = valueIn(readText(path) ?? '', name) ?? '';
  const winner = OVERRIDABLE_FILES.includes(baseName(path)) ? fileThatHolds(parentOf(path), name) : undefined;
  return [
    ...(winner && winner !== path ? [`${relativePath(winner)} has ${name} too, and wins.`] : []),
    ...valueWarnings(name, value).map((warning) => `Check the value: it ${warning}.`),
  ];
}

interface EntryChange {
  readonly path: string;
  readonly name: string;
  /** Undefined for an entry that the user is to fill in. */
  readonly value?: string;
  readonly isSecret: boolean;
  readonly replaces: boolean;
}

/** Gives the lines that say what was done. */
async function writeEntry(context: ProjectContext, change: EntryChange): Promise<string[]> {
  const { machine, serein, relativePath } = context;
  const { path, name, value = '', isSecret, replaces } = change;
  const file = openEnvFile(context, path);
  const present = valueIn(file.text, name);
  if (present !== undefined && change.value === undefined && !replaces) {
    const advice = present
      ? '. To change it, give a value, --generate or --stdin'
      : ', empty. Ask the user to fill it in';
    return [`${name} is already in ${relativePath(path)}${advice}.`];
  }
  const loss = present === value ? 'nothing' : lossFromReplacing(context, file, name);
  if (loss === 'secret' && !replaces) throw needsReplaceError(context, path, name);
  refusePublicName(context, name, value);

  const bytes = bytesWithSetting(file, name, value);
  const notes = isSecret || !file.bytes ? await makeSafeForSecret(context, path, isSecret ? value : '') : [];
  if (loss !== 'nothing') keepBeforeChange(machine, context.view.root, file, name);
  if (hasMask(value)) await saveThroughGuard(context, file, name, bytes);
  else if (present !== value) await saveEnvFile(path, bytes);

  if (loss === 'secret') notes.push(`\`${serein} restore\` brings the former value back.`);
  if (change.value === undefined)
    return [`${name} is added to ${relativePath(path)}, empty. Ask the user to fill it in.`, ...notes];
  return [
    `${name} is ${value ? 'set' : 'now empty'} in ${relativePath(path)}.`,
    ...notes,
    ...remarksOn(context, path, name),
  ];
}

/** `usual` is where an ordinary setting of that name would go. A secret passes over it where git tracks it. */
async function chooseFile(
  { machine, folder }: ProjectContext,
  name: string,
  isSecret: boolean,
  file: string | undefined,
): Promise<{ path: string; usual: string }> {
  const usual = file === undefined ? await envFileFor(machine, folder, name, false) : resolvePath(folder, file);
  const path = file === undefined && isSecret ? await envFileFor(machine, folder, name, true) : usual;
  return { path, usual };
}

/** Nobody should paste a key only to hear that it was not taken. */
async function refuseBeforeAsking(context: ProjectContext, name: string, options: SetOptions): Promise<void> {
  if (options.replace || options.generate || !canAsk(context.machine)) return;
  const { path } = await chooseFile(context, name, true, options.file);
  if (lossFromReplacing(context, openEnvFile(context, path), name) === 'secret')
    throw needsReplaceError(context, path, name);
}

/** `setting` is NAME or NAME=VALUE. */
export async function set(machine: Machine, setting: string, options: SetOptions): Promise<number> {
  const sign = setting.indexOf('=');
  const name = sign < 0 ? setting : setting.slice(0, sign);
  const typedValue = sign < 0 ? undefined : setting.slice(sign + 1);
  const context = await readProjectContext(machine, options.file);
  const { view, relativePath } = context;
  requireName(context, name, 'Give NAME or NAME=VALUE.');
  if (typedValue !== undefined && (options.generate || options.stdin))
    throw new UsageError('With --generate or --stdin, give the name alone.');
  if (typedValue?.includes('[serein:') && !hasMask(typedValue))
    throw new UsageError('That mask is not whole. Copy it as it was shown.');

  if (typedValue === undefined) await refuseBeforeAsking(context, name, options);
  const value = typedValue ?? (await obtainValue(machine, name, options));
  // A value that was kept off the command line is meant to be secret, whatever its name.
  const wasHidden = typedValue === undefined && value !== undefined;
  const isSecret = (wasHidden && !isPlainlyHarmless(name, value, view.hints)) || isSecretValue(context, name, value);
  const { path, usual } = await chooseFile(context, name, isSecret, options.file);
  const change = { path, name, value, isSecret, replaces: options.replace ?? false };
  print(...(await withFolderLock(path, () => writeEntry(context, change))));
  if (path !== usual && (await gitStanding(machine, usual)) === 'tracked')
    print(
      `Git tracks ${relativePath(usual)}, so no secret goes there. Check that the project loads ${relativePath(path)}.`,
    );
  return 0;
}
