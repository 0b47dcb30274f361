// For a command that did not parse, such as one in zsh's own syntax. It goes by mentions, so it errs towards refusing.
import { unique } from '../../core/text';
import type { Shell } from './shell';
import { joinValues, NOTHING, type Value } from './value';

const MOST_MENTIONS = 200;
const PRINTERS =
  'cat bat head tail less more grep rg sed awk cut sort nl tac rev xxd od base64 strings diff echo print printf curl';
/** One of those programs, or `$(< file)`. */
const PRINTS = new RegExp(String.raw`\b(${PRINTERS.replaceAll(' ', '|')})\b|\$\(<`);
/** `env` or one of its kin, as a command with no argument. */
const DUMPS_ENVIRONMENT = /(^|[;&|({\n])\s*(printenv|env|export|set|declare -[px]|typeset)\s*($|[;&|)}\n])/;
const WORD_BREAK = /[\s'"`;&|<>(){}=]+/;
/** `$NAME`, `${NAME}`, or zsh's `${(U)NAME}`. */
const VARIABLE = /\$\{?(?:\(\w+\))?([A-Z]\w+)/g;

export function guessOutput(shell: Shell, source: string): Value {
  if (DUMPS_ENVIRONMENT.test(source)) return shell.environment();
  if (!PRINTS.test(source)) return NOTHING;
  // Without its star, `.env*(N)` is still a secret file's name.
  const words = unique(source.replaceAll('*', '').split(WORD_BREAK));
  const paths = words.map((word) => shell.path(word)).filter(shell.world.hasProtectedName);
  const names = Array.from(source.matchAll(VARIABLE), ([, name = '']) => name);
  return joinValues([
    ...paths.slice(0, MOST_MENTIONS).map((path) => shell.trace.read(path)),
    ...names.slice(0, MOST_MENTIONS).map((name) => shell.variable(name)),
  ]);
}
