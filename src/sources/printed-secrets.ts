// The secrets in what a secret-printing command gave. Its names, hosts and dates stay.
import { credential, distinct, type Secret, UNNAMED } from '../detect/classify';
import type { Hints } from '../detect/hints';
import { looksRandom } from '../detect/randomness';
import { printingOf } from './commands';
import { formatOfText, parsedSettings } from './formats/entries';
import { labelledValues } from './formats/lines';
import type { Setting } from './formats/setting';
import { inSecretPlace, secretsOfSettings } from './setting-secrets';

const LONGEST_OUTPUT = 256 * 1024;
const COLUMN_GAP = /[│|┃\t]| {2,}/;
const COMPLAINT =
  /\b(error|not?|fail\w*|denied|invalid|unable|cannot|can't|could|usage|please|must|required|expired|locked|unknown|missing|warning|found|exit|success\w*)\b|: |\.$/i;

/** Each row of a table, as a name and the values beside it. */
const tableRows = (text: string): Setting[] =>
  text.split('\n').flatMap((line) => {
    const [name = '', ...cells] = line
      .split(COLUMN_GAP)
      .map((cell) => cell.trim())
      .filter(Boolean);
    return /^[\w./ -]{1,80}:?$/.test(name) ? cells.map((value) => ({ keys: [name.replace(/:$/, '')], value })) : [];
  });

function namedSecrets(output: string, hints?: Hints): Secret[] {
  const settings = parsedSettings(formatOfText(output), output) ?? [...labelledValues(output), ...tableRows(output)];
  return secretsOfSettings(settings, { contents: 'secrets' }, hints);
}

function bareSecrets(output: string, isAlone: boolean, mayShowCommits: boolean, hints?: Hints): Secret[] {
  const lines = output
    .split('\n')
    .map((line) => line.trim().replace(/^"(.*)",?$/, '$1'))
    .filter(Boolean);
  const isNamed = (line: string): boolean => /^[\w.-]+(:$|=(?!=?$))|^[[{]$/.test(line);
  const isCommit = (word: string): boolean => mayShowCommits && /^[\da-f]{7,40}$/.test(word);
  const words = lines.filter((line) => !/\s/.test(line) && !isNamed(line) && !isCommit(line));
  // Alone, the first line is the secret whatever it looks like, unless it is a complaint, a setting or a structure.
  const [first = ''] = lines;
  const isPlain = /^([\w-]+\.)+[a-z]{2,}(:\d+)?$|^[a-z]+:\/\/|^[~.]?\/[a-z]|^\d{1,7}$|^[[{<-]|\t| {2}/.test(first);
  const isSecret =
    isAlone && !isNamed(first) && !isPlain && (!/\s/.test(first) || (lines.length === 1 && !COMPLAINT.test(first)));
  // `echo "token: $(…)"` and `--output text` put the value among other words.
  const amongWords =
    isAlone && lines.length <= 3 && !/^[[{]/.test(first)
      ? output
          .split(/\s+/)
          .filter(
            (word) =>
              /^[\w+/=.~-]{16,}$/.test(word) &&
              !isNamed(word) &&
              /\d/.test(word) &&
              /[A-Z]/.test(word) &&
              /[a-z]/.test(word) &&
              looksRandom(word),
          )
      : [];
  return [
    ...(isSecret ? credential(UNNAMED, first, hints) : []),
    ...[...words, ...amongWords].flatMap((word) => inSecretPlace(UNNAMED, word, hints)),
  ].filter(({ kind }) => kind !== 'weak');
}

/** What must be masked in the output of a command line, beyond what its labels and shapes give away. */
export function secretsPrintedBy(command: string, printed: string, hints?: Hints): Secret[] {
  const printing = printingOf(command);
  if (!printing) return [];
  // biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes begin with the escape character
  const output = printed.slice(0, LONGEST_OUTPUT).replace(/\x1b\[[\d;]*[mK]|\r/g, '');
  const { kind, isAlone } = printing;
  const bare = kind === 'bare' ? bareSecrets(output, isAlone, !isAlone && /\bgit\b/.test(command), hints) : [];
  return distinct([...namedSecrets(output, hints), ...bare]);
}
