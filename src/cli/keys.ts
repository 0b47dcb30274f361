import { type ListedKey, listKeys } from '../env-files/listing';
import { maskDeep } from '../mask/mask-deep';
import { readText, statOf } from '../platform/files';
import type { Machine } from '../platform/machine';
import { baseName, childOf, parentOf, relativeTo, resolvePath } from '../platform/paths';
import { readPolicy } from '../policy/policy-file';
import { templatesFor } from '../sources/file-names';
import { Sources } from '../sources/sources';
import { visit } from '../sources/walk';
import { JSON_OPTION, parse } from './arguments';
import { DEFAULT_FILES, requiredText } from './env-file';
import { print, printJson, table } from './output';

interface Listing {
  readonly file: string;
  readonly template?: string;
  readonly note?: string;
  readonly keys: ListedKey[];
}

const isOverlay = (path: string): boolean => /^\.env(\.|$)/i.test(baseName(path));

function templateOf(path: string): string | undefined {
  const bases = isOverlay(path) ? [path, childOf(parentOf(path), '.env')] : [path];
  const names = bases.flatMap(templatesFor);
  return names.find((name) => name !== path && statOf(name)?.isFile());
}

function listing(path: string, folder: string): Listing {
  const template = templateOf(path);
  const text = readText(path);
  const beside = isOverlay(path) ? DEFAULT_FILES.map((name) => readText(childOf(parentOf(path), name)) ?? '') : [];
  const isUnread = text === undefined && statOf(path);
  return {
    file: relativeTo(folder, path),
    template: template && relativeTo(folder, template),
    note: text === undefined ? (isUnread ? 'not a readable regular file, so not opened' : 'does not exist') : undefined,
    keys: isUnread ? [] : listKeys(text ?? '', (template && readText(template)) || '', beside),
  };
}

const lines = ({ file, template, note, keys: listed }: Listing): string[] => [
  `${file}${note ? ` (${note})` : ''}${template ? `, against ${template}` : ''}`,
  ...table(listed.map(({ name, state, value = '' }) => [name, state, value])),
];

export function keys(machine: Machine, args: string[]): number {
  const { values, positionals } = parse(args, JSON_OPTION, 1);
  const folder = resolvePath(process.cwd(), '.');
  const sources = new Sources(machine, readPolicy(machine));
  const named = positionals.map((file) => resolvePath(folder, file));
  named.forEach(requiredText);
  const here = sources.files.among(visit(folder)).sort();
  const absent = [childOf(folder, '.env')].filter((path) => !here.some(isOverlay) && templateOf(path));
  const listings = (named.length > 0 ? named : [...absent, ...here]).map((path) => listing(path, folder));
  // A public variable can hold a copy of a secret.
  const safe = maskDeep(listings, sources.maskerFor(folder, named.join('\n'))).value;
  if (values.json) printJson({ files: safe });
  else print(...(safe.length > 0 ? safe.flatMap(lines) : ['There is no env file in this folder.']));
  return 0;
}
