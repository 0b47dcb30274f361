// Turns a word into the arguments that the shell would make of it.
import { escapeGlob, globToRegExp, isGlob, unescapeGlob } from '../../core/glob';
import { childOf, relativeTo } from '../../platform/paths';
import { type Piece, UNKNOWN, type Word } from '../parse/syntax';
import { isHidden } from './search';
import { type Shell, SUBSTITUTED_FILE } from './shell';
import { asDoubtful, forgetText, joinValues, NOTHING, UNKNOWN_TEXT, type Value, valuesOf } from './value';

const MOST_MATCHES = 5000;
const LONGEST_GLOB = 1000;
/** `/` or `C:/`. */
const ROOT = /^([a-z]:)?\//i;

/** One argument, while it is put together from the pieces of a word. */
interface Field {
  glob: string;
  readonly values: Value[];
}

function pieceValue(shell: Shell, piece: Piece): Value {
  if (piece.kind === 'text') return { text: piece.text };
  if (piece.kind === 'command') {
    const output = shell.follower.followNode(shell.fork(), piece.body, NOTHING);
    if (piece.isConsumed) return NOTHING;
    return { ...output, text: piece.asFile ? SUBSTITUTED_FILE : output.text.trimEnd() };
  }
  const fallback = piece.fallback && wordValue(shell, piece.fallback);
  if (piece.use === 'presence') return fallback ?? UNKNOWN_TEXT;
  const value = shell.variable(piece.name);
  if (piece.use === 'indirect') return shell.variable(value.text);
  if (piece.use === 'outline') return asDoubtful(value);
  if (piece.use === 'altered') return forgetText(value);
  const fallsBack = fallback && value.text === UNKNOWN && !value.secret;
  return fallsBack ? { ...fallback, unsetVariables: value.unsetVariables } : value;
}

/** The word as one value, with no splitting and no globs. */
export const wordValue = (shell: Shell, word: Word): Value => joinValues(word.map((piece) => pieceValue(shell, piece)));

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
  return paths.filter((path) => pattern.test(path) && (showsHidden || !isHidden(path)));
}

function matchGlob(shell: Shell, glob: string): string[] {
  const root = ROOT.exec(glob)?.[0] ?? '';
  const parts = glob.slice(root.length).split('/').filter(Boolean);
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

/** An unquoted expansion is split at white space. An array, or "$@", gives several arguments even in quotes. */
function splitPiece(shell: Shell, piece: Piece, text: string): string[] {
  if (piece.kind === 'text') return [text];
  if (!piece.quoted) return text.split(/\s+/, MOST_MATCHES);
  return piece.kind === 'variable' && shell.arrays.has(piece.name) ? text.split('\n', MOST_MATCHES) : [text];
}

function splitIntoFields(shell: Shell, word: Word): Field[] {
  let field: Field = { glob: '', values: [] };
  const fields = [field];
  for (const piece of word) {
    const value = pieceValue(shell, piece);
    for (const [at, text] of splitPiece(shell, piece, value.text).entries()) {
      if (at > 0) {
        field = { glob: '', values: [] };
        fields.push(field);
      }
      field.glob += piece.quoted ? escapeGlob(text) : text;
      if (text || piece.quoted) field.values.push({ ...value, text });
    }
  }
  return fields.filter(({ values }) => values.length > 0);
}

/** In `$folder/.env` the file is named outright, however the folder was found. */
function joinPieces(values: readonly Value[]): Value {
  const value = joinValues(values);
  const isComposed = values.filter(({ text }) => text).length > 1;
  return isComposed && !value.secret ? { ...value, isUncertain: false } : value;
}

export function expandWord(shell: Shell, word: Word): Value[] {
  return splitIntoFields(shell, word).flatMap(({ glob, values }) => {
    const found = glob.length < LONGEST_GLOB && isGlob(glob) ? matchGlob(shell, glob) : [];
    return found.length > 0 ? valuesOf(found) : joinPieces(values);
  });
}
