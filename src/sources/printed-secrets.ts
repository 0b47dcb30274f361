// The secrets in what a secret-printing command gave. Its names, hosts and dates stay.
import { withoutColours } from '../detect/colours';
import { credential } from '../detect/credential';
import type { Hints } from '../detect/hints';
import { isLookAlike } from '../detect/look-alikes';
import { looksChosen } from '../detect/passwords';
import { withSafeNames } from '../detect/safe-names';
import { distinct, type Secret, UNNAMED } from '../detect/secret';
import { isSecretName } from '../detect/variable-names';
import { type Printing, printingOf } from './commands';
import { formatOfText, parsedSettings } from './formats/entries';
import { labelledValues } from './formats/lines';
import type { Setting } from './formats/setting';
import { isPlainlyGenerated, secretsOfSettings } from './setting-secrets';

const LONGEST_OUTPUT = 256 * 1024;
const COLUMN_GAP = /[│|┃║\t]| {2,}| =>? |: /;
const COMPLAINT =
  /\b(error|not?|fail\w*|denied|invalid|unable|cannot|can't|could|usage|please|must|required|expired|locked|unknown|missing|warning|found|exit|success\w*|output|password)\b|: |\.$/i;
/** `NAME=value`, `name:` and a heading, but not base64 that ends in `=`. */
const NAMED_LINE = /^[\w.-]+(:$|=(?!=?$))|^[[{<=-]/;
/** `-field=username`, `…/username` and `--query name`. */
const ASKS_FOR_NAME = /(?:fields?[= ]|query |op:\/\/.*\/)(?:label=)?(?:user|username|login|name)\b(?![/-])/i;
const COMMIT = /^[\da-f]{7,40}$/;

/** Each row of a table, as a name and the values beside it. */
const tableRows = (text: string): Setting[] =>
  text.split('\n').flatMap((line) => {
    const [name = '', ...cells] = line
      .split(COLUMN_GAP)
      .map((cell) => cell.trim().replace(/^"(.*)"$/, '$1'))
      .filter(Boolean);
    return /^[\w./: -]{1,80}$/.test(name) ? cells.map((value) => ({ keys: [name.replace(/:$/, '')], value })) : [];
  });

/** The first line of a command that was asked for a password is one, even a plain word or a phrase. */
function firstLineSecret([first = '', ...others]: readonly string[], command: string, hints?: Hints): Secret[] {
  const isPhrase = /^\S+( \S+){2,}$/.test(first) && others.length === 0 && !COMPLAINT.test(first);
  const isWord = !/\s/.test(first) && !first.includes('://') && !isLookAlike(first);
  const asksForPassword = /pass|pwd/i.test(command) && !ASKS_FOR_NAME.test(command);
  const counts = asksForPassword ? isWord || isPhrase : isWord && looksChosen(first) && !/[-_./]/.test(first);
  return counts && !NAMED_LINE.test(first)
    ? credential(UNNAMED, first, hints).filter(({ kind }) => kind !== 'weak')
    : [];
}

function bareSecrets(output: string, command: string, { kind, isAlone }: Printing, hints?: Hints): Secret[] {
  const lines = output
    .split('\n')
    .map((line) => line.trim().replace(/^"(.*)",?$/, '$1'))
    .filter(Boolean);
  const mayShowCommits = !isAlone && /\bgit\b/.test(command);
  const alone = lines.filter((line) => !/\s/.test(line) && !(mayShowCommits && COMMIT.test(line)));
  // `echo "token: $(…)"` and `--output text` put the value among other words.
  const amongWords = isAlone ? output.split(/\s+/).filter((word) => isPlainlyGenerated(word)) : [];
  const values = [...alone, ...amongWords].filter((value) => !NAMED_LINE.test(value) && !isLookAlike(value));
  return [
    ...secretsOfSettings(
      values.map((value) => ({ keys: [], value })),
      { contents: 'secrets' },
      hints,
    ),
    ...(isAlone && kind === 'bare' ? firstLineSecret(lines, command, hints) : []),
  ];
}

/** What must be masked in the output of a command line, beyond what its labels and shapes give away. */
export function secretsPrintedBy(command: string, printed: string, hints?: Hints): Secret[] {
  const printing = printingOf(command);
  if (!printing) return [];
  const output = withoutColours(printed.slice(0, LONGEST_OUTPUT)).text.replaceAll('\r', '');
  // An agent, or the command itself, may put lines of its own before the data.
  const data = output.slice(Math.max(0, output.search(/^[[{]$/m)));
  const format = formatOfText(data);
  const parsed = parsedSettings(format, data);
  const settings =
    format === 'json' && parsed ? parsed : [...(parsed ?? []), ...labelledValues(output), ...tableRows(output)];
  const isWholeJson = format === 'json' && parsed && data === output;
  const bare = printing.kind !== 'listing' && !isWholeJson ? bareSecrets(output, command, printing, hints) : [];
  const secrets = distinct([...secretsOfSettings(settings, { contents: 'secrets' }, hints), ...bare]);
  // A command that is only likely to print a secret may print hashes and ids as well.
  const mayBeId = ({ name, value }: Secret): boolean =>
    /^[\da-f-]+$/i.test(value) && !isSecretName(name, hints) && output.trim() !== value;
  return withSafeNames(printing.kind === 'likely' ? secrets.filter((secret) => !mayBeId(secret)) : secrets);
}
