// What `serein keys` says about one file. The guard answers a refused read with the same text.
import { readFileSync } from 'node:fs';
import { inEnglish } from '../core/message';
import { table } from '../core/table';
import { printable } from '../core/text';
import { fileSecrets } from '../detect/file-secrets';
import { maskDeep } from '../mask/mask-deep';
import { createMasker, type Masker } from '../mask/masker';
import { readText, statOf } from '../platform/files';
import type { Machine } from '../platform/machine';
import { baseName, childOf, parentOf, relativeTo } from '../platform/paths';
import { decodingProblem, isBinary } from '../sources/decoding';
import { activeEntries } from '../sources/formats/dotenv';
import { entriesOf } from '../sources/formats/entries';
import type { View } from '../sources/sources';
import { isDotenvFile } from './format';
import {
  describeValue,
  type ListedKey,
  type LoadedBeside,
  listEnvKeys,
  type Surroundings,
  withoutSecretParts,
} from './listed-keys';
import { conventionOf, filesOfMode, templateOf } from './project';

export interface Listing {
  readonly file: string;
  readonly template?: string;
  readonly note?: string;
  readonly keys: readonly ListedKey[];
}

/** The guard's answer goes into a conversation. */
const MOST_ROWS_IN_A_REFUSAL = 150;
/** The group is the mode, such as `test` in `.env.test.local`. */
const FILE_OF_A_MODE = /^\.env\.(?!local$)([\w-]+)(\.local)?$/;

/** The files that are loaded together with this one: those of its own mode, or else of development. */
function loadedBeside(path: string, env: Machine['env']): Pick<Surroundings, 'below' | 'above'> {
  const [folder, name] = [parentOf(path), baseName(path)];
  const mode = FILE_OF_A_MODE.exec(name)?.[1] ?? 'development';
  const files = filesOfMode(conventionOf(folder) ?? 'next', mode);
  const namesIn = (label: string): LoadedBeside => ({
    label,
    names: new Set(activeEntries(readText(childOf(folder, label)) ?? '').keys()),
  });
  const environment = { label: 'the environment', names: new Set(Object.keys(env)) };
  const at = files.indexOf(name);
  if (at < 0) return { below: [], above: [environment] };
  return { below: files.slice(0, at).map(namesIn), above: [...files.slice(at + 1).map(namesIn), environment] };
}

function noteOn(path: string, text: string | undefined, view: View): string | undefined {
  const known = view.files.find((file) => file.path === path)?.problem;
  if (known) return inEnglish(known);
  if (text === undefined) return statOf(path) ? 'not a readable regular file, so not opened' : 'does not exist';
  if (!/[\0\uFFFD]/.test(text)) return undefined;
  const bytes = readFileSync(path);
  if (isBinary(bytes)) return 'not a text file';
  const problem = decodingProblem(baseName(path), bytes);
  return problem && inEnglish(problem);
}

/** Making one takes longer than a listing does, and a command may list many files. */
const maskers = new WeakMap<View, Masker>();

function maskerFor(view: View): Masker {
  const masker = maskers.get(view) ?? createMasker(view.secrets, undefined, view.hints);
  maskers.set(view, masker);
  return masker;
}

/** `env` is the environment that commands start with, where that is known. */
export function listingOf(path: string, view: View, folder: string, env: Machine['env'] = {}): Listing {
  const { hints } = view;
  const text = readText(path);
  const file = relativeTo(folder, path);
  const note = noteOn(path, text, view);
  if (text === undefined && statOf(path)) return { file, note, keys: [] };
  const content = text ?? '';
  const isDotenv = isDotenvFile(path, content);
  const template = isDotenv ? templateOf(path) : undefined;
  const keys = isDotenv
    ? listEnvKeys(content, { hints, template: (template && readText(template)) || '', ...loadedBeside(path, env) })
    : entriesOf(path, content).map(({ name, value }) => describeValue(name, value, undefined, hints));

  const own = view.files.find((one) => one.path === path)?.secrets ?? fileSecrets(content, hints);
  // A public variable can hold a copy of a secret.
  const masker = maskerFor(view);
  masker.add(own);
  const safeKeys = maskDeep(withoutSecretParts(keys, own), masker).value;
  return { file, template: template && relativeTo(folder, template), note, keys: safeKeys };
}

function detailsOf(key: ListedKey): string {
  const { value, length, kind, host, database, overriddenBy, overrides, warnings = [] } = key;
  const facts = [
    length && `${length} character${length > 1 ? 's' : ''}`,
    kind,
    host && `host ${host}`,
    database && `database ${database}`,
    overriddenBy && `${overriddenBy} wins`,
    overrides && `wins over ${overrides.join(' and ')}`,
  ].filter(Boolean);
  const cells = [value, facts.length > 0 && `(${facts.join(', ')})`, ...warnings.map((warning) => `! ${warning}`)];
  return cells.filter(Boolean).join('  ');
}

export const listingLines = ({ file, template, note, keys }: Listing): string[] => [
  `${file}${note ? ` (${note})` : ''}${template ? `, against ${template}` : ''}`,
  ...table(keys.map((key) => [key.name, key.state, detailsOf(key)])),
  ...(keys.length === 0 && !note ? ['  It has no named entries.'] : []),
];

/** The listing of one file, with paths relative to `folder`. It holds no secret, and no part of one. */
export function listingText(path: string, view: View, folder: string): string {
  const listing = listingOf(path, view, folder);
  const more = listing.keys.length - MOST_ROWS_IN_A_REFUSAL;
  const lines = listingLines({ ...listing, keys: listing.keys.slice(0, MOST_ROWS_IN_A_REFUSAL) });
  return [...lines, ...(more > 0 ? [`  and ${more} more`] : [])].map(printable).join('\n');
}
