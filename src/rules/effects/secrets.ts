// Questions about secrets that both the effects and the verdicts ask.
import { memoize } from '../../core/text';
import { environmentSecrets, secretsIn } from '../../detect/classify';
import { fileSecrets } from '../../detect/file-secrets';
import type { Secret } from '../../detect/secret';
import { isSecretName } from '../../detect/variable-names';
import { createMasker } from '../../mask/masker';
import { baseName, childOf, isSamePath, parentOf } from '../../platform/paths';
import type { World } from '../world';
import type { Origin, Value } from './value';

/** Packages ship env files as test data. */
const DEPENDENCY = /\/(node_modules|site-packages|vendor)\//;

export const secretsOf = (world: World, path: string): Secret[] => fileSecrets(world.text(path) ?? '', world.hints);

/** A file that is there but cannot be read may hold some. */
export const holdsSecrets = (world: World, path: string): boolean =>
  world.kindOf(path) !== undefined && (world.text(path) === undefined || secretsOf(world, path).length > 0);

export const valuesAtStake = (world: World, path: string): string[] | undefined =>
  world.valuesAtStake(path)?.map(({ value }) => value);

/** A protected file with something to lose: any value that is not plainly harmless, secret or not. */
export const hasValuesAtStake = (world: World, path: string): boolean =>
  world.kindOf(path) !== undefined && world.isProtected(path) && valuesAtStake(world, path)?.length !== 0;

/** The user's own protected files at or under a path. A link is only a name, so it is not among them. */
export function protectedFilesAt(world: World, path: string): string[] {
  const isLink = (file: string): boolean =>
    !isSamePath(world.realPath(file), childOf(world.realPath(parentOf(file)), baseName(file)));
  const paths = world.kindOf(path) === 'folder' ? world.secretFilesUnder(path) : [path].filter(world.isProtected);
  return paths.filter((file) => !DEPENDENCY.test(file) && !isLink(file));
}

export function isSecretVariable(world: World, name: string): boolean {
  const value = world.env[name];
  if (value) return secretsIn(name, value, 'environment', world.hints).length > 0;
  return /^[A-Z][A-Z\d_]+$/.test(name) && (isSecretName(name, world.hints) || world.isSecretInProject(name));
}

function linesWithSecrets({ hints }: World, text: string): string[] {
  const matches = createMasker(fileSecrets(text, hints)).find(text);
  return matches.flatMap(({ start, end }) => {
    const lineStart = text.lastIndexOf('\n', start) + 1;
    const lineEnd = `${text}\n`.indexOf('\n', end);
    return text.slice(lineStart, lineEnd).split(/\r?\n|\r$/);
  });
}

/** A loop may search the same file many times. */
const lineFinders = new WeakMap<World, (text: string) => string[]>();

/** The lines that hold secrets, or undefined if they cannot all be known. */
export function secretLines(world: World, { files, variables, environment }: Origin): string[] | undefined {
  const isUnreadable = (path: string): boolean => world.kindOf(path) !== undefined && world.text(path) === undefined;
  if (variables.length > 0 || files.some(isUnreadable)) return undefined;
  const findLines = lineFinders.get(world) ?? memoize((text: string) => linesWithSecrets(world, text));
  lineFinders.set(world, findLines);
  const inFiles = files.flatMap((path) => findLines(world.text(path) ?? ''));
  const inEnvironment = (environment ? environmentSecrets(world.env, world.hints) : []).flatMap(({ name }) =>
    `${name}=${world.env[name]}`.split('\n'),
  );
  return [...inFiles, ...inEnvironment].filter(Boolean);
}

/** A value's text, then that of each ordinary file that it holds. */
export const fullText = (world: World, { text, copies = [] }: Value): string =>
  [text, ...copies.map((path) => world.text(path) ?? '')].join('');
