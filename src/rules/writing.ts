// The rules about writing files.

import { once, unique } from '../core/text';
import { entrySecrets } from '../detect/file-secrets';
import { MASK } from '../mask/masker';
import { baseName } from '../platform/paths';
import { isBackupName } from '../sources/file-names';
import { activeEntries } from '../sources/formats/dotenv';
import type { Judge } from './judge';
import { analyseCode, printedByScript, type Reached } from './logging-code';
import { isKeptElsewhere } from './removal';
import { holdsProtection, weakens } from './switching-off';
import { isKnown, origin, transformed, UNKNOWN, type Value } from './value';

const CODE_FILE = /\.([cm]?[jt]sx?|vue|svelte|astro|py|ipynb|rb|php|pl|go|rs|java|kt|cs|exs?)$/i;
const SHELL_SCRIPT = /\.(ba|z)?sh$/;
const ASSIGNMENT = /^[#\s]*(export +)?[\w.-]+ *=/;

interface WriteOptions {
  readonly append?: boolean;
  /** The text that gives way, for an edit. */
  readonly replaces?: string;
  /** The content was read before the file is opened, as it is by cp and mv, and not by a redirect. */
  readonly isCopy?: boolean;
}

/** Refuses where `text` brings a new mask to a file that holds a real value. With `anyMask`, the text is unknown but masked. */
export function keepValues(judge: Judge, path: string, text: string, anyMask = false): void {
  const masks = text.match(MASK) ?? [];
  if (masks.length === 0 && !anyMask) return;
  const existing = judge.world.text(path) ?? '';
  // A value can get another name from one reading to the next, so the name in the mask does not matter.
  const bringsMask = anyMask || unique(masks).some((mask) => text.split(mask).length > existing.split(mask).length);
  if (bringsMask && judge.world.maskedNames(existing).length > 0) judge.refuse('write-mask', { files: [path] });
}

/** Refuses where a filled file is among those that give way. */
export function judgeOverwriting(judge: Judge, paths: readonly string[]): void {
  const files = judge.dormant ? [] : paths.filter((path) => judge.isFilled(path));
  if (files.length > 0) judge.refuse('overwrite', { files });
}

/** A later line wins over an earlier one. */
function shadowsSecret({ world }: Judge, path: string, appended: string): boolean {
  const current = activeEntries(world.text(path) ?? '');
  return (
    [...activeEntries(appended).keys()].flatMap((name) => current.get(name) ?? []).flatMap(entrySecrets).length > 0
  );
}

function losesNothing({ world }: Judge, path: string, content: Value, { replaces, isCopy }: WriteOptions): boolean {
  const sources = content.text === UNKNOWN && replaces === undefined ? (content.secret?.files ?? []) : [];
  const renewsBackup = isBackupName(baseName(path)) && !sources.includes(path) && isKeptElsewhere(world, path, sources);
  return renewsBackup || (isCopy === true && isKeptElsewhere(world, path, content.keeps ?? []));
}

function keepSecrets(judge: Judge, path: string, content: Value, options: WriteOptions): void {
  if (judge.dormant || !judge.isFilled(path)) return;
  const loses = options.append
    ? shadowsSecret(judge, path, content.text)
    : !losesNothing(judge, path, content, options);
  if (loses) judge.refuse('overwrite', { files: [path] });
}

function keepOut(judge: Judge, { redacted, secret = redacted, namesOf = [] }: Value): void {
  const holdsNone = (file: string): boolean => judge.world.kindOf(file) === 'file' && !judge.isFilled(file);
  if (secret && (secret.environment || secret.variables.length > 0 || !secret.files.every(holdsNone)))
    judge.refuse('copy-out', secret);
  const spilling = namesOf.filter(
    (file) => !judge.secretLines(origin({ files: [file] }))?.every((line) => ASSIGNMENT.test(line)),
  );
  if (spilling.length > 0) judge.refuse('copy-out', { files: spilling });
}

function refuseLogging(judge: Judge, path: string, code: string, existing: () => string): void {
  if (!SHELL_SCRIPT.test(path) && !CODE_FILE.test(path)) return;
  const printedBy = (text: string): Reached =>
    SHELL_SCRIPT.test(path) ? printedByScript(text) : analyseCode(text).printed;
  const printed = printedBy(code);
  // What the file already logs is not the agent's doing.
  const old = once(() => printedBy(existing()));
  const fresh = {
    variables: printed.variables.filter((name) => !old().variables.includes(name)),
    files: printed.files.filter((name) => !old().files.includes(name)),
  };
  const { secret } = judge.secretPart(fresh, judge.folder);
  if (secret) judge.refuse('log-secret', secret);
}

export function judgeWrite(judge: Judge, path: string, content: Value, options: WriteOptions = {}): void {
  if (/^\/dev\/(null|zero)$/.test(path)) return;
  const { world } = judge;
  const { replaces, append } = options;
  const existing = once(() => world.text(path) ?? '');
  const added = once(() => judge.textsOf(content).join(''));
  // Where an edit cannot be placed in the file, the piece that it changes is judged alone.
  const placed = replaces && existing().includes(replaces) ? replaces : undefined;
  const before = replaces === undefined || placed ? existing : () => replaces;
  const after = once(() => (append ? existing() + added() : placed ? existing().replace(placed, added) : added()));
  const hint = isKnown(content) ? '' : judge.command;

  if (weakens(world, path, before, after, hint)) judge.refuse('switch-off', { files: [path] });
  if (world.isProtected(path)) keepSecrets(judge, path, content, options);
  else keepOut(judge, content);
  // An edit can lose a value only if it names the value's place, which the agent knows by its mask.
  if (!append && world.kindOf(path) === 'file') keepValues(judge, path, replaces ?? added() + hint, content.masked);
  if (!content.copies?.length) refuseLogging(judge, path, content.text, existing);

  const isWhole = !append && replaces === undefined && !judge.dormant;
  if (isWhole || content.secret) judge.written.set(path, content);
}

/** For a program that changes a file in a way that cannot be followed. `script` is what it was told to do. */
export function judgeRewrite(judge: Judge, path: string, script: string, sparesSecrets = false): void {
  const isOff = judge.world.offSwitches.some(({ file, text }) => file.test(path) && text.test(script));
  if (isOff || holdsProtection(judge.world, path)) judge.refuse('switch-off', { files: [path] });
  if (!sparesSecrets) judgeOverwriting(judge, [path]);
  keepValues(judge, path, script);
  const earlier = judge.written.get(path);
  if (earlier && !sparesSecrets) judge.written.set(path, transformed(earlier));
}
