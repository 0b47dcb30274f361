import { randomBytes } from 'node:crypto';
import { isatty } from 'node:tty';
import { say, UserError } from '../core/message';
import { secretsIn } from '../detect/classify';
import { entrySecrets } from '../detect/file-secrets';
import { isPlainlyHarmless } from '../detect/harmless';
import { hasPublicPrefix, isPublicName, isSecretName } from '../detect/variable-names';
import { kindOf, valueWarnings } from '../env-files/diagnosis';
import { gitStanding, keepOutOfGit } from '../env-files/git-ignore';
import { isStandIn } from '../env-files/listed-keys';
import { envFileFor, fileThatHolds, templateOf } from '../env-files/project';
import { bytesWithSetting, type EditableFile, entriesNamed, saveEnvFile } from '../env-files/setting';
import { MASK } from '../mask/masker';
import { readText } from '../platform/files';
import type { Machine } from '../platform/machine';
import { baseName, parentOf, resolvePath } from '../platform/paths';
import { activeEntries } from '../sources/formats/dotenv';
import { askHidden } from './asking';
import { holdsKnownSecret, openEnvFile, requireName, takingTurns } from './entry-file';
import { keepBeforeChange } from './keeping';
import { print } from './output';
import { saveThroughGuard } from './set-masked';
import { UsageError } from './usage-error';
import { lookAround, type Workplace } from './workplace';

interface SetOptions {
  readonly file?: string;
  readonly generate?: boolean;
  readonly stdin?: boolean;
  readonly replace?: boolean;
}

/** Agents set these for their commands. Some give a command a terminal, at which nobody sits. */
const AGENT_VARIABLE =
  /^(AI_AGENT|CLAUDECODE|CODEX_(THREAD_ID|SANDBOX.*)|GEMINI_CLI|QWEN_CODE|CURSOR_AGENT|COPILOT_(CLI|AGENT)|OPENCODE|CLINE_ACTIVE)$/;
const GENERATED_BYTES = 32;
/** An environment variable cannot hold much more. */
const LONGEST_VALUE = 128 * 1024;

const hasMask = (value: string): boolean => value.search(MASK) >= 0;

const canAsk = ({ env }: Machine): boolean =>
  isatty(0) && isatty(2) && !Object.keys(env).some((name) => AGENT_VARIABLE.test(name));

async function valueFromPipe(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > LONGEST_VALUE)
      throw new UserError(say('The input is over 128 KB, too long for a variable. Nothing was changed.'));
    chunks.push(chunk);
  }
  const value = new TextDecoder().decode(Buffer.concat(chunks)).replaceAll('\r\n', '\n').trim();
  if (/[\0\uFFFD]/.test(value)) throw new UserError(say('The input is not UTF-8 text. Nothing was changed.'));
  // The command before the pipe has most likely failed.
  if (!value) throw new UserError(say('The input is empty. Nothing was changed.'));
  return value;
}

/** Undefined where there is no value to be had. */
async function obtainValue(machine: Machine, name: string, options: SetOptions): Promise<string | undefined> {
  // Hexadecimal needs no quoting, in an env file or in a URL.
  if (options.generate) return randomBytes(GENERATED_BYTES).toString('hex');
  if (options.stdin && !isatty(0)) return valueFromPipe();
  if (!canAsk(machine)) {
    if (options.stdin) throw new UsageError('--stdin needs a pipe.');
    return undefined;
  }
  const value = await askHidden(`Value of ${name} (hidden): `);
  if (value === undefined) throw new UserError(say('Nothing was changed.'));
  return value || undefined;
}

/** What replacing this entry would lose: a real secret, some other value worth a copy, or nothing. */
function stakeOf(
  { view: { hints } }: Workplace,
  { path, text }: EditableFile,
  name: string,
): 'secret' | 'value' | 'nothing' {
  const entry = entriesNamed(text, name).at(-1);
  if (!entry) return 'nothing';
  const template = templateOf(path);
  const inTemplate = activeEntries((template && readText(template)) || '').get(name)?.value;
  if (entry.value === inTemplate || hasMask(entry.value)) return 'nothing';
  if (entrySecrets(entry, hints).length > 0) return 'secret';
  return isStandIn(name, entry.value, inTemplate, hints) || isPlainlyHarmless(name, entry.value, hints)
    ? 'nothing'
    : 'value';
}

/** An empty entry counts by its name, since the user will fill it in where it stands. */
function isSecretValue(place: Workplace, name: string, value: string | undefined): boolean {
  const { hints } = place.view;
  if (!value) return isSecretName(name, hints);
  return hasMask(value) || secretsIn(name, value, 'file', hints).length > 0 || holdsKnownSecret(place, value);
}

function refusePublicName(place: Workplace, name: string, value: string): void {
  const isPublic = isPublicName(name, place.view.hints);
  const movesSecret = hasMask(value) || (holdsKnownSecret(place, value) && !kindOf(value)?.isPublishable);
  // Under a name that counts as public the value would be shown, and no longer masked.
  if (movesSecret && (isPublic || hasPublicPrefix(name)))
    throw new UserError(
      say(
        '{0} is a public name, so a secret cannot go under it. Use a name for the server alone. If the value is meant to be public, add the name alone and ask the user to fill it in.',
        name,
      ),
    );
}

/** Gives what the user should know about it. */
async function makeSafeForSecret(place: Workplace, path: string, value: string): Promise<string[]> {
  const { machine, files, shown } = place;
  if (!files.isProtected(path) || files.isException(path)) {
    if (value) throw new UserError(say('{0} is not protected, so a secret cannot go into it.', shown(path)));
    return [];
  }
  if (!value && (await gitStanding(machine, path)) === 'tracked') return [];
  const ignoreFile = await keepOutOfGit(machine, path);
  return ignoreFile ? [`${shown(ignoreFile)} now names ${baseName(path)}, so that git leaves it out.`] : [];
}

function remarksOn({ shown }: Workplace, path: string, name: string): string[] {
  const value = entriesNamed(readText(path) ?? '', name).at(-1)?.value ?? '';
  const winner = /^\.env(\.development|\.local)?$/.test(baseName(path))
    ? fileThatHolds(parentOf(path), name)
    : undefined;
  return [
    ...(winner && winner !== path ? [`${shown(winner)} has ${name} too, and wins.`] : []),
    ...valueWarnings(name, value).map((warning) => `Check the value: it ${warning}.`),
  ];
}

interface Change {
  readonly path: string;
  readonly name: string;
  /** Undefined for an entry that the user is to fill in. */
  readonly value?: string;
  readonly isSecret: boolean;
  readonly replaces: boolean;
}

/** Gives the lines that say what was done. */
async function carryOut(place: Workplace, change: Change): Promise<string[]> {
  const { machine, serein, shown } = place;
  const { path, name, value = '', isSecret, replaces } = change;
  const file = openEnvFile(place, path);
  const present = entriesNamed(file.text, name).at(-1)?.value;
  if (present !== undefined && change.value === undefined && !replaces)
    return [`${name} is already in ${shown(path)}${present ? '' : ', empty. Ask the user to fill it in'}.`];
  const stake = present === value ? 'nothing' : stakeOf(place, file, name);
  if (stake === 'secret' && !replaces)
    throw new UserError(
      say('{0} holds a secret in {1}. To replace it, add --replace: a copy is kept.', name, shown(path)),
    );
  refusePublicName(place, name, value);

  const bytes = bytesWithSetting(file, name, value);
  const notes = isSecret || !file.bytes ? await makeSafeForSecret(place, path, isSecret ? value : '') : [];
  if (stake !== 'nothing') keepBeforeChange(machine, place.view.root, file, name);
  if (hasMask(value)) await saveThroughGuard(place, file, name, bytes);
  else if (present !== value) await saveEnvFile(path, bytes);

  if (stake === 'secret') notes.push(`\`${serein} restore\` brings the former value back.`);
  if (change.value === undefined)
    return [`${name} is added to ${shown(path)}, empty. Ask the user to fill it in.`, ...notes];
  return [`${name} is ${value ? 'set' : 'now empty'} in ${shown(path)}.`, ...notes, ...remarksOn(place, path, name)];
}

export async function set(machine: Machine, setting: string, options: SetOptions): Promise<number> {
  const [, name = '', given] = /^([^=]*)(?:=(.*))?$/s.exec(setting) ?? [];
  const place = await lookAround(machine, options.file);
  const { folder, view, shown } = place;
  requireName(place, name, 'Give NAME or NAME=VALUE.');
  if (given !== undefined && (options.generate || options.stdin))
    throw new UsageError('With --generate or --stdin, give the name alone.');
  if (given?.includes('[serein:') && !hasMask(given))
    throw new UsageError('That mask is not whole. Copy it as it was shown.');

  const value = given ?? (await obtainValue(machine, name, options));
  const cameUnseen = given === undefined && value !== undefined;
  const isSecret = (cameUnseen && !isPlainlyHarmless(name, value, view.hints)) || isSecretValue(place, name, value);
  const usual =
    options.file === undefined ? await envFileFor(machine, folder, name, false) : resolvePath(folder, options.file);
  const path = options.file === undefined && isSecret ? await envFileFor(machine, folder, name, true) : usual;
  print(
    ...(await takingTurns(path, () => carryOut(place, { path, name, value, isSecret, replaces: !!options.replace }))),
  );
  if (path !== usual && (await gitStanding(machine, usual)) === 'tracked')
    print(`Git tracks ${shown(usual)}, so no secret goes there. Check that the project loads ${shown(path)}.`);
  return 0;
}
