// Reads one file of a source: its secrets, what would be lost with it, and what is wrong with it.
import { readFileSync, type Stats } from 'node:fs';
import { type Message, say } from '../core/message';
import { lineAt, once } from '../core/text';
import { fileSecrets } from '../detect/file-secrets';
import { isPlainlyHarmless } from '../detect/harmless';
import type { Hints } from '../detect/hints';
import { withSafeNames } from '../detect/safe-names';
import { distinct, type Secret, UNNAMED } from '../detect/secret';
import { looksLikeValue } from '../detect/variable-names';
import { attempt, readText, statOf } from '../platform/files';
import { baseName } from '../platform/paths';
import { ENV_FILES, PROTECTED_FILES } from './catalogue/env-files';
import { endingOf } from './catalogue/places';
import type { Contents, Role, Source } from './catalogue/source';
import { decodingProblem, garbledTextsOf, isBinary, textOf } from './decoding';
import { parseDotenv } from './formats/dotenv';
import { formatOf, parsedSettings } from './formats/entries';
import { isSqlite, sqliteValues } from './formats/sqlite';
import { maskedFileSecrets } from './masked-files';
import { secretsOfSettings } from './setting-secrets';

export interface ValueAtStake {
  readonly name: string;
  readonly value: string;
}

export interface SourceFile {
  readonly path: string;
  readonly source: Source;
  /** How it was read. */
  readonly role: Role;
  /** A masked file stays readable and editable, with masks for its values. */
  readonly treatment: 'refused' | 'masked';
  /** True where the user lets agents read it. It then has no secrets, but its values are still at stake. */
  readonly isException?: boolean;
  /** True where git does not ignore it, or it is another project's. Only its surest values count. */
  readonly isShared?: boolean;
  readonly bytes: Buffer;
  readonly mode: number;
  readonly secrets: readonly Secret[];
  /** What would be lost with the file. */
  readonly valuesAtStake: readonly ValueAtStake[];
  /** Why its values may be garbled, or not masked. */
  readonly problem?: Message;
}

const KB = 1024;
const LARGEST_FILE: Readonly<Record<Contents, number>> = {
  variables: 4096 * KB,
  secrets: 256 * KB,
  settings: 4096 * KB,
  unknown: 64 * KB,
  text: 1024 * KB,
};
const KEY_STORE_ENDINGS = ['jks', 'keystore', 'p12', 'pfx', 'kdbx', 'key'];

const wholeFileAtStake = (path: string, bytes: Buffer): ValueAtStake[] => [
  { name: baseName(path), value: bytes.toString('base64') },
];

/** Whether a value may be destroyed never depends on the classifier: all count that are not plainly harmless. */
function variablesAtStake(text: string, secrets: readonly Secret[], hints?: Hints): ValueAtStake[] {
  const variables = parseDotenv(text)
    .filter(({ name, value, commented }) => !commented && !isPlainlyHarmless(name, value, hints))
    .map(({ name, value }) => ({ name: looksLikeValue(name) ? UNNAMED : name, value }));
  const names = new Set(variables.map(({ name }) => name));
  // Such as a value with its escapes undone, which is not what the file holds.
  const isOtherReading = (secret: Secret): boolean => names.has(secret.name) && !text.includes(secret.value);
  const isCounted = (secret: Secret): boolean => variables.some(({ value }) => value.includes(secret.value));
  return [...variables, ...secrets.filter((secret) => !isOtherReading(secret) && !isCounted(secret))];
}

function variableSecrets(path: string, text: string, source: Source, hints?: Hints): Secret[] {
  // An env file is read by its own rules, unless its name says otherwise, as `.env.json` does.
  const format = formatOf(path, source.id === ENV_FILES.id ? '' : text);
  const settings = format === 'code' ? [] : (parsedSettings(format, text) ?? []);
  return [...fileSecrets(text, hints), ...secretsOfSettings(settings, { contents: 'secrets' }, hints)];
}

/** Another project's password may be an ordinary word here. */
const cannotBeWord = ({ kind, value }: Secret): boolean =>
  kind === 'random' || (kind === 'whole' && /[^A-Za-z_-]/.test(value));

type Findings = Pick<SourceFile, 'secrets' | 'valuesAtStake' | 'problem'>;

const textsOf = (bytes: Buffer, problem?: Message): string[] => [
  textOf(bytes),
  ...(problem ? garbledTextsOf(bytes) : []),
];

function readVariables(path: string, bytes: Buffer, problem: Message | undefined, role: Role, hints?: Hints): Findings {
  const texts = textsOf(bytes, problem);
  const found = withSafeNames(distinct(texts.flatMap((text) => variableSecrets(path, text, role.source, hints))));
  // Only the guard asks, and working it out takes as long as finding the secrets.
  const valuesAtStake = once(() => {
    const values = texts.flatMap((text) => variablesAtStake(text, found, hints));
    // The user protects it, so it matters even where nothing in it reads as a value.
    const isOpaque =
      role.source.id === PROTECTED_FILES.id && texts.some((text) => text.trim() && parseDotenv(text).length === 0);
    return values.length === 0 && isOpaque ? wholeFileAtStake(path, bytes) : values;
  });
  return {
    secrets: role.isShared ? found.filter(cannotBeWord) : found,
    problem,
    get valuesAtStake() {
      return valuesAtStake();
    },
  };
}

/** A key store has nothing to mask, but undo keeps it. A database is rewritten by its tool, and so is not kept. */
function readBinary(path: string, bytes: Buffer, role: Role, hints?: Hints): Findings {
  const name = baseName(path);
  // Editors and file managers leave hidden files of their own in a folder such as `secrets/`.
  const isPrivateKey = role.contents === 'secrets' && !role.isShared && !name.startsWith('.') && !isSqlite(bytes);
  const isKeyStore = role.contents === 'variables' || isPrivateKey || KEY_STORE_ENDINGS.includes(endingOf(name));
  const secrets = isSqlite(bytes) ? withSafeNames(secretsOfSettings(sqliteValues(bytes), role, hints)) : [];
  return { secrets, valuesAtStake: isKeyStore ? wholeFileAtStake(path, bytes) : [] };
}

/** What the bytes of a file hold. `path` tells its format. */
export function readBytes(path: string, bytes: Buffer, role: Role, hints?: Hints): Findings {
  const problem = decodingProblem(baseName(path), bytes);
  if (problem && isBinary(bytes) && role.source.id !== ENV_FILES.id) return readBinary(path, bytes, role, hints);
  if (role.contents === 'variables') return readVariables(path, bytes, problem, role, hints);
  const found = textsOf(bytes, problem).flatMap((text) => maskedFileSecrets(path, text, role, hints));
  const secrets = withSafeNames(distinct(found));
  return { secrets, valuesAtStake: secrets };
}

function whyUnread(name: string, stats: Stats): Message {
  if (stats.isFIFO())
    return say('{0} is a named pipe, which Serein does not open. Its values are masked only under "serein run".', name);
  if (stats.size > LARGEST_FILE.variables)
    return say('{0} is larger than 4 MB, so only the values in its first 4 MB are masked.', name);
  return say('{0} cannot be read, so its values are not masked. Check its permissions.', name);
}

/** What can be said of an env file whose bytes are out of reach. Undo cannot keep it, so nothing counts as at stake. */
function findingsOfUnreadFile(path: string, stats: Stats, hints?: Hints): Findings {
  const problem = whyUnread(baseName(path), stats);
  return { secrets: fileSecrets(readText(path) ?? '', hints), valuesAtStake: [], problem };
}

/** Undefined where there is no such file, and for a masked one that holds nothing. A named pipe is never opened. */
export function readSourceFile(
  path: string,
  role: Role,
  hints?: Hints,
  isExcepted: (treatment: SourceFile['treatment']) => boolean = () => false,
): SourceFile | undefined {
  const stats = statOf(path);
  if (!stats?.isFile() && !stats?.isFIFO()) return undefined;
  const isReadable = stats.isFile() && stats.size <= LARGEST_FILE[role.contents];
  const bytes = isReadable ? attempt(() => readFileSync(path)) : undefined;
  const isEnvLike = role.contents === 'variables';
  if (!bytes && !isEnvLike) return undefined;
  const findings = bytes ? readBytes(path, bytes, role, hints) : findingsOfUnreadFile(path, stats, hints);
  if (!isEnvLike && findings.secrets.length + findings.valuesAtStake.length === 0) return undefined;
  const treatment = [ENV_FILES.id, PROTECTED_FILES.id].includes(role.source.id) ? 'refused' : 'masked';
  const isException = isExcepted(treatment);
  return {
    path,
    source: role.source,
    role,
    treatment,
    isException,
    isShared: role.isShared,
    bytes: bytes ?? Buffer.alloc(0),
    mode: stats.mode,
    secrets: isException ? [] : findings.secrets,
    problem: findings.problem,
    get valuesAtStake() {
      return findings.valuesAtStake;
    },
  };
}

/** The line on which a secret of the file stands, counted from 1. By default, that of its first. */
export function lineOfSecret(
  { bytes, secrets }: Pick<SourceFile, 'bytes' | 'secrets'>,
  secret = secrets[0],
): number | undefined {
  if (!secret) return undefined;
  const text = textOf(bytes);
  // A key is joined from several lines, and another value may be written with escapes or in base64.
  const offsets = [secret.value, secret.value.slice(0, 16), secret.name].map((clue) => text.indexOf(clue));
  return lineAt(text, offsets.find((offset) => offset >= 0) ?? 0);
}
