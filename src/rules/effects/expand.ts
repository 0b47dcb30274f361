// Turns a word into the arguments that the shell would make of it.
import { escapeGlob, globToRegExp, isGlob, unescapeGlob } from '../../core/glob';
import { childOf, relativeTo } from '../../platform/paths';
import { type Piece, UNKNOWN, type Word } from '../parse/syntax';
import { type Shell, SUBSTITUTED_FILE } from './shell';
import { join, NOTHING, OPAQUE, scramble, toDoubt, type Value } from './value';

const MOST_MATCHES = 5000;

function pieceValue(shell: Shell, piece: Piece): Value {
  if (piece.kind === 'text') return { text: piece.text };
  if (piece.kind === 'command') {
    const output = shell.follower.node(shell.fork(), piece.body, NOTHING);
    return piece.opaque ? NOTHING : { ...output, text: piece.asFile ? SUBSTITUTED_FILE : output.text.trimEnd() };
  }
  const fallback = piece.fallback && wordValue(shell, piece.fallback);
  if (piece.use === 'presence') return fallback ?? OPAQUE;
  const value = shell.variable(piece.name);
  if (piece.use === 'indirect') return shell.variable(value.text);
  if (piece.use === 'outline') return toDoubt(value);
  if (piece.use === 'altered') return scramble(value);
  const fallsBack = fallback && value.text === UNKNOWN && !value.secret;
  return fallsBack ? { ...fallback, unsetVariables: value.unsetVariables } : value;
}

/** The word as one value, with no splitting and no globs. */
export const wordValue = (shell: Shell, word: Word): Value => join(word.map((piece) => pieceValue(shell, piece)));

/** What one part of a glob matches in a folder. */
function namesIn(shell: Shell, folder: string, part: string): string[] {
  if (!isGlob(part)) return [unescapeGlob(part)];
  const pattern = globToRegExp(part);
  const showsHidden = part[0] === '.' || shell.dotGlob;
  return shell.world.list(folder).filter((name) => pattern.test(name) && (showsHidden || name[0] !== '.'));
}

/** What a glob that starts with `**` matches, as zsh and globstar read it. Only secret files matter at that depth. */
function secretFilesBelow(shell: Shell, folder: string, parts: string[]): string[] {
  const pattern = globToRegExp(parts.join('/'));
  const showsHidden = parts.at(-1)?.startsWith('.') || shell.dotGlob;
  const paths = shell.world.secretFilesUnder(folder).map((path) => relativeTo(folder, path));
  return paths.filter((path) => pattern.test(path) && (showsHidden || !/(^|\/)\./.test(path)));
}

function matchGlob(shell: Shell, glob: string): string[] {
  const [, root = '', rest = ''] = /^((?:[a-z]:)?\/)?(.*)$/is.exec(glob) ?? [];
  const parts = rest.split('/').filter(Boolean);
  let found = [root];
  for (const [at, part] of parts.entries()) {
    found = found.slice(0, MOST_MATCHES).flatMap((prefix) => {
      const folder = shell.path(prefix);
      const names = part === '**' ? secretFilesBelow(shell, folder, parts.slice(at)) : namesIn(shell, folder, part);
      return names.map((name) => (prefix ? childOf(prefix, name) : name));
    });
    if (part === '**') break;
  }
  return found.slice(0, MOST_MATCHES).filter((path) => shell.world.kindOf(shell.path(path)));
}

export function expand(shell: Shell, word: Word): Value[] {
  const fields: { glob: string; values: Value[] }[] = [{ glob: '', values: [] }];
  for (const piece of word) {
    const value = pieceValue(shell, piece);
    // An array, or "$@", gives several arguments even in quotes.
    const isArray = piece.kind === 'variable' && shell.arrays.has(piece.name);
    const staysWhole = piece.kind === 'text' || (piece.quoted && !isArray);
    const parts = staysWhole ? [value.text] : value.text.split(piece.quoted ? '\n' : /\s+/, MOST_MATCHES);
    for (const [at, text] of parts.entries()) {
      if (at > 0) fields.push({ glob: '', values: [] });
      const field = fields.at(-1) as (typeof fields)[number];
      field.glob += piece.quoted ? escapeGlob(text) : text;
      if (text || piece.quoted) field.values.push({ ...value, text });
    }
  }
  return fields.flatMap(({ glob, values }) => {
    if (values.length === 0) return [];
    const found = glob.length < 1000 && isGlob(glob) ? matchGlob(shell, glob) : [];
    return found.length > 0 ? found.map((text) => ({ text })) : [join(values)];
  });
}
