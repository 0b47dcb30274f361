// Turns a word into the arguments that the shell would make of it.
import { escapeGlob, globToRegExp, isGlob, unescapeGlob } from '../../core/glob';
import { childOf, relativeTo } from '../../platform/paths';
import type { Piece, Word } from '../parse/syntax';
import { withTemplates } from '../search';
import { joined, NOTHING, OPAQUE, transformed, UNKNOWN, type Value } from '../value';
import { edited } from './edited';
import type { Shell } from './shell';

const MOST_MATCHES = 5000;

/** The argument that stands for `<(...)`. Its content travels with it. */
const SUBSTITUTED_FILE = '/dev/fd/63';

function pieceValue(shell: Shell, piece: Piece): Value {
  if (piece.kind === 'text') return { text: piece.text };
  if (piece.kind === 'command') {
    const output = shell.fork().run(piece.body, NOTHING);
    return piece.opaque ? NOTHING : { ...output, text: piece.asFile ? SUBSTITUTED_FILE : output.text.trimEnd() };
  }
  const fallback = piece.fallback && wordValue(shell, piece.fallback);
  if (piece.use === 'presence') return fallback ?? OPAQUE;
  const direct = shell.variable(piece.name);
  const value = piece.use === 'indirect' ? shell.variable(direct.text) : direct;
  if (piece.use === 'altered') return edited(value, piece.edit);
  return fallback && value.text === UNKNOWN && !value.secret ? fallback : value;
}

/** The word as one value, with no splitting and no globs. */
export const wordValue = (shell: Shell, word: Word): Value => joined(word.map((piece) => pieceValue(shell, piece)));

function matches(shell: Shell, pattern: string): string[] {
  const { world } = shell.judge;
  const [, root = '', rest = ''] = /^((?:[a-z]:)?\/)?(.*)$/is.exec(pattern) ?? [];
  let found = [root];
  const inside = (prefix: string, name: string): string => (prefix ? childOf(prefix, name) : name);
  const names = rest.split('/').filter(Boolean);
  for (const [at, name] of names.entries()) {
    if (name === '**') {
      // As zsh and globstar read it. Only secret files and their templates matter at that depth.
      const tail = globToRegExp(names.slice(at).join('/'));
      const isShown = (path: string): boolean => names.at(-1)?.startsWith('.') || !/(^|\/)\./.test(path);
      const below = (prefix: string): string[] =>
        withTemplates(world, world.secretFilesUnder(shell.path(prefix))).map((path) =>
          relativeTo(shell.path(prefix), path),
        );
      return found.flatMap((prefix) =>
        below(prefix)
          .filter((path) => tail.test(path) && isShown(path))
          .map((path) => inside(prefix, path)),
      );
    }
    const test = isGlob(name) && globToRegExp(name);
    const listed = (prefix: string): string[] =>
      test
        ? world
            .list(shell.path(prefix))
            .filter((entry) => test.test(entry) && (name[0] === '.' || entry[0] !== '.' || shell.dotGlob))
        : [unescapeGlob(name)];
    found = found.flatMap((prefix) => listed(prefix).map((entry) => inside(prefix, entry))).slice(0, MOST_MATCHES);
  }
  return found.filter((path) => world.kindOf(shell.path(path)));
}

export function expand(shell: Shell, word: Word): Value[] {
  const fields: { pattern: string; values: Value[] }[] = [{ pattern: '', values: [] }];
  for (const piece of word) {
    const value = pieceValue(shell, piece);
    // An array, or "$@", gives several arguments even in quotes. Arrays are kept one item to a line.
    const isList = piece.kind === 'variable' && shell.isList(piece.name);
    const parts =
      piece.kind === 'text' || (piece.quoted && !isList)
        ? [value.text]
        : value.text.split(piece.quoted ? '\n' : /\s+/, MOST_MATCHES);
    for (const [at, text] of parts.entries()) {
      if (at > 0) fields.push({ pattern: '', values: [] });
      const field = fields.at(-1) as (typeof fields)[number];
      field.pattern += piece.quoted ? escapeGlob(text) : text;
      if (text || piece.quoted) field.values.push({ ...value, text });
    }
  }
  return fields.flatMap(({ pattern, values }) => {
    if (values.length === 0) return [];
    const found = pattern.length < 1000 && isGlob(pattern) ? matches(shell, pattern) : [];
    return found.length > 0 ? found.map((text) => ({ text })) : [joined(values)];
  });
}

/** What a program gets when it opens this argument. */
export const fileContent = (shell: Shell, file: Value): Value =>
  file.text === SUBSTITUTED_FILE ? transformed(file) : shell.judge.read(shell.path(file.text));
